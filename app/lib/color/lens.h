/* A frame's own lens corrections, completed from its lens's profile. */
#ifndef SR_COLOR_LENS_H
#define SR_COLOR_LENS_H

#include "base/warp.h"
#include "color/lens_profile.h"

enum { SR_LENS_NODES = 33 };

typedef struct {
    bool adds_warp, adds_shading;
    sr_lens_warp warp;
    /* As those of sr_shading. They stand in for the frame's where anything is added. */
    float gains[SR_LENS_NODES * SR_LENS_NODES * 3];
    char remark[512]; /* for the user: what is corrected, or why nothing is */
} sr_lens;

/* Developed frames have mostly been corrected by their camera, so their lens is looked at only if
 * the user `insists`. */
void sr_correct_lens(const sr_frame *frame, bool insists, sr_lens *lens);

/* The same, with this profile. */
void sr_apply_lens_profile(const sr_frame *frame, const sr_lens_profile *profile, sr_lens *lens);

#endif

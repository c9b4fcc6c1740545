/* What Lensfun's database knows of the lens that a frame was shot with. */
#ifndef SR_COLOR_LENS_PROFILE_H
#define SR_COLOR_LENS_PROFILE_H

#include "base/frame.h"

enum { SR_LENS_STEPS = 64 };

/* Tables run in even steps from the middle of the frame's crop to its corner, which is at 1. */
typedef struct {
    char name[128];
    bool has_distortion, has_vignetting;
    bool is_on_reflex;                 /* such cameras leave the distortion in their JPEGs */
    float drawn_at[SR_LENS_STEPS + 1]; /* by radius in the straightened picture */
    float gains[SR_LENS_STEPS + 1];    /* by radius on the sensor */
} sr_lens_profile;

/* NULL once `profile` is filled; else why there is none, in static storage. */
const char *sr_find_lens_profile(const sr_frame *frame, sr_lens_profile *profile);

#endif

/* Choosing the frames of a clip that make its burst. */
#ifndef SR_VIDEO_STRETCH_H
#define SR_VIDEO_STRETCH_H

#include <superres/clips.h>

#include "io/read/video/glance.h"

typedef struct {
    sr_glance *seen;        /* the caller's to free, whatever the result */
    const sr_glance *taken; /* among those */
    int count;
    int moment;           /* the frame at the moment that was asked for; else -1 */
    bool is_best, is_cut; /* it was preferred to others; a cut made it shorter */
    bool is_limited;      /* the whole clip was wanted, and is too long */
} sr_stretch;

/* `around` is a frame that must be in it if no moment is given; -1 for none. */
superres_status sr_choose_stretch(sr_clip *clip, const superres_clip_options *options, int around,
                                  const superres_listener *listener, sr_stretch *stretch,
                                  superres_error *error);

#endif

/* What a quick look at each frame of a clip shows: its sharpness, repeats and cuts. */
#ifndef SR_VIDEO_GLANCE_H
#define SR_VIDEO_GLANCE_H

#include "io/read/video/clip.h"

enum { SR_GLANCE_SIDE = 16, SR_GLANCE_CELLS = SR_GLANCE_SIDE * SR_GLANCE_SIDE };

/* Levels are those of luma, from 0 to 255. */
typedef struct {
    int index;
    float sharpness;            /* the logarithm of the mean squared gradient */
    float change, local_change; /* levels from the frame before: overall, and where it is most */
    bool is_repeat, follows_cut;
    uint8_t cells[SR_GLANCE_CELLS];
} sr_glance;

/* Decodes the frames from `first` to `last`, counting each in `watch`. Gives the `count` glances of
 * those that repeat no other; there is room for all. */
superres_status sr_glance_at(const sr_clip *clip, int first, int last, sr_watch *watch,
                             sr_glance *glances, int *count, superres_error *error);

/* 0 for one view, and about 1 for two that have nothing in common. */
float sr_unlikeness(const sr_glance *a, const sr_glance *b);

#endif

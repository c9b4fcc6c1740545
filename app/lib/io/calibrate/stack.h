/* A mean of many frames that no cosmic ray, star or spoilt frame can pull, taken band by band. */
#ifndef SR_CALIBRATE_STACK_H
#define SR_CALIBRATE_STACK_H

#include "io/calibrate/master.h"

typedef struct {
    float of_color[3];
} sr_codes_per_white;

typedef struct {
    const superres_frames *frames;    /* decoded, and alike in size and mosaic */
    const sr_master *bias;            /* levels that are taken off every frame first */
    const sr_codes_per_white *scales; /* [frame] */
    float zero;                       /* the code of no light */
    size_t band_bytes;                /* for the samples of all frames together */
} sr_stacking;

/* Free the master whatever the result. */
superres_status sr_stack_frames(const sr_stacking *stacking, sr_master *master,
                                superres_error *error);

#endif

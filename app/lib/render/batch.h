/* Frames that are on the device together. */
#ifndef SR_RENDER_BATCH_H
#define SR_RENDER_BATCH_H

#include "render/pass.h"

typedef struct {
    int count;
    int indices[SR_BATCH];
    sr_raw windows[SR_BATCH];
} sr_batch;

/* The slots of a batch from `first` up to, but without, `end`. */
typedef struct {
    const sr_batch *batch;
    int first, end;
} sr_slots;

/* Fetches the batch's frames where they show `area` of the reference. Lowers its count to those
 * that the store holds at once. */
superres_status sr_fetch_batch(const sr_pass *pass, superres_rect area, sr_batch *batch,
                               superres_error *error);

#endif

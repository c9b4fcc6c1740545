/* Brings frames to the device, with their defects mended. */
#ifndef SR_PIPELINE_STORE_H
#define SR_PIPELINE_STORE_H

#include "pipeline/merge.h"

/* Bytes that a window of this size takes in the store. */
size_t sr_window_bytes(const sr_mosaic *mosaic, int width, int height);

/* Lets later windows take the place of those fetched so far. */
void sr_store_clear(sr_merge *merge);

bool sr_store_has_room(const sr_merge *merge, superres_rect rect);

/* The most rows of each of `frames` frames that can be fetched at once. */
int sr_store_rows(const sr_merge *merge, int frames);

/* Makes at least the part of `rect` that is within the frame readable by later launches. */
superres_status sr_fetch(sr_merge *merge, int index, superres_rect rect, sr_raw *raw,
                         superres_error *error);

/* The part of a frame that holds the samples for `rect` of the reference. */
superres_rect sr_follow_flow(const sr_merge *merge, int index, superres_rect rect);

/* Mends the frames that are on the device already, once the defects are known. */
void sr_mend_store(sr_merge *merge);

#endif

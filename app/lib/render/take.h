/* Follows the flow of a batch of frames into a region. */
#ifndef SR_RENDER_TAKE_H
#define SR_RENDER_TAKE_H

#include "render/region.h"

sr_taken sr_lay_out_taken(sr_arena *arena, int width, int height, int planes, int frames);

/* The region's samples, once `count` frames are taken. */
sr_taken sr_taken_frames(const sr_region *region, int count);

/* Takes as many of the `*count` frames as the store holds at once, and sets `*count` to that. */
superres_status sr_take_frames(const sr_pass *pass, const sr_region *region, const int *indices,
                               int *count, superres_error *error);

#endif

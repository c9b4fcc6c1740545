/* How far each frame of a region is to be believed. */
#ifndef SR_RENDER_WEIGH_H
#define SR_RENDER_WEIGH_H

#include "render/region.h"

/* Demosaics the reference, and settles what the frames are compared with. Comes before the next. */
superres_status sr_begin_weighing(const sr_pass *pass, const sr_region *region,
                                  superres_error *error);

/* Takes as many of the `*count` frames as fit, sets `*count` to that, and fills their masks. */
superres_status sr_weigh_frames(const sr_pass *pass, const sr_region *region, const int *indices,
                                int *count, superres_error *error);

#endif

/* From the frames' samples to the cells of a region. */
#ifndef SR_PIPELINE_GATHER_H
#define SR_PIPELINE_GATHER_H

#include "pipeline/region.h"

bool sr_is_bayer(const sr_mosaic *mosaic);

/* Of all samples. */
float sr_share_of_color(const sr_mosaic *mosaic, int color);

/* One frame into `region->reference`. */
superres_status sr_demosaic(sr_merge *merge, const sr_region *region, int index,
                            superres_error *error);

/* Demosaics the reference, and settles what the frames are compared with. Comes before the next. */
superres_status sr_begin_gathering(sr_merge *merge, const sr_region *region, superres_error *error);

/* Takes as many of the `*count` frames as fit, sets `*count` to that, and fills their masks. */
superres_status sr_weigh_frames(sr_merge *merge, const sr_region *region, const int *indices,
                                int *count, superres_error *error);

/* All of it, into the cells, with `fringe_share` of the lens's fringes removed. */
superres_status sr_gather_cells(sr_merge *merge, const sr_region *region, float fringe_share,
                                superres_error *error);

/* The same, but only as far as the sums. */
superres_status sr_gather_sums(sr_merge *merge, const sr_region *region, superres_error *error);

/* The next at most SR_BATCH frames that count, from `*next` on. Returns how many. */
int sr_next_frames(const sr_merge *merge, int next, int indices[SR_BATCH]);

#endif

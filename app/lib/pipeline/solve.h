/* From the cells of a region to the picture that explains them. */
#ifndef SR_PIPELINE_SOLVE_H
#define SR_PIPELINE_SOLVE_H

#include "pipeline/region.h"

/* The picture holds sqrt(value + pedestal). */
float sr_pedestal(const sr_merge *merge);

/* Leaves the picture in `region->roots`, and the last prior in `region->prior`. */
superres_status sr_solve(sr_merge *merge, const sr_region *region, superres_error *error);

#endif

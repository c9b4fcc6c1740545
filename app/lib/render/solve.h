/* From the cells of a region to the picture that explains them. */
#ifndef SR_RENDER_SOLVE_H
#define SR_RENDER_SOLVE_H

#include "render/region.h"

/* The picture holds sqrt(value + pedestal). */
float sr_pedestal(const sr_analysis *analysis);

/* The merge's variance at middle grey, over that in fair light; 0.1 to 100. */
float sr_noisiness(const sr_analysis *analysis);

/* Leaves the picture in `region->roots`, and the last prior in `region->prior`. */
superres_status sr_solve(const sr_pass *pass, const sr_region *region, superres_error *error);

#endif

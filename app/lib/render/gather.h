/* From the frames' samples to the cells of a region. */
#ifndef SR_RENDER_GATHER_H
#define SR_RENDER_GATHER_H

#include "render/region.h"

/* Fills the cells, with `fringe_share` of the lens's fringes removed. */
superres_status sr_gather_cells(const sr_pass *pass, const sr_region *region, float fringe_share,
                                superres_error *error);

/* The same, but only as far as the sums. */
superres_status sr_gather_sums(const sr_pass *pass, const sr_region *region, superres_error *error);

#endif

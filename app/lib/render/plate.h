/* The median: the frames are held against the background, instead of against the reference. */
#ifndef SR_RENDER_PLATE_H
#define SR_RENDER_PLATE_H

#include "render/region.h"

/* Replaces the region's view of the reference wherever that does not show the background. */
superres_status sr_make_plate(const sr_pass *pass, const sr_region *region, superres_error *error);

/* After the solve: the plate itself goes into the roots wherever no frames agreed. */
void sr_lay_plate(const sr_pass *pass, const sr_region *region);

#endif

/* The mean and the maximum: what moved, laid over the solved picture. */
#ifndef SR_RENDER_LONG_EXPOSURE_H
#define SR_RENDER_LONG_EXPOSURE_H

#include "render/region.h"

/* Changes the region's roots, which must be those of an ordinary merge. */
superres_status sr_expose_long(const sr_pass *pass, const sr_region *region, superres_error *error);

#endif

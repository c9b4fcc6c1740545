/* A quick first merge, as the dense flow's guide. One frame's demosaic errs most in fine detail,
 * just where a sample's place matters most; the rehearsal does not. */
#ifndef SR_RENDER_REHEARSAL_H
#define SR_RENDER_REHEARSAL_H

#include "render/region.h"

/* Fills the guide of a region that `rehearses`. Comes before all else, since it uses the same
 * memory. */
superres_status sr_rehearse(const sr_pass *pass, const sr_region *region, superres_error *error);

#endif

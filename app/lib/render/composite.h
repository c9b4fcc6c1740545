/* A bracket's reference is noise in the shadows, or clipped in the highlights. Frames are compared
 * with, and the solve starts from, a composite that has each brightness from a frame that suits it.
 */
#ifndef SR_RENDER_COMPOSITE_H
#define SR_RENDER_COMPOSITE_H

#include "render/region.h"

/* Turns the demosaiced reference in the region's surround into that composite. */
superres_status sr_make_composite(const sr_pass *pass, const sr_region *region,
                                  superres_error *error);

#endif

/* The noise that a merge keeps: all that a mean of the frames has with `denoise` at 0, and at 1
 * some in brightness in the shadows of a noisy burst. */
#ifndef SR_RENDER_GRAIN_H
#define SR_RENDER_GRAIN_H

#include "render/region.h"

/* How far beyond its points sr_restore_grain reads the solved picture. */
int sr_grain_reach(const sr_pass *pass);

/* Changes these points of the solved picture, and uses up the readings. */
void sr_restore_grain(const sr_pass *pass, const sr_region *region, superres_rect points);

#endif

/* Undoes the lens's blur. */
#ifndef SR_RENDER_SHARPEN_H
#define SR_RENDER_SHARPEN_H

#include "render/pass.h"

/* On `points` of a picture with `density` points a pixel. With a `pedestal`, `from` holds roots.
 */
void sr_undo_blur(const sr_pass *pass, sr_planes from, float pedestal, sr_planes to,
                  superres_rect points, int density);

#endif

/* A bracket's reference is noise in the shadows, or clipped in the highlights. Frames are compared
 * with, and the solve starts from, a composite that has each brightness from a frame that suits it.
 */
#ifndef SR_RENDER_COMPOSITE_H
#define SR_RENDER_COMPOSITE_H

#include "render/batch.h"
#include "render/model.h"
#include "render/warp.h"

/* Turns a model that is the demosaiced reference into that composite. */
superres_status sr_make_composite(const sr_pass *pass, const sr_warping *warping,
                                  const sr_model *model, superres_error *error);

/* After weighing: if the light changed, a longer frame loses its `weights` where any colour clips.
 */
void sr_hand_over_colors(const sr_pass *pass, const sr_batch *batch, const sr_model *model,
                         sr_planes weights);

#endif

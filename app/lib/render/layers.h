/* What the steps found, as pictures. */
#ifndef SR_RENDER_LAYERS_H
#define SR_RENDER_LAYERS_H

#include "render/region.h"

/* Runs the loop as far as the layer needs, and draws that into the model's planes. The plan has at
 * least one round. */
superres_status sr_draw_layer(const sr_pass *pass, const sr_region *region, superres_layer layer,
                              int frame, superres_error *error);

#endif

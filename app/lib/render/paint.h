/* Paints one tile of the output: the merge, a single frame or a layer. */
#ifndef SR_RENDER_PAINT_H
#define SR_RENDER_PAINT_H

#include "render/develop.h"

/* Whether a tile can be painted with `spare` bytes of the scratch memory left over. */
bool sr_tile_fits(const sr_pass *pass, const sr_painting *painting, superres_rect tile,
                  size_t spare);

superres_status sr_paint_tile(const sr_pass *pass, const sr_painting *painting, sr_canvas canvas,
                              superres_error *error);

#endif

/* Paints one tile of the output: the merge, a single frame or a layer. */
#ifndef SR_RENDER_PAINT_H
#define SR_RENDER_PAINT_H

#include "render/painting.h"
#include "render/region.h"

/* Whether the merge is just the demosaiced reference: a lone frame is solved only for the best
 * quality, or for a mosaic that has no good demosaic. */
bool sr_is_demosaic(const sr_pass *pass);

/* Whether a tile can be painted with `spare` bytes of the scratch memory left over. */
bool sr_tile_fits(const sr_pass *pass, const sr_painting *painting, superres_rect tile,
                  size_t spare);

/* `pixels` is device memory, at the tile's corner; `stride` is in bytes. */
superres_status sr_paint_tile(const sr_pass *pass, const sr_painting *painting, superres_rect tile,
                              char *pixels, size_t stride, superres_error *error);

#endif

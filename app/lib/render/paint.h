/* Paints one tile of the output: the merge, a single frame or a layer. */
#ifndef SR_RENDER_PAINT_H
#define SR_RENDER_PAINT_H

#include "render/geometry.h"
#include "render/region.h"

typedef enum { SR_PAINT_MERGE, SR_PAINT_FRAME, SR_PAINT_ALIGNED_FRAME, SR_PAINT_LAYER } sr_subject;

/* What the last solve left at the start of the scratch memory. */
typedef struct {
    uint64_t claim;       /* of the scratch memory, when it did; 0 for nothing */
    superres_rect wanted; /* on the sensor */
    float fringe_share, cut;
} sr_solved;

typedef struct {
    sr_subject subject;
    int frame;
    superres_layer layer;
    sr_geometry geometry;
    sr_color_transform color;
    sr_tone_map tone; /* but for where the pixels lie */
    float sharpen;
    bool cut_early; /* see sr_find_early_clipping */
    superres_format format;
    const float *shading; /* the reference's gains, on the device */
    sr_solved *solved;    /* kept by the caller from one painting to the next */
} sr_painting;

/* Whether the merge is just the demosaiced reference: a lone frame is solved only for the best
 * quality, or for a mosaic that has no good demosaic. */
bool sr_is_demosaic(const sr_pass *pass);

/* Whether a tile can be painted with `spare` bytes of the scratch memory left over. */
bool sr_tile_fits(const sr_pass *pass, const sr_painting *painting, superres_rect tile,
                  size_t spare);

/* `pixels` is device memory, at the tile's corner; `stride` is in bytes. */
superres_status sr_paint_tile(const sr_pass *pass, const sr_painting *painting, superres_rect tile,
                              char *pixels, size_t stride, superres_error *error);

/* A develop kernel's colour: camera colour is folded into the gains. */
void sr_set_develop_color(sr_develop_args *args, const sr_color_transform *color,
                          const float gains[3]);

#endif

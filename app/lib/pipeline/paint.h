/* Paints one tile of the output: the merge, a single frame or a layer. */
#ifndef SR_PIPELINE_PAINT_H
#define SR_PIPELINE_PAINT_H

#include "pipeline/geometry.h"
#include "pipeline/region.h"

typedef enum { SR_PAINT_MERGE, SR_PAINT_FRAME, SR_PAINT_ALIGNED_FRAME, SR_PAINT_LAYER } sr_subject;

typedef struct {
    sr_subject subject;
    int frame;
    superres_layer layer;
    sr_geometry geometry;
    sr_color_transform color;
    float sharpen;
    bool cut_early; /* see sr_find_early_clipping */
    superres_format format;
} sr_painting;

/* Whether the merge is just the demosaiced reference: a lone frame is solved only for the best
 * quality, or for a mosaic that has no good demosaic. */
bool sr_is_demosaic(const sr_merge *merge);

/* Scratch memory that a tile takes. */
size_t sr_tile_bytes(const sr_merge *merge, const sr_painting *painting, superres_rect tile);

/* The part of the sensor that a tile is painted from. */
superres_rect sr_tile_source(const sr_merge *merge, const sr_painting *painting,
                             superres_rect tile);

/* `pixels` is device memory, at the tile's corner; `stride` is in bytes. */
superres_status sr_paint_tile(sr_merge *merge, const sr_painting *painting, superres_rect tile,
                              char *pixels, size_t stride, superres_error *error);

/* A develop kernel's colour: camera colour is folded into the gains. */
void sr_set_develop_color(sr_develop_args *args, const sr_color_transform *color,
                          const float gains[3]);

#endif

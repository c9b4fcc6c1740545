/* A 16-bit picture as tiles of lossless JPEG, compressed on all cores a row of tiles at a time. */
#ifndef SR_WRITE_TILES_H
#define SR_WRITE_TILES_H

#include "io/write/tiff_file.h"

typedef struct {
    uint8_t *bytes;
    size_t size;
} sr_packed_tile;

typedef struct {
    sr_tiff_writer *file;
    int width, height, tile_width, tile_height, across;
    uint16_t *rows; /* of one row of tiles, with what overhangs the picture */
    sr_packed_tile *packed;
} sr_tiler;

/* Destroy it whatever the result. Fails with MEMORY. */
superres_status sr_tiler_create(sr_tiler *tiler, sr_tiff_writer *file, int width, int height,
                                superres_error *error);

/* Takes the picture's bands in order. */
superres_status sr_tiler_add(sr_tiler *tiler, int y, const superres_image *band,
                             superres_error *error);

void sr_tiler_destroy(sr_tiler *tiler);

#endif

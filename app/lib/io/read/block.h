/* How a DNG stores its numbers: in blocks, which are strips or tiles, under some compression. */
#ifndef SR_READ_BLOCK_H
#define SR_READ_BLOCK_H

#include "io/read/levels.h"

typedef struct sr_codec sr_codec;

typedef struct {
    int width, height, planes, bits;
    bool is_float, little_endian, tiled;
    const sr_codec *codec;
    int predictor;
    int block_width, block_height, block_planes; /* the last is 1 where planes are stored apart */
    int blocks_across, blocks_down, block_count;
    int row_fields, column_fields; /* of an interleaved image; else 1 */
    double *offsets, *sizes;       /* of each block, in bytes */
    superres_rect active;
} sr_raster;

/* Whether its numbers are floats or have more than 16 bits. */
static inline bool sr_raster_is_wide(const sr_raster *raster)
{
    return raster->is_float || raster->bits > 16;
}

/* One block, or some rows of an uncompressed one, on its way to the frame. */
typedef struct {
    const sr_raster *raster;
    int x, y, first_plane;
    int rows; /* those that lie in the image */
    uint8_t *bytes;
    size_t size;
    size_t row_samples;
    uint16_t *narrow_row; /* the codec fills this one, or the next if the raster is wide */
    float *wide_row;
    const sr_levels *levels;
    uint16_t *samples;
    sr_watch *watch;
} sr_raster_block;

struct sr_codec {
    int compression; /* the value of TIFF's tag */
    const char *name;
    superres_status (*decode)(sr_raster_block *block, superres_error *error);
    double least_bits_per_sample; /* a block that is shorter must be damaged */
    int scratch_per_sample;       /* bytes */
};

/* Bytes in a row of a block before compression. */
size_t sr_block_row_bytes(const sr_raster *raster);

/* For a codec that states a size of its own: whether that fits the block. */
superres_status sr_block_check_size(const sr_raster_block *block, uint32_t width, uint32_t height,
                                    int planes, superres_error *error);

/* Moves the row that the codec filled to its place. Fails with CANCELLED. */
superres_status sr_block_deliver(const sr_raster_block *block, int row, superres_error *error);

#endif

/* How a DNG stores its numbers: in blocks, which are strips or tiles, under some compression. */
#ifndef SR_READ_RASTER_H
#define SR_READ_RASTER_H

#include "io/read/directory.h"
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

/* Free the raster whatever the result. */
superres_status sr_raster_parse(const sr_directory *directory, sr_raster *raster,
                                superres_error *error);
void sr_raster_free(sr_raster *raster);

/* Where the active area lies, if it is stored as evenly spaced rows of 16-bit numbers. */
sr_stored_rows sr_raster_plain_rows(const sr_raster *raster);

uint64_t sr_raster_scratch_bytes(const sr_raster *raster);

/* Whether its numbers are floats or have more than 16 bits. */
static inline bool sr_raster_is_wide(const sr_raster *raster)
{
    return raster->is_float || raster->bits > 16;
}

/* Decodes the active area on all cores. Wide numbers are restated by `levels` on their way; others
 * arrive as they are stored. */
superres_status sr_raster_decode(const sr_raster *raster, const sr_file *file,
                                 const sr_levels *levels, uint16_t *samples, sr_watch *watch,
                                 superres_error *error);

/* What follows is for the codecs. */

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

/* NULL if there is none. */
const sr_codec *sr_find_codec(int compression);

/* Bytes in a row of a block before compression. */
size_t sr_block_row_bytes(const sr_raster *raster);

/* For a codec that states a size of its own: whether that fits the block. */
superres_status sr_block_check_size(const sr_raster_block *block, uint32_t width, uint32_t height,
                                    int planes, superres_error *error);

superres_status sr_decode_jpeg_xl(sr_raster_block *block, superres_error *error);

/* Moves the row that the codec filled to its place. Fails with CANCELLED. */
superres_status sr_block_deliver(const sr_raster_block *block, int row, superres_error *error);

#endif

/* The compressions of DNG, each turning a block's bytes into rows of numbers. */
#include <math.h>
#include <stdlib.h>

#include "io/read/lossless_jpeg.h"
#include "io/read/raster.h"

/* IEEE half precision, or DNG's float of 24 bits. */
static float small_float(uint32_t bits, int exponent_bits, int fraction_bits)
{
    const int largest = (1 << exponent_bits) - 1, exponent = (int)(bits >> fraction_bits) & largest;
    const uint32_t one = 1U << fraction_bits, fraction = bits & (one - 1);
    const float size = ldexpf((float)(exponent ? one | fraction : fraction),
                              (exponent ? exponent : 1) - largest / 2 - fraction_bits);
    return bits >> (exponent_bits + fraction_bits) ? -size : size;
}

static float wide_value(const sr_raster *raster, uint32_t bits)
{
    if (!raster->is_float)
        return (float)bits;
    if (raster->bits < 32)
        return raster->bits == 16 ? small_float(bits, 5, 10) : small_float(bits, 7, 16);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static void put_number(const sr_block *block, size_t index, uint32_t bits)
{
    if (sr_raster_is_wide(block->raster))
        block->wide_row[index] = wide_value(block->raster, bits);
    else
        block->narrow_row[index] = (uint16_t)bits;
}

/* Whole bytes in the file's order. */
static void unpack_bytes(const sr_block *block, const uint8_t *bytes)
{
    const size_t size = (size_t)block->raster->bits / 8, count = block->row_samples;
    const int low = block->raster->little_endian ? 0 : 1;
    if (size == 2 && !block->raster->is_float) {
        uint16_t *row = block->narrow_row;
        for (size_t i = 0; i < count; i++)
            row[i] = (uint16_t)(bytes[2 * i + low] | bytes[2 * i + 1 - low] << 8);
        return;
    }
    sr_cursor cursor = {bytes, count * size, block->raster->little_endian, false};
    for (size_t i = 0; i < count; i++)
        put_number(block, i, (uint32_t)sr_take_unsigned(&cursor, size));
}

/* High bit first, whatever the file's order. Looks up to 7 bytes past the row. */
static void unpack_bits(const sr_block *block, const uint8_t *bytes)
{
    const size_t bits = (size_t)block->raster->bits;
    for (size_t i = 0, position = 0; i < block->row_samples; i++, position += bits) {
        uint64_t window;
        memcpy(&window, bytes + position / 8, sizeof window);
        window = SR_HOST_IS_LITTLE_ENDIAN ? __builtin_bswap64(window) : window;
        put_number(block, i, (uint32_t)(window << position % 8 >> (64 - bits)));
    }
}

static void unpack_row(const sr_block *block, const uint8_t *bytes)
{
    const sr_raster *raster = block->raster;
    if (raster->is_float || raster->bits == 16 || raster->bits == 32)
        unpack_bytes(block, bytes);
    else
        unpack_bits(block, bytes);
}

static superres_status decode_uncompressed(sr_block *block, superres_error *error)
{
    for (int row = 0; row < block->rows; row++) {
        unpack_row(block, block->bytes + row * sr_block_row_bytes(block->raster));
        SR_TRY(sr_block_deliver(block, row, error));
    }
    return SUPERRES_OK;
}

static superres_status read_lossless_rows(sr_block *block, sr_lossless_jpeg *decoder,
                                          superres_error *error)
{
    /* Some writers leave out the part of an edge tile that lies outside the image. */
    const sr_raster *raster = block->raster;
    const size_t inside = (size_t)(raster->width - block->x) * (size_t)raster->block_planes;
    size_t coded_row, coded_rows;
    sr_lossless_jpeg_shape(decoder, &coded_row, &coded_rows);
    const bool trimmed = inside < block->row_samples && coded_row == inside &&
                         coded_rows <= (size_t)raster->block_height;
    for (int row = 0; row < block->rows; row++) {
        SR_TRY(sr_lossless_jpeg_read(decoder, block->narrow_row,
                                     trimmed ? inside : block->row_samples, error));
        SR_TRY(sr_block_deliver(block, row, error));
    }
    return SUPERRES_OK;
}

static superres_status decode_lossless_jpeg(sr_block *block, superres_error *error)
{
    if (sr_raster_is_wide(block->raster))
        return sr_damaged(error, "JPEG cannot hold its kind of sample");
    sr_lossless_jpeg *decoder;
    superres_status status = sr_lossless_jpeg_open(block->bytes, block->size, &decoder, error);
    if (status == SUPERRES_OK)
        status = read_lossless_rows(block, decoder, error);
    sr_lossless_jpeg_close(decoder);
    return status;
}

const sr_codec *sr_find_codec(int compression)
{
    static const sr_codec codecs[] = {
        {1, "uncompressed", decode_uncompressed, 8, 0},
        {7, "lossless JPEG", decode_lossless_jpeg, 1.0 / 256, 0},
    };
    for (size_t i = 0; i < sizeof codecs / sizeof *codecs; i++)
        if (codecs[i].compression == compression)
            return &codecs[i];
    return NULL;
}

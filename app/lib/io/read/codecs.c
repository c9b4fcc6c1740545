/* The compressions of DNG, each turning a block's bytes into rows of numbers. */
#include "io/read/codecs.h"

#include <stdlib.h>
#include <zlib.h>

#include "io/read/cursor.h"
#include "io/read/jpeg_stream.h"
#include "io/read/jpeg_xl.h"
#include "io/read/lossless_jpeg.h"

static float wide_value(const sr_raster *raster, uint32_t bits)
{
    if (!raster->is_float)
        return (float)bits;
    if (raster->bits < 32)
        return sr_small_float(bits, raster->bits);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static void put_number(const sr_raster_block *block, size_t index, uint32_t bits)
{
    if (sr_raster_is_wide(block->raster))
        block->wide_row[index] = wide_value(block->raster, bits);
    else
        block->narrow_row[index] = (uint16_t)bits;
}

/* Whole bytes in the file's order. */
static void unpack_bytes(const sr_raster_block *block, const uint8_t *bytes)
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
static void unpack_bits(const sr_raster_block *block, const uint8_t *bytes)
{
    const size_t bits = (size_t)block->raster->bits;
    for (size_t i = 0, position = 0; i < block->row_samples; i++, position += bits) {
        uint64_t window;
        memcpy(&window, bytes + position / 8, sizeof window);
        window = SR_HOST_IS_LITTLE_ENDIAN ? __builtin_bswap64(window) : window;
        put_number(block, i, (uint32_t)(window << position % 8 >> (64 - bits)));
    }
}

static void unpack_row(const sr_raster_block *block, const uint8_t *bytes)
{
    const sr_raster *raster = block->raster;
    if (raster->is_float || raster->bits == 16 || raster->bits == 32)
        unpack_bytes(block, bytes);
    else
        unpack_bits(block, bytes);
}

static superres_status decode_uncompressed(sr_raster_block *block, superres_error *error)
{
    for (int row = 0; row < block->rows; row++) {
        unpack_row(block, block->bytes + row * sr_block_row_bytes(block->raster));
        SR_TRY(sr_block_deliver(block, row, error));
    }
    return SUPERRES_OK;
}

static superres_status read_lossless_rows(sr_raster_block *block, sr_lossless_jpeg *decoder,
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

static superres_status read_lossy_rows(struct jpeg_decompress_struct *jpeg, void *user,
                                       superres_error *error)
{
    const sr_raster_block *block = user;
    SR_TRY(sr_block_check_size(block, jpeg->image_width, jpeg->image_height, jpeg->num_components,
                               error));
    JSAMPARRAY line = sr_jpeg_start(jpeg);
    for (int row = 0; row < block->rows; row++) {
        jpeg_read_scanlines(jpeg, line, 1);
        for (size_t i = 0; i < (size_t)jpeg->output_width * jpeg->output_components; i++)
            block->narrow_row[i] = line[0][i];
        SR_TRY(sr_block_deliver(block, row, error));
    }
    return SUPERRES_OK;
}

/* Either of DNG's two numbers for JPEG is found on either kind, so the stream decides. */
static superres_status decode_jpeg(sr_raster_block *block, superres_error *error)
{
    if (sr_raster_is_wide(block->raster))
        return sr_damaged(error, "JPEG cannot hold its kind of sample");
    if (!sr_is_lossless_jpeg(block->bytes, block->size))
        return sr_with_jpeg(block->bytes, block->size, read_lossy_rows, block, error);
    sr_lossless_jpeg *decoder;
    superres_status status = sr_lossless_jpeg_open(block->bytes, block->size, &decoder, error);
    if (status == SUPERRES_OK)
        status = read_lossless_rows(block, decoder, error);
    sr_lossless_jpeg_close(decoder);
    return status;
}

typedef struct {
    int number;      /* the value of TIFF's tag */
    int pixels_back; /* what each difference is taken from; 0 for no differences */
    bool by_byte_planes;
} predictor;

static void sum_byte_planes(const sr_raster_block *block, uint8_t *bytes, size_t distance)
{
    const size_t size = (size_t)block->raster->bits / 8, count = block->row_samples;
    for (size_t i = distance; i < count * size; i++)
        bytes[i] += bytes[i - distance];
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = 0;
        for (size_t plane = 0; plane < size; plane++)
            bits = bits << 8 | bytes[plane * count + i];
        put_number(block, i, bits);
    }
}

static void sum_numbers(const sr_raster_block *block, const uint8_t *bytes, size_t distance)
{
    const size_t size = (size_t)block->raster->bits / 8, count = block->row_samples;
    const uint32_t mask = UINT32_MAX >> (32 - block->raster->bits);
    uint32_t sums[4 * SR_MAX_PLANES] = {0};
    sr_cursor cursor = {bytes, count * size, block->raster->little_endian, false};
    for (size_t i = 0, lane = 0; i < count; i++, lane = lane + 1 < distance ? lane + 1 : 0) {
        sums[lane] += (uint32_t)sr_take_unsigned(&cursor, size);
        put_number(block, i, sums[lane] & mask);
    }
}

static superres_status inflate_rows(const sr_raster_block *block, const predictor *prediction,
                                    z_stream *stream, uint8_t *bytes, superres_error *error)
{
    const size_t distance = (size_t)prediction->pixels_back * (size_t)block->raster->block_planes;
    for (int row = 0; row < block->rows; row++) {
        stream->next_out = bytes;
        stream->avail_out = (uInt)sr_block_row_bytes(block->raster);
        const int code = inflate(stream, Z_SYNC_FLUSH);
        if ((code != Z_OK && code != Z_STREAM_END) || stream->avail_out > 0)
            return sr_damaged(error, "deflated data is corrupt or ends early");
        if (prediction->by_byte_planes)
            sum_byte_planes(block, bytes, distance);
        else if (distance > 0)
            sum_numbers(block, bytes, distance);
        else
            unpack_row(block, bytes);
        SR_TRY(sr_block_deliver(block, row, error));
    }
    return SUPERRES_OK;
}

static superres_status decode_deflate(sr_raster_block *block, superres_error *error)
{
    static const predictor predictors[] = {
        {1, 0, false}, {2, 1, false},    {34892, 2, false}, {34893, 4, false},
        {3, 1, true},  {34894, 2, true}, {34895, 4, true},  {0}};
    const sr_raster *raster = block->raster;
    const predictor *prediction = predictors;
    while (prediction->number && prediction->number != raster->predictor)
        prediction++;
    if (!prediction->number || (prediction->pixels_back && raster->bits % 8))
        return sr_unsupported(error, "predictor %d cannot be read for samples of %d bits",
                              raster->predictor, raster->bits);
    z_stream stream = {.next_in = block->bytes, .avail_in = (uInt)block->size};
    uint8_t *bytes = calloc(sr_block_row_bytes(raster) + sizeof(uint64_t), 1);
    const superres_status status = bytes && inflateInit(&stream) == Z_OK
                                       ? inflate_rows(block, prediction, &stream, bytes, error)
                                       : sr_no_memory(error);
    inflateEnd(&stream);
    free(bytes);
    return status;
}

const sr_codec *sr_find_codec(int compression)
{
    static const sr_codec codecs[] = {
        {1, "uncompressed", decode_uncompressed, 8, 0},
        {7, "lossless JPEG", decode_jpeg, 1.0 / 64, 0},
        {8, "deflate", decode_deflate, 8.0 / SR_BEST_DEFLATE_RATIO, 0},
        {34892, "lossy JPEG", decode_jpeg, 1.0 / 64, 2},
        {52546, "JPEG XL", sr_decode_jpeg_xl, 1.0 / 16384, 24},
    };
    for (size_t i = 0; i < sizeof codecs / sizeof *codecs; i++)
        if (codecs[i].compression == compression)
            return &codecs[i];
    return NULL;
}

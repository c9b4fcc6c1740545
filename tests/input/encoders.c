#include "encoders.h"

#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

enum { CATEGORIES = 17 };

/* By rank; a component's table gives rank 0 to category 5 * component. */
static const int code_lengths[CATEGORIES] = {2, 3, 3, 3,  3,  3,  4,  5, 6,
                                             7, 8, 9, 10, 11, 12, 14, 16};

typedef struct {
    buffer *out;
    uint64_t bits;
    int count;
} bit_writer;

static void put_bits(bit_writer *writer, uint32_t bits, int count)
{
    writer->bits = writer->bits << count | (bits & ((1U << count) - 1));
    for (writer->count += count; writer->count >= 8; writer->count -= 8) {
        const uint8_t byte = (uint8_t)(writer->bits >> (writer->count - 8));
        put_number(writer->out, byte, 1);
        if (byte == 0xff)
            put_number(writer->out, 0, 1);
    }
}

static void put_difference(bit_writer *writer, int component, int16_t difference)
{
    int category = 0;
    while (abs(difference) >> category)
        category++;
    const int rank = (category + CATEGORIES - 5 * component) % CATEGORIES;
    uint32_t code = 0;
    for (int i = 1; i <= rank; i++)
        code = (code + 1) << (code_lengths[i] - code_lengths[i - 1]);
    put_bits(writer, code, code_lengths[rank]);
    put_bits(writer, (uint32_t)(difference - (difference < 0)), category % 16);
}

static void put_marker(buffer *out, int marker, int length)
{
    put_number(out, 0xff00 | marker, 2);
    if (length)
        put_number(out, length + 2, 2);
}

static void put_headers(buffer *out, int width, int rows, lossless_options options)
{
    const int components = options.components;
    put_marker(out, 0xd8, 0);
    put_marker(out, 0xc4, components * (17 + CATEGORIES));
    for (int c = 0; c < components; c++) {
        uint8_t head[17] = {(uint8_t)c};
        for (int rank = 0; rank < CATEGORIES; rank++)
            head[code_lengths[rank]]++;
        put_bytes(out, head, sizeof head);
        for (int rank = 0; rank < CATEGORIES; rank++)
            put_number(out, (rank + 5 * c) % CATEGORIES, 1);
    }
    put_marker(out, 0xc3, 6 + 3 * components);
    put_number(out, options.precision, 1);
    put_number(out, rows, 2);
    put_number(out, width, 2);
    put_number(out, components, 1);
    for (int c = 0; c < components; c++)
        put_number(out, c << 16 | 0x1100, 3);
    if (options.restart_rows) {
        put_marker(out, 0xdd, 2);
        put_number(out, options.restart_rows * width, 2);
    }
    put_marker(out, 0xda, 4 + 2 * components);
    put_number(out, components, 1);
    for (int c = 0; c < components; c++)
        put_number(out, c << 8 | c << 4, 2);
    put_number(out, options.predictor << 16 | options.point_shift, 3);
}

/* Table H.1 of ITU T.81. */
static int prediction(const uint16_t *at, int x, int row_samples, bool first_row,
                      lossless_options options)
{
    const int step = options.components, shift = options.point_shift;
    if (first_row)
        return x < step ? 1 << (options.precision - shift - 1) : at[-step] >> shift;
    const int b = at[-row_samples] >> shift;
    if (x < step)
        return b;
    const int a = at[-step] >> shift, c = at[-row_samples - step] >> shift;
    const int choices[] = {a, b, c, a + b - c, a + ((b - c) >> 1), b + ((a - c) >> 1), (a + b) / 2};
    return choices[options.predictor - 1];
}

void encode_lossless_jpeg(buffer *out, const uint16_t *samples, int row_samples, int rows,
                          lossless_options options)
{
    options.components += !options.components;
    options.predictor += !options.predictor;
    options.precision = options.precision ? options.precision : 16;
    if (options.rows_per_row) {
        row_samples *= options.rows_per_row;
        rows /= options.rows_per_row;
    }
    out->big_endian = true;
    put_headers(out, row_samples / options.components, rows, options);
    bit_writer writer = {.out = out};
    const int interval = options.restart_rows ? options.restart_rows : rows;
    for (int y = 0; y < rows; y++) {
        for (int x = 0; x < row_samples; x++) {
            const uint16_t *at = samples + y * row_samples + x;
            const int guess = prediction(at, x, row_samples, y % interval == 0, options);
            put_difference(&writer, x % options.components,
                           (int16_t)((*at >> options.point_shift) - guess));
        }
        if ((y + 1) % interval == 0 || y + 1 == rows) {
            put_bits(&writer, 0xff, (8 - writer.count) % 8);
            put_marker(out, y + 1 == rows ? 0xd9 : 0xd0 + y / interval % 8, 0);
        }
    }
}

void encode_lossy_jpeg(buffer *out, const uint16_t *samples, int width, int height, int planes)
{
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    unsigned char *bytes = NULL;
    unsigned long size = 0;
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &bytes, &size);
    jpeg.image_width = (JDIMENSION)width;
    jpeg.image_height = (JDIMENSION)height;
    jpeg.input_components = planes;
    jpeg.in_color_space = planes == 3 ? JCS_RGB : JCS_GRAYSCALE;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, 100, TRUE);
    jpeg.comp_info[0].h_samp_factor = jpeg.comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(&jpeg, TRUE);
    JSAMPARRAY row = jpeg.mem->alloc_sarray((j_common_ptr)&jpeg, JPOOL_IMAGE, width * planes, 1);
    for (int y = 0; y < height; y++) {
        for (int i = 0; i < width * planes; i++)
            row[0][i] = (JSAMPLE)*samples++;
        jpeg_write_scanlines(&jpeg, row, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    put_bytes(out, bytes, size);
    free(bytes);
}

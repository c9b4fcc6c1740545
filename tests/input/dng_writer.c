#include "dng_writer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static dng_tag *find_tag(dng_directory *directory, int tag)
{
    for (int i = 0; i < directory->count; i++)
        if (directory->tags[i].number == tag)
            return &directory->tags[i];
    return NULL;
}

static void set_tag(dng_directory *directory, dng_tag tag)
{
    dng_tag *place = find_tag(directory, tag.number);
    assert_true(directory->count < COUNT(directory->tags));
    if (place)
        buffer_free(&place->value);
    *(place ? place : &directory->tags[directory->count++]) = tag;
}

void set_numbers(const dng *file, dng_directory *directory, int tag, int type, const double *values,
                 size_t count)
{
    enum { DENOMINATOR = 100000 };
    buffer value = {.big_endian = file->layout.big_endian};
    for (size_t i = 0; i < count; i++) {
        if (type == DOUBLE) {
            put_double(&value, values[i]);
        } else if (type == RATIONAL || type == SRATIONAL) {
            put_number(&value, isnan(values[i]) ? 0 : (uint64_t)llround(values[i] * DENOMINATOR),
                       4);
            put_number(&value, isnan(values[i]) ? 0 : DENOMINATOR, 4);
        } else {
            put_number(&value, (uint64_t)values[i], type == BYTE ? 1 : type == SHORT ? 2 : 4);
        }
    }
    set_tag(directory, (dng_tag){tag, type, count, value});
}

void set_bytes(dng_directory *directory, int tag, int type, const void *bytes, size_t size)
{
    buffer value = {0};
    put_bytes(&value, bytes, size);
    set_tag(directory, (dng_tag){tag, type, size, value});
}

void set_text(dng_directory *directory, int tag, const char *text)
{
    set_bytes(directory, tag, ASCII, text, strlen(text) + 1);
}

int mosaic_color(const char *rows, int x, int y)
{
    const int width = (int)strcspn(rows, "/"), height = ((int)strlen(rows) + 1) / (width + 1);
    const char letter = rows[y % height * (width + 1) + x % width];
    return letter == 'R' ? 0 : letter == 'G' ? 1 : letter == 'B' ? 2 : 3;
}

void set_mosaic(dng *file, const char *rows)
{
    SET(file, raw, SR_TAG_PHOTOMETRIC, SHORT,
        rows ? SR_PHOTOMETRIC_CFA : SR_PHOTOMETRIC_LINEAR_RAW);
    if (!rows)
        return;
    const int width = (int)strcspn(rows, "/"), height = ((int)strlen(rows) + 1) / (width + 1);
    uint8_t cells[64];
    for (int i = 0; i < width * height; i++)
        cells[i] = (uint8_t)mosaic_color(rows, i % width, i / width);
    SET(file, raw, SR_TAG_CFA_SIZE, SHORT, height, width);
    set_bytes(&file->raw, SR_TAG_CFA_PATTERN, BYTE, cells, (size_t)width * height);
}

dng *new_dng(int width, int height, int planes, dng_layout layout)
{
    dng *file = malloc(sizeof *file);
    double *numbers = calloc((size_t)width * height * planes, sizeof(double));
    if (!file || !numbers)
        abort();
    layout.bits = layout.bits ? layout.bits : 16;
    layout.block_rows = layout.block_rows ? layout.block_rows : height;
    layout.fields += !layout.fields;
    *file = (dng){
        .width = width, .height = height, .planes = planes, .numbers = numbers, .layout = layout};
    set_mosaic(file, planes == 1 ? "RG/GB" : NULL);
    SET(file, first, SR_TAG_DNG_VERSION, BYTE, 1, 4, 0, 0);
    set_text(&file->first, SR_TAG_UNIQUE_CAMERA_MODEL, "Test camera");
    SET(file, first, SR_TAG_COLOR_MATRIX_1, SRATIONAL, 3.2406, -1.5372, -0.4986, -0.9689, 1.8758,
        0.0415, 0.0557, -0.2040, 1.0570);
    SET(file, first, SR_TAG_CALIBRATION_ILLUMINANT_1, SHORT, SR_LIGHT_D65);
    SET(file, first, SR_TAG_AS_SHOT_NEUTRAL, RATIONAL, 1, 1, 1);
    SET(file, exif, SR_TAG_EXPOSURE_TIME, RATIONAL, 0.01);
    return file;
}

double *number_at(const dng *file, int x, int y, int plane)
{
    return file->numbers + (y * file->width + x) * file->planes + plane;
}

void fill(dng *file, double number)
{
    for (int i = 0; i < file->width * file->height * file->planes; i++)
        file->numbers[i] = number;
}

/* The row or column that is stored at this place. */
static int interleaved(int place, int total, int fields)
{
    int position = 0;
    for (int field = 0; place > 0; place--) {
        position += fields;
        if (position >= total)
            position = ++field;
    }
    return position;
}

static uint32_t bits_of(const dng_layout *layout, double number)
{
    if (!layout->is_float)
        return (uint32_t)llround(number);
    const int fraction_bits = layout->bits == 16 ? 10 : layout->bits == 24 ? 16 : 23;
    const int bias = (1 << (layout->bits - fraction_bits - 2)) - 1;
    int exponent;
    const double fraction = frexp(fabs(number), &exponent);
    const uint32_t size = number == 0 ? 0
                                      : (uint32_t)((exponent - 2 + bias) << fraction_bits) +
                                            (uint32_t)llround(ldexp(fraction, fraction_bits + 1));
    return size | (uint32_t)(number < 0) << (layout->bits - 1);
}

typedef struct {
    int width, rows, planes;
    double *numbers;
} block;

static void put_row(buffer *out, const dng_layout *layout, const double *numbers, int count,
                    int planes)
{
    const int size = layout->bits / 8, predictor = layout->predictor;
    const int back = planes * (predictor == 34892 || predictor == 34894 ? 2
                               : predictor > 34892                      ? 4
                                                                        : 1);
    if (predictor == 3 || predictor >= 34894) {
        const size_t start = out->size;
        for (int i = 0; i < count * size; i++)
            put_number(out, bits_of(layout, numbers[i % count]) >> 8 * (size - 1 - i / count), 1);
        for (size_t i = out->size; out->bytes && i-- > start + back;)
            out->bytes[i] -= out->bytes[i - back];
    } else if (layout->is_float || layout->bits == 16 || layout->bits == 32 || predictor) {
        for (int i = 0; i < count; i++)
            put_number(out,
                       bits_of(layout, numbers[i]) -
                           (predictor && i >= back ? bits_of(layout, numbers[i - back]) : 0),
                       size);
    } else {
        uint64_t pending = 0;
        int length = 0;
        for (int i = 0; i < count; i++) {
            pending = pending << layout->bits | bits_of(layout, numbers[i]);
            for (length += layout->bits; length >= 8; length -= 8)
                put_number(out, pending >> (length - 8), 1);
        }
        if (length)
            put_number(out, pending << (8 - length), 1);
    }
}

static buffer deflated(buffer plain)
{
    uLongf size = compressBound(plain.size);
    buffer packed = {.bytes = malloc(size)};
    assert_int_equal(compress(packed.bytes, &size, plain.bytes, plain.size), Z_OK);
    packed.size = packed.capacity = size;
    buffer_free(&plain);
    return packed;
}

static buffer encode_block(const dng_layout *layout, block part)
{
    const int row = part.width * part.planes, count = row * part.rows;
    buffer out = {.big_endian = layout->big_endian};
    uint16_t *narrow = calloc((size_t)count, sizeof *narrow);
    float *shares = calloc((size_t)count, sizeof *shares);
    for (int i = 0; i < count; i++) {
        narrow[i] = (uint16_t)bits_of(layout, part.numbers[i]);
        shares[i] = (float)(part.numbers[i] / (layout->is_float ? 1 : ldexp(1, layout->bits) - 1));
    }
    if (layout->compression == LOSSLESS_JPEG)
        encode_lossless_jpeg(&out, narrow, row, part.rows, layout->lossless);
    else if (layout->compression == LOSSY_JPEG)
        encode_lossy_jpeg(&out, narrow, part.width, part.rows, part.planes);
    else if (layout->compression == JPEG_XL)
        encode_jpeg_xl(&out, shares, part.width, part.rows, part.planes, layout->bits,
                       layout->is_float);
    else
        for (int y = 0; y < part.rows; y++)
            put_row(&out, layout, part.numbers + y * row, row, part.planes);
    free(narrow);
    free(shares);
    return layout->compression == DEFLATE ? deflated(out) : out;
}

static void put_block(buffer *out, const dng *file, int left, int top, int first_plane)
{
    const dng_layout *layout = &file->layout;
    block part = {layout->tile_width ? layout->tile_width : file->width, layout->block_rows,
                  layout->planes_apart ? 1 : file->planes, NULL};
    if (!layout->tile_width && top + part.rows > file->height)
        part.rows = file->height - top;
    part.numbers = calloc((size_t)part.width * part.rows * part.planes, sizeof(double));
    const bool in_order = layout->fields == 1;
    for (int y = top; y < top + part.rows && y < file->height; y++)
        for (int x = left; x < left + part.width && x < file->width; x++)
            memcpy(part.numbers + ((y - top) * part.width + x - left) * part.planes,
                   number_at(file, in_order ? x : interleaved(x, file->width, layout->fields),
                             in_order ? y : interleaved(y, file->height, layout->fields),
                             first_plane),
                   part.planes * sizeof(double));
    buffer encoded = encode_block(layout, part);
    put_bytes(out, encoded.bytes, encoded.size);
    buffer_free(&encoded);
    free(part.numbers);
}

static void suggest(dng *file, int tag, const double *values, int count)
{
    if (!find_tag(&file->raw, tag))
        set_numbers(file, &file->raw, tag, LONG, values, (size_t)count);
}

static void suggest_one(dng *file, int tag, double value)
{
    suggest(file, tag, &value, 1);
}

static void put_pixels(buffer *out, dng *file)
{
    const dng_layout *layout = &file->layout;
    const bool tiled = layout->tile_width > 0;
    double offsets[1024], sizes[1024];
    int count = 0;
    for (int plane = 0; plane < (layout->planes_apart ? file->planes : 1); plane++) {
        for (int y = 0; y < file->height; y += layout->block_rows) {
            for (int x = 0; x < file->width; x += tiled ? layout->tile_width : file->width) {
                assert_true(count < COUNT(offsets));
                put_number(out, UINT64_MAX, layout->gaps ? 6 : 0);
                offsets[count] = (double)out->size;
                put_block(out, file, x, y, plane);
                sizes[count] = (double)out->size - offsets[count];
                count++;
            }
        }
    }
    suggest(file, tiled ? SR_TAG_TILE_OFFSETS : SR_TAG_STRIP_OFFSETS, offsets, count);
    suggest(file, tiled ? SR_TAG_TILE_BYTE_COUNTS : SR_TAG_STRIP_BYTE_COUNTS, sizes, count);
    suggest_one(file, tiled ? SR_TAG_TILE_HEIGHT : SR_TAG_ROWS_PER_STRIP, layout->block_rows);
    if (tiled)
        suggest_one(file, SR_TAG_TILE_WIDTH, layout->tile_width);
    suggest_one(file, SR_TAG_SUBFILE_TYPE, 0);
    suggest_one(file, SR_TAG_WIDTH, file->width);
    suggest_one(file, SR_TAG_HEIGHT, file->height);
    suggest_one(file, SR_TAG_SAMPLES_PER_PIXEL, file->planes);
    suggest_one(file, SR_TAG_BITS_PER_SAMPLE, layout->bits);
    suggest_one(file, SR_TAG_SAMPLE_FORMAT, layout->is_float ? 3 : 1);
    suggest_one(file, SR_TAG_COMPRESSION, layout->compression ? layout->compression : 1);
    suggest_one(file, SR_TAG_PREDICTOR, layout->predictor ? layout->predictor : 1);
    suggest_one(file, SR_TAG_PLANAR_CONFIGURATION, layout->planes_apart ? 2 : 1);
    if (layout->fields > 1) {
        suggest_one(file, SR_TAG_ROW_INTERLEAVE, layout->fields);
        suggest_one(file, SR_TAG_COLUMN_INTERLEAVE, layout->fields);
    }
}

static int by_number(const void *a, const void *b)
{
    return ((const dng_tag *)a)->number - ((const dng_tag *)b)->number;
}

/* Gives its offset. */
/* A `next` of UINT64_MAX names the directory itself. */
static double put_directory(buffer *out, const dng *file, dng_directory *directory, uint64_t next)
{
    const int field = file->layout.big_tiff ? 8 : 4;
    buffer entries = {.big_endian = out->big_endian};
    qsort(directory->tags, (size_t)directory->count, sizeof(dng_tag), by_number);
    int count = 0;
    for (const dng_tag *tag = directory->tags; tag < directory->tags + directory->count; tag++) {
        if (tag->count == 0)
            continue;
        count++;
        put_number(&entries, tag->number, 2);
        put_number(&entries, tag->type, 2);
        put_number(&entries, tag->count, field);
        const bool fits = tag->value.size <= (size_t)field;
        if (!fits)
            put_number(&entries, out->size, field);
        put_bytes(fits ? &entries : out, tag->value.bytes, tag->value.size);
        put_number(&entries, 0, fits ? field - (int)tag->value.size : 0);
    }
    const size_t offset = out->size;
    put_number(out, count, file->layout.big_tiff ? 8 : 2);
    put_bytes(out, entries.bytes, entries.size);
    put_number(out, next == UINT64_MAX ? offset : next, field);
    buffer_free(&entries);
    return (double)offset;
}

static void free_directory(dng_directory *directory)
{
    for (int i = 0; i < directory->count; i++)
        buffer_free(&directory->tags[i].value);
}

static void free_dng(dng *file)
{
    free_directory(&file->raw);
    free_directory(&file->first);
    free_directory(&file->exif);
    free_directory(&file->gps);
    free(file->numbers);
    free(file);
}

static void add_to_numbers(dng *file, int amount)
{
    for (int i = 0; i < file->width * file->height * file->planes; i++)
        file->numbers[i] += amount;
}

/* Returns what IFD0 is to link to. */
static uint64_t put_later_frames(buffer *out, dng *file)
{
    uint64_t next = file->last_link;
    for (int frame = file->later_frames; frame > 0; frame--) {
        add_to_numbers(file, frame);
        put_pixels(out, file);
        next = (uint64_t)put_directory(out, file, &file->raw, next);
        add_to_numbers(file, -frame);
        for (int i = file->raw.count - 1; i >= 0; i--) {
            if (file->raw.tags[i].number == SR_TAG_STRIP_OFFSETS) { /* lest it win as set */
                buffer_free(&file->raw.tags[i].value);
                file->raw.tags[i] = file->raw.tags[--file->raw.count];
            }
        }
    }
    return next;
}

void save_dng(dng *file, const char *path)
{
    const bool big = file->layout.big_tiff;
    buffer out = {.big_endian = file->layout.big_endian};
    put_bytes(&out, out.big_endian ? "MM" : "II", 2);
    put_number(&out, big ? 43 : 42, 2);
    put_number(&out, 8, 2);
    put_number(&out, 0, 2);
    put_number(&out, 0, 8);
    const uint64_t next = put_later_frames(&out, file);
    put_pixels(&out, file);
    const double exif = put_directory(&out, file, &file->exif, 0);
    const double gps = put_directory(&out, file, &file->gps, 0);
    SET(file, first, SR_TAG_EXIF, LONG, exif);
    SET(file, first, SR_TAG_GPS, LONG, gps);
    if (file->layout.sub_ifd) {
        const double raw = put_directory(&out, file, &file->raw, 0);
        SET(file, first, SR_TAG_SUB_IFDS, LONG, raw);
        SET(file, first, SR_TAG_SUBFILE_TYPE, LONG, 1);
        SET(file, first, SR_TAG_PHOTOMETRIC, SHORT, 2);
    }
    while (!file->layout.sub_ifd && file->raw.count > 0)
        set_tag(&file->first, file->raw.tags[--file->raw.count]);
    const double first = put_directory(&out, file, &file->first, file->loops ? UINT64_MAX : next);
    const size_t size = out.size;
    out.size = big ? 8 : 4;
    put_number(&out, (uint64_t)first, (int)out.size);
    write_file(path, out.bytes, size);
    keep_seed("dng", out.bytes, size);
    buffer_free(&out);
    free_dng(file);
}

void add_opcode(buffer *list, int id, bool optional, buffer *parameters)
{
    list->big_endian = true;
    put_number(list, 0, list->size ? 0 : 4);
    list->bytes[3]++;
    put_number(list, id, 4);
    put_number(list, 0x01030000, 4);
    put_number(list, optional, 4);
    put_number(list, parameters->size, 4);
    put_bytes(list, parameters->bytes, parameters->size);
    buffer_free(parameters);
}

void set_opcodes(dng *file, int list_number, buffer *list)
{
    const int tags[] = {SR_TAG_OPCODE_LIST_1, SR_TAG_OPCODE_LIST_2, SR_TAG_OPCODE_LIST_3};
    set_bytes(&file->raw, tags[list_number - 1], UNDEFINED, list->bytes, list->size);
    keep_seed("opcodes", list->bytes, list->size);
    buffer_free(list);
}

buffer opcode_area(const int area[8])
{
    buffer parameters = {.big_endian = true};
    for (int i = 0; i < 8; i++)
        put_number(&parameters, (uint32_t)area[i], 4);
    return parameters;
}

void add_gain_map(buffer *list, int width, int height, int cell,
                  double (*gain)(int cell, double u, double v))
{
    enum { ROWS = 4, COLUMNS = 5, GAIN_MAP = 9 };
    buffer map = opcode_area((int[]){cell / 2, cell % 2, height, width, 0, 1, 2, 2});
    put_number(&map, ROWS, 4);
    put_number(&map, COLUMNS, 4);
    put_double(&map, 1.0 / (ROWS - 1));
    put_double(&map, 1.0 / (COLUMNS - 1));
    put_double(&map, 0);
    put_double(&map, 0);
    put_number(&map, 1, 4);
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            put_float(&map, (float)gain(cell, column / (COLUMNS - 1.0), row / (ROWS - 1.0)));
    add_opcode(list, GAIN_MAP, true, &map);
}

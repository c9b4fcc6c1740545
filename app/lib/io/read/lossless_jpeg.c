#include "io/read/lossless_jpeg.h"

#include <stdlib.h>

#include "io/read/cursor.h"
#include "io/read/reader.h"

enum {
    MARKER_FIRST_FRAME = 0xc0,
    MARKER_LOSSLESS_FRAME = 0xc3,
    MARKER_HUFFMAN_TABLES = 0xc4,
    MARKER_FIRST_RESTART = 0xd0,
    MARKER_START_OF_IMAGE = 0xd8,
    MARKER_SCAN = 0xda,
    MARKER_RESTART_INTERVAL = 0xdd
};

enum { MAX_COMPONENTS = 4, MAX_CODE_BITS = 16, QUICK_BITS = 11 };

typedef struct {
    /* The meaning of the next QUICK_BITS of the stream; 0 where that takes more bits to tell. */
    uint32_t quick[1 << QUICK_BITS];
    uint8_t counts[MAX_CODE_BITS], categories[256];
    bool defined;
} huffman_table;

/* The components in turn, as a ring. */
typedef struct component {
    const huffman_table *table;
    const struct component *next;
} component;

/* Over a segment without stuffed bytes. The next bit is the highest of `bits`. */
typedef struct {
    const uint8_t *at, *end;
    uint64_t bits;
    unsigned count;
} bit_reader;

struct sr_lossless_jpeg {
    huffman_table tables[MAX_COMPONENTS];
    component ring[MAX_COMPONENTS];
    int precision, components, predictor, point_shift;
    size_t row_samples, rows, restart_interval;       /* the last in pixels, as stated */
    size_t rows_per_segment, rows_done, samples_left; /* the last of `row` */
    uint8_t *rest, *end;                              /* the stream after the current segment */
    bit_reader reader;
    uint16_t *buffer, *row, *above;
};

static int next_marker(sr_cursor *stream, sr_cursor *body)
{
    if (sr_take_u8(stream) != 0xff)
        return 0;
    int marker = 0xff;
    while (marker == 0xff)
        marker = sr_take_u8(stream);
    const int length = marker == MARKER_START_OF_IMAGE ? 2 : sr_take_u16(stream);
    *body = sr_take(stream, (uint64_t)(length - 2));
    return stream->overrun ? 0 : marker;
}

bool sr_is_lossless_jpeg(const uint8_t *stream, size_t size)
{
    sr_cursor cursor = {.at = stream, .left = size}, body;
    int marker;
    while ((marker = next_marker(&cursor, &body)) != 0)
        if (marker >= MARKER_FIRST_FRAME && marker <= MARKER_LOSSLESS_FRAME)
            break;
    return marker == MARKER_LOSSLESS_FRAME;
}

/* A difference is a code followed by as many extra bits as its category, the first of which gives
 * the sign. Its meaning has that total length in the low byte, and in the upper half what must be
 * added to all those bits to give the difference, modulo 65536. */
static uint32_t meaning_of(uint32_t code, unsigned length, unsigned category, bool positive)
{
    const unsigned extra_bits = category % 16;
    const uint32_t lowest = category == 16 ? 0x8000 : positive ? 0 : 1 - (1U << extra_bits);
    return (lowest - (code << extra_bits)) << 16 | (length + extra_bits);
}

static bool fill_quick_table(huffman_table *table)
{
    memset(table->quick, 0, sizeof table->quick);
    uint32_t code = 0;
    for (unsigned length = 1, symbol = 0; length <= MAX_CODE_BITS; length++, code <<= 1) {
        for (int i = 0; i < table->counts[length - 1]; i++, code++) {
            const unsigned category = table->categories[symbol++];
            if (code >> length || category > 16)
                return false;
            for (uint32_t sign = 0; sign < 2 && length < QUICK_BITS; sign++) {
                const uint32_t meaning = meaning_of(code, length, category, sign);
                const unsigned spare = QUICK_BITS - length - 1;
                uint32_t *entries = table->quick + ((code << 1 | sign) << spare);
                for (size_t tail = 0; tail < (size_t)1 << spare; tail++)
                    entries[tail] = meaning;
            }
        }
    }
    return true;
}

static bool parse_tables(sr_lossless_jpeg *decoder, sr_cursor body)
{
    while (body.left > 0) {
        const int slot = sr_take_u8(&body);
        if (slot >= MAX_COMPONENTS)
            return false;
        huffman_table *table = &decoder->tables[slot];
        size_t total = 0;
        for (int i = 0; i < MAX_CODE_BITS; i++)
            total += table->counts[i] = (uint8_t)sr_take_u8(&body);
        const sr_cursor categories = sr_take(&body, total);
        if (body.overrun || total > sizeof table->categories)
            return false;
        memcpy(table->categories, categories.at, total);
        table->defined = fill_quick_table(table);
        if (!table->defined)
            return false;
    }
    return true;
}

static bool parse_frame(sr_lossless_jpeg *decoder, sr_cursor body)
{
    enum { NOT_SUBSAMPLED = 0x11 };
    decoder->precision = sr_take_u8(&body);
    decoder->rows = (size_t)sr_take_u16(&body);
    const int width = sr_take_u16(&body);
    decoder->components = sr_take_u8(&body);
    decoder->row_samples = (size_t)width * (size_t)decoder->components;
    for (int c = 0; c < decoder->components; c++)
        if ((sr_take_unsigned(&body, 3) >> 8 & 0xff) != NOT_SUBSAMPLED && decoder->components > 1)
            return false;
    return !body.overrun && decoder->precision >= 2 && decoder->precision <= 16 &&
           decoder->components <= MAX_COMPONENTS && decoder->row_samples > 0 && decoder->rows > 0;
}

static bool parse_scan(sr_lossless_jpeg *decoder, sr_cursor body)
{
    if (decoder->components == 0 || sr_take_u8(&body) != decoder->components)
        return false;
    for (int c = 0; c < decoder->components; c++) {
        const int slot = (sr_take_u16(&body) & 0xff) >> 4;
        if (slot >= MAX_COMPONENTS || !decoder->tables[slot].defined)
            return false;
        decoder->ring[c] =
            (component){&decoder->tables[slot], &decoder->ring[(c + 1) % decoder->components]};
    }
    decoder->predictor = sr_take_u8(&body);
    decoder->point_shift = sr_take_u16(&body) & 0xf;
    const size_t width = decoder->row_samples / (size_t)decoder->components;
    decoder->rows_per_segment =
        decoder->restart_interval ? decoder->restart_interval / width : decoder->rows;
    return !body.overrun && decoder->predictor >= 1 && decoder->predictor <= 7 &&
           decoder->point_shift < decoder->precision && decoder->restart_interval % width == 0;
}

static bool parse_headers(sr_lossless_jpeg *decoder, sr_cursor *stream)
{
    sr_cursor body;
    bool sound = next_marker(stream, &body) == MARKER_START_OF_IMAGE;
    while (sound) {
        const int marker = next_marker(stream, &body);
        if (marker == MARKER_SCAN)
            return parse_scan(decoder, body);
        if (marker == MARKER_HUFFMAN_TABLES)
            sound = parse_tables(decoder, body);
        else if (marker == MARKER_LOSSLESS_FRAME)
            sound = parse_frame(decoder, body);
        else if (marker == MARKER_RESTART_INTERVAL)
            decoder->restart_interval = (size_t)sr_take_u16(&body);
        else
            sound = marker != 0;
    }
    return false;
}

superres_status sr_lossless_jpeg_open(uint8_t *stream, size_t size, sr_lossless_jpeg **decoder,
                                      superres_error *error)
{
    sr_lossless_jpeg *made = *decoder = calloc(1, sizeof *made);
    if (!made)
        return sr_no_memory(error);
    sr_cursor cursor = {.at = stream, .left = size};
    if (!parse_headers(made, &cursor))
        return sr_damaged(error, "a lossless JPEG header is invalid");
    made->end = stream + size;
    made->rest = made->end - cursor.left;
    memset(made->end, 0, SR_LOSSLESS_JPEG_PADDING);
    /* Each row has room before it for the predictions of its first pixel. */
    const size_t pitch = MAX_COMPONENTS + made->row_samples;
    made->buffer = calloc(2 * pitch, sizeof *made->buffer);
    if (!made->buffer)
        return sr_no_memory(error);
    made->row = made->buffer + MAX_COMPONENTS;
    made->above = made->row + pitch;
    return SUPERRES_OK;
}

void sr_lossless_jpeg_close(sr_lossless_jpeg *decoder)
{
    if (decoder)
        free(decoder->buffer);
    free(decoder);
}

void sr_lossless_jpeg_shape(const sr_lossless_jpeg *decoder, size_t *row_samples, size_t *rows)
{
    *row_samples = decoder->row_samples;
    *rows = decoder->rows;
}

/* Removes the stuffed zeros up to the next marker, in place, so that reading bits needs no test
 * for them. */
static void begin_segment(sr_lossless_jpeg *decoder)
{
    uint8_t *const start = decoder->rest, *const end = decoder->end;
    uint8_t *from = start, *to = start;
    while (from < end) {
        const uint8_t *mark = memchr(from, 0xff, (size_t)(end - from));
        const size_t run = (size_t)((mark ? mark : end) - from);
        memmove(to, from, run);
        to += run;
        from += run;
        if (end - from < 2 || from[1] != 0)
            break;
        *to++ = 0xff;
        from += 2;
    }
    while (from < end && *from == 0xff)
        from++;
    const size_t number = decoder->rows_done / decoder->rows_per_segment % 8;
    decoder->rest = from < end && *from == MARKER_FIRST_RESTART + number ? from + 1 : end;
    decoder->reader = (bit_reader){.at = start, .end = to};
}

/* Leaves at least 56 bits. Past the end it stands still, far enough out for overran() to tell. */
static inline void refill(bit_reader *reader)
{
    uint64_t next;
    memcpy(&next, reader->at, sizeof next);
    reader->bits |= (SR_HOST_IS_LITTLE_ENDIAN ? __builtin_bswap64(next) : next) >> reader->count;
    if (__builtin_expect(reader->at < reader->end + 16, 1))
        reader->at += (63 - reader->count) >> 3;
    reader->count |= 56;
}

static bool overran(const bit_reader *reader)
{
    return (reader->at - reader->end) * 8 > (ptrdiff_t)reader->count;
}

/* The meaning of the difference that `bits` begin with; 0 if no code matches. */
static uint32_t find_meaning(const huffman_table *table, uint64_t bits)
{
    uint32_t first_code = 0, first_symbol = 0;
    for (unsigned length = 1; length <= MAX_CODE_BITS; length++) {
        const uint32_t code = (uint32_t)(bits >> (64 - length)), count = table->counts[length - 1];
        if (code - first_code < count)
            return meaning_of(code, length, table->categories[first_symbol + code - first_code],
                              bits << length >> 63);
        first_symbol += count;
        first_code = (first_code + count) << 1;
    }
    return 0;
}

static inline uint32_t take_difference(bit_reader *reader, uint32_t meaning)
{
    const uint32_t taken = (uint32_t)(reader->bits >> (-meaning & 63));
    reader->bits <<= meaning & 63;
    reader->count -= (uint8_t)meaning;
    return taken + (meaning >> 16);
}

/* Takes at most 25 bits without refilling, so two fit between refills. */
__attribute__((always_inline)) static inline uint32_t next_difference(bit_reader *reader,
                                                                      const huffman_table *table)
{
    const uint32_t quick = table->quick[reader->bits >> (64 - QUICK_BITS)];
    if (__builtin_expect(quick != 0, 1))
        return take_difference(reader, quick);
    refill(reader);
    const uint32_t meaning = find_meaning(table, reader->bits);
    if (meaning == 0) {
        reader->at = reader->end + 16;
        return 0;
    }
    const uint32_t difference = take_difference(reader, meaning);
    refill(reader);
    return difference;
}

/* Fills the row with differences or, `from_left`, with their sums along each component. */
__attribute__((always_inline)) static inline void read_differences(sr_lossless_jpeg *decoder,
                                                                   bool from_left)
{
    bit_reader reader = decoder->reader;
    const component *turn = decoder->ring;
    const ptrdiff_t left = -decoder->components;
    uint16_t *sample = decoder->row;
    for (size_t pairs = decoder->row_samples / 2; pairs > 0; pairs--) {
        refill(&reader);
        for (int i = 0; i < 2; i++, sample++, turn = turn->next)
            *sample =
                (uint16_t)(next_difference(&reader, turn->table) + (from_left ? sample[left] : 0));
    }
    if (decoder->row_samples % 2) {
        refill(&reader);
        *sample =
            (uint16_t)(next_difference(&reader, turn->table) + (from_left ? sample[left] : 0));
    }
    decoder->reader = reader;
}

/* Table H.1. */
static inline int predict(int predictor, int left, int above, int diagonal)
{
    switch (predictor) {
    case 2:
        return above;
    case 3:
        return diagonal;
    case 4:
        return left + above - diagonal;
    case 5:
        return left + ((above - diagonal) >> 1);
    case 6:
        return above + ((left - diagonal) >> 1);
    default:
        return (left + above) >> 1;
    }
}

static void add_predictions(const sr_lossless_jpeg *decoder)
{
    uint16_t *row = decoder->row;
    const uint16_t *above = decoder->above;
    const size_t step = (size_t)decoder->components, count = decoder->row_samples;
    const int predictor = decoder->predictor;
    for (size_t first = 0; first < step; first++) {
        uint16_t left = row[first] += above[first];
        for (size_t i = first + step; i < count; i += step)
            row[i] = left =
                (uint16_t)(row[i] + predict(predictor, left, above[i], above[i - step]));
    }
}

static superres_status decode_row(sr_lossless_jpeg *decoder, superres_error *error)
{
    if (decoder->rows_done == decoder->rows)
        return sr_damaged(error, "a lossless JPEG block holds too few samples");
    uint16_t *above = decoder->row;
    decoder->row = decoder->above;
    decoder->above = above;
    const bool restarts = decoder->rows_done % decoder->rows_per_segment == 0;
    if (restarts)
        begin_segment(decoder);
    const uint16_t middle = (uint16_t)(1U << (decoder->precision - decoder->point_shift - 1));
    for (int c = 0; c < decoder->components; c++)
        decoder->row[c - decoder->components] = restarts ? middle : above[c];
    if (restarts || decoder->predictor == 1) {
        read_differences(decoder, true);
    } else {
        read_differences(decoder, false);
        add_predictions(decoder);
    }
    if (overran(&decoder->reader))
        return sr_damaged(error, "lossless JPEG data is corrupt or ends early");
    decoder->rows_done++;
    decoder->samples_left = decoder->row_samples;
    return SUPERRES_OK;
}

superres_status sr_lossless_jpeg_read(sr_lossless_jpeg *decoder, uint16_t *samples, size_t count,
                                      superres_error *error)
{
    while (count > 0) {
        if (decoder->samples_left == 0)
            SR_TRY(decode_row(decoder, error));
        const size_t run = count < decoder->samples_left ? count : decoder->samples_left;
        const uint16_t *from = decoder->row + decoder->row_samples - decoder->samples_left;
        const int shift = decoder->point_shift;
        for (size_t i = 0; i < run; i++)
            samples[i] = (uint16_t)(from[i] << shift);
        samples += run;
        count -= run;
        decoder->samples_left -= run;
    }
    return SUPERRES_OK;
}

#include "io/write/lossless_jpeg.h"

#include <stdlib.h>
#include <string.h>

/* A difference is coded as its category, which is its length in bits, and then those bits. */
enum { COMPONENTS = 3, CATEGORIES = 17, LONGEST_CODE = 16, HEADER_BYTES = 128 };

typedef struct {
    uint8_t lengths[CATEGORIES]; /* 0 for a category that does not occur */
    uint16_t codes[CATEGORIES];
} code_table;

static inline int category_of(int difference)
{
    return 31 - __builtin_clz((unsigned)(2 * abs(difference) + 1));
}

/* From the pixel on the left, or in the first column from the one above; modulo 65536. */
static void take_differences(const uint16_t *restrict pixels, size_t stride, int width, int height,
                             int16_t *restrict to)
{
    const size_t count = (size_t)width * COMPONENTS;
    for (int y = 0; y < height; y++, pixels += stride, to += count) {
        for (size_t i = 0; i < COMPONENTS; i++)
            to[i] = (int16_t)(pixels[i] - (y ? (pixels - stride)[i] : 1 << 15));
        for (size_t i = COMPONENTS; i < count; i++)
            to[i] = (int16_t)(pixels[i] - pixels[i - COMPONENTS]);
    }
}

static int lightest(const uint64_t *weights, int count, int except)
{
    int found = -1;
    for (int i = 0; i < count; i++)
        if (weights[i] && i != except && (found < 0 || weights[i] < weights[found]))
            found = i;
    return found;
}

/* Huffman's lengths, with one more symbol that keeps the code of all ones free, as JPEG demands.
 * Rare categories count as one in 1024, which holds codes within LONGEST_CODE. */
static void choose_lengths(const uint32_t counts[CATEGORIES], size_t total,
                           uint8_t lengths[CATEGORIES])
{
    enum { SYMBOLS = CATEGORIES + 1 };
    const uint64_t least = total / 1024 + 1;
    uint64_t weights[SYMBOLS] = {[CATEGORIES] = least};
    int tree_of[SYMBOLS];
    for (int i = 0; i < CATEGORIES; i++) {
        weights[i] = counts[i] ? counts[i] + least : 0;
        tree_of[i] = i;
    }
    for (;;) {
        const int a = lightest(weights, SYMBOLS, -1), b = lightest(weights, SYMBOLS, a);
        if (b < 0)
            return;
        weights[a] += weights[b];
        weights[b] = 0;
        for (int i = 0; i < CATEGORIES; i++) {
            tree_of[i] = tree_of[i] == b ? a : tree_of[i];
            lengths[i] += tree_of[i] == a;
        }
    }
}

static uint8_t *put_word(uint8_t *at, int word)
{
    *at++ = (uint8_t)(word >> 8);
    *at++ = (uint8_t)word;
    return at;
}

/* Writes the table's segment, and assigns the codes that it stands for. */
static uint8_t *put_table(uint8_t *at, code_table *table)
{
    uint8_t *const size = put_word(at, 0xffc4), *const counts = size + 3;
    size[2] = 0; /* the table's number */
    at = counts + LONGEST_CODE;
    for (int length = 1, code = 0; length <= LONGEST_CODE; length++, code *= 2) {
        counts[length - 1] = 0;
        for (int category = 0; category < CATEGORIES; category++) {
            if (table->lengths[category] != length)
                continue;
            table->codes[category] = (uint16_t)code++;
            counts[length - 1]++;
            *at++ = (uint8_t)category;
        }
    }
    put_word(size, (int)(at - size));
    return at;
}

static uint8_t *put_header(uint8_t *at, int width, int height, code_table *table)
{
    static const uint8_t start[] = {0xff, 0xd8, 0xff, 0xc3, 0, 17, 16};
    static const uint8_t components[] = {COMPONENTS, 0, 0x11, 0, 1, 0x11, 0, 2, 0x11, 0};
    static const uint8_t scan[] = {0xff, 0xda, 0, 12, COMPONENTS, 0, 0, 1, 0, 2, 0, 1, 0, 0};
    at = mempcpy(at, start, sizeof start);
    at = mempcpy(put_word(put_word(at, height), width), components, sizeof components);
    return mempcpy(put_table(at, table), scan, sizeof scan);
}

/* A zero follows each 0xff, so that no data looks like a marker. */
static inline uint8_t *put_byte(uint8_t *at, uint8_t byte)
{
    at[0] = byte;
    at[1] = 0;
    return at + 1 + (byte == 0xff);
}

static uint8_t *put_scan(uint8_t *restrict at, const int16_t *differences, size_t count,
                         const code_table *table)
{
    uint64_t bits = 0;
    int held = 0;
    for (size_t i = 0; i < count; i++) {
        const int difference = differences[i], category = category_of(difference);
        const int extra = category % 16; /* 32768 is alone in its category, and needs none */
        const uint32_t value = (uint32_t)(difference - (difference < 0)) & ((1U << extra) - 1);
        const int length = table->lengths[category] + extra;
        bits = bits << length | (uint32_t)table->codes[category] << extra | value;
        held += length;
        if (held < 32)
            continue;
        for (int byte = 0; byte < 4; byte++)
            at = put_byte(at, (uint8_t)(bits >> (held -= 8)));
    }
    for (bits = bits << 7 | 0x7f, held += 7; held >= 8;) /* the last byte is filled with ones */
        at = put_byte(at, (uint8_t)(bits >> (held -= 8)));
    return put_word(at, 0xffd9);
}

uint8_t *sr_encode_lossless_jpeg(const uint16_t *pixels, size_t stride, int width, int height,
                                 size_t *size)
{
    const size_t count = (size_t)width * (size_t)height * COMPONENTS;
    int16_t *differences = malloc(count * sizeof *differences);
    if (!differences)
        return NULL;
    take_differences(pixels, stride, width, height, differences);
    uint32_t counts[CATEGORIES] = {0};
    for (size_t i = 0; i < count; i++)
        counts[category_of(differences[i])]++;
    code_table table = {0};
    choose_lengths(counts, count, table.lengths);

    size_t bits = 0;
    for (int category = 0; category < CATEGORIES; category++)
        bits += (size_t)counts[category] * (size_t)(table.lengths[category] + category);
    uint8_t *stream = malloc(HEADER_BYTES + 2 * (bits / 8));
    if (stream)
        *size = (size_t)(put_scan(put_header(stream, width, height, &table), differences, count,
                                  &table) -
                         stream);
    free(differences);
    return stream;
}

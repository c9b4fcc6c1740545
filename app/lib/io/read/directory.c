#include "io/read/directory.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "io/read/tags.h"

enum { MAX_ENTRIES = 4096, BIG_TIFF_VERSION = 43 };

enum {
    TYPE_RATIONAL = 5,
    TYPE_SBYTE = 6,
    TYPE_SSHORT = 8,
    TYPE_SLONG = 9,
    TYPE_SRATIONAL = 10,
    TYPE_FLOAT = 11,
    TYPE_DOUBLE = 12
};

static const uint8_t type_sizes[] = {0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8};

typedef struct {
    int type;
    size_t count, value_size;
    sr_cursor field; /* the value if it fits, else its offset */
} entry;

static size_t offset_size(const sr_tiff *tiff)
{
    return tiff->big ? 8 : 4;
}

static size_t entry_size(const sr_tiff *tiff)
{
    return 4 + 2 * offset_size(tiff);
}

static sr_cursor cursor_over(const sr_tiff *tiff, const uint8_t *bytes, size_t size)
{
    return (sr_cursor){.at = bytes, .left = size, .little_endian = tiff->little_endian};
}

static bool lies_within(const sr_tiff *tiff, uint64_t offset, uint64_t bytes)
{
    return offset <= tiff->size && bytes <= tiff->size - offset;
}

static bool fetch(const sr_tiff *tiff, uint64_t offset, void *to, size_t bytes)
{
    if (!lies_within(tiff, offset, bytes))
        return false;
    if (tiff->file)
        return sr_file_read(tiff->file, tiff->start + offset, to, bytes, NULL) == SUPERRES_OK;
    memcpy(to, tiff->bytes + offset, bytes);
    return true;
}

static uint64_t fetch_unsigned(const sr_tiff *tiff, uint64_t offset, size_t size)
{
    uint8_t bytes[8];
    sr_cursor cursor = cursor_over(tiff, bytes, fetch(tiff, offset, bytes, size) ? size : 0);
    return sr_take_unsigned(&cursor, size);
}

static superres_status read_directory(sr_tiff *tiff, uint64_t offset, superres_error *error)
{
    for (int i = 0; i < tiff->directory_count; i++)
        if (tiff->directories[i].offset == offset)
            return sr_damaged(error, "its directories form a loop");
    if (tiff->directory_count == SR_MAX_DIRECTORIES)
        return sr_damaged(error, "it is past the limit of %d directories", SR_MAX_DIRECTORIES);
    const size_t count_size = tiff->big ? 8 : 2;
    const uint64_t count = fetch_unsigned(tiff, offset, count_size);
    if (count > MAX_ENTRIES)
        return sr_damaged(error, "a directory is past the limit of %d tags", MAX_ENTRIES);
    const size_t bytes = (size_t)count * entry_size(tiff);
    uint8_t *entries = malloc(bytes + 1);
    if (!entries)
        return sr_no_memory(error);
    if (!lies_within(tiff, offset, count_size) ||
        !fetch(tiff, offset + count_size, entries, bytes)) {
        free(entries);
        return sr_fail(error, SUPERRES_ERROR_INPUT,
                       "the file is cut short: a directory lies past its end; copy it again");
    }
    const uint64_t next = fetch_unsigned(tiff, offset + count_size + bytes, offset_size(tiff));
    tiff->directories[tiff->directory_count++] =
        (sr_directory){tiff, offset, next, entries, (int)count};
    return SUPERRES_OK;
}

static superres_status read_first_directory(sr_tiff *tiff, superres_error *error)
{
    const uint64_t order = fetch_unsigned(tiff, 0, 2);
    tiff->little_endian = order == 0x4949;
    if (!tiff->little_endian && order != 0x4d4d)
        return sr_damaged(error, "it has no TIFF header");
    tiff->big = fetch_unsigned(tiff, 2, 2) == BIG_TIFF_VERSION;
    const uint64_t first = fetch_unsigned(tiff, offset_size(tiff), offset_size(tiff));
    return read_directory(tiff, first ? first : UINT64_MAX, error);
}

superres_status sr_tiff_open(sr_tiff *tiff, const sr_file *file, uint64_t start, uint64_t size,
                             superres_error *error)
{
    *tiff = (sr_tiff){.file = file, .start = start, .size = size};
    return read_first_directory(tiff, error);
}

bool sr_tiff_open_bytes(sr_tiff *tiff, const uint8_t *bytes, size_t size)
{
    *tiff = (sr_tiff){.bytes = bytes, .size = size};
    return read_first_directory(tiff, NULL) == SUPERRES_OK;
}

void sr_tiff_close(sr_tiff *tiff)
{
    for (int i = 0; i < tiff->directory_count; i++)
        free(tiff->directories[i].entries);
    tiff->directory_count = 0;
}

static uint64_t as_offset(double value)
{
    return value >= 0 && value < 0x1p62 ? (uint64_t)value : UINT64_MAX;
}

/* Other programs read a file whose link leads to no directory, so that is only noted. */
static superres_status follow_link(sr_tiff *tiff, uint64_t offset, superres_error *error)
{
    const size_t count_size = tiff->big ? 8 : 2;
    const uint64_t count = fetch_unsigned(tiff, offset, count_size);
    if (offset == 0)
        return SUPERRES_OK;
    if (count > 0 && count <= MAX_ENTRIES &&
        lies_within(tiff, offset, count_size + count * entry_size(tiff)))
        return read_directory(tiff, offset, error);
    tiff->has_stray_link = true;
    return SUPERRES_OK;
}

superres_status sr_tiff_read_images(sr_tiff *tiff, superres_error *error)
{
    for (int i = 0; i < tiff->directory_count; i++) {
        const sr_directory *directory = &tiff->directories[i];
        double children[SR_MAX_DIRECTORIES];
        const int count =
            sr_clamped((double)sr_tag_count(directory, SR_TAG_SUB_IFDS), 0, SR_MAX_DIRECTORIES);
        if (sr_tag_numbers(directory, SR_TAG_SUB_IFDS, children, (size_t)count))
            for (int child = 0; child < count; child++)
                SR_TRY(follow_link(tiff, as_offset(children[child]), error));
        SR_TRY(follow_link(tiff, directory->next, error));
    }
    return SUPERRES_OK;
}

const sr_directory *sr_tag_directory(const sr_directory *directory, int tag)
{
    const uint64_t offset = as_offset(sr_tag_number(directory, tag, 0));
    if (!directory || offset == 0 || read_directory(directory->tiff, offset, NULL) != SUPERRES_OK)
        return NULL;
    return &directory->tiff->directories[directory->tiff->directory_count - 1];
}

/* An absent tag has a count of 0. */
static entry find(const sr_directory *directory, int tag)
{
    for (int i = 0; directory && i < directory->count; i++) {
        sr_tiff *tiff = directory->tiff;
        sr_cursor cursor =
            cursor_over(tiff, directory->entries + i * entry_size(tiff), entry_size(tiff));
        if (sr_take_u16(&cursor) != tag)
            continue;
        const int type = sr_take_u16(&cursor);
        const uint64_t count = sr_take_unsigned(&cursor, offset_size(tiff));
        const size_t value_size = type < (int)sizeof type_sizes ? type_sizes[type] : 0;
        if (value_size && count <= SR_MAX_TAG_BYTES / value_size)
            return (entry){type, (size_t)count, value_size, cursor};
        tiff->unreadable_tag = tag;
    }
    return (entry){0};
}

/* The first `count` values of an entry, for the caller to free. */
static uint8_t *load(const sr_directory *directory, int tag, entry found, size_t count)
{
    if (count == 0 || count > found.count)
        return NULL;
    const size_t bytes = count * found.value_size;
    uint8_t *values = malloc(bytes);
    if (values && found.count * found.value_size <= found.field.left)
        return memcpy(values, found.field.at, bytes);
    const uint64_t offset = sr_take_unsigned(&found.field, found.field.left);
    if (values && fetch(directory->tiff, offset, values, bytes))
        return values;
    directory->tiff->unreadable_tag = tag;
    free(values);
    return NULL;
}

static double take_number(sr_cursor *from, const entry *found)
{
    switch (found->type) {
    case TYPE_RATIONAL:
    case TYPE_SRATIONAL: {
        const uint32_t above = sr_take_u32(from), below = sr_take_u32(from);
        if (below == 0)
            return NAN;
        return found->type == TYPE_RATIONAL ? (double)above / below
                                            : (double)(int32_t)above / (int32_t)below;
    }
    case TYPE_SBYTE:
        return (int8_t)sr_take_u8(from);
    case TYPE_SSHORT:
        return (int16_t)sr_take_u16(from);
    case TYPE_SLONG:
        return (int32_t)sr_take_u32(from);
    case TYPE_FLOAT:
        return sr_take_float(from);
    case TYPE_DOUBLE:
        return sr_take_double(from);
    default:
        return (double)sr_take_unsigned(from, found->value_size);
    }
}

/* Fills whichever of the two arrays is given. */
static bool convert(const sr_directory *directory, int tag, double *doubles, float *floats,
                    size_t count)
{
    const entry found = find(directory, tag);
    uint8_t *bytes = load(directory, tag, found, count);
    if (!bytes)
        return false;
    sr_cursor cursor = cursor_over(directory->tiff, bytes, count * found.value_size);
    for (size_t i = 0; i < count; i++) {
        const double value = take_number(&cursor, &found);
        if (doubles)
            doubles[i] = value;
        if (floats)
            floats[i] = (float)value;
    }
    free(bytes);
    return true;
}

size_t sr_tag_count(const sr_directory *directory, int tag)
{
    return find(directory, tag).count;
}

bool sr_tag_numbers(const sr_directory *directory, int tag, double *values, size_t count)
{
    return convert(directory, tag, values, NULL, count);
}

bool sr_tag_floats(const sr_directory *directory, int tag, float *values, size_t count)
{
    return convert(directory, tag, NULL, values, count);
}

double sr_tag_number(const sr_directory *directory, int tag, double otherwise)
{
    double value;
    return sr_tag_numbers(directory, tag, &value, 1) && isfinite(value) ? value : otherwise;
}

int sr_tag_int(const sr_directory *directory, int tag, int otherwise)
{
    return sr_clamped(sr_tag_number(directory, tag, otherwise), INT_MIN, INT_MAX);
}

uint64_t sr_tag_offset(const sr_directory *directory, int tag)
{
    entry found = find(directory, tag);
    return sr_take_unsigned(&found.field, found.field.left);
}

uint8_t *sr_tag_bytes(const sr_directory *directory, int tag, size_t *size)
{
    const entry found = find(directory, tag);
    uint8_t *bytes = load(directory, tag, found, found.count);
    *size = bytes ? found.count * found.value_size : 0;
    return bytes;
}

void sr_tag_text(const sr_directory *directory, int tag, char *text, size_t size)
{
    size_t length;
    uint8_t *bytes = sr_tag_bytes(directory, tag, &length);
    if (bytes)
        sr_copy_text(text, size, (const char *)bytes, length);
    free(bytes);
}

void sr_copy_text(char *text, size_t size, const char *from, size_t length)
{
    length = strnlen(from, length);
    for (; length > 0 && *from == ' '; length--)
        from++;
    if (length >= size)
        for (length = size - 1; length > 0 && (from[length] & 0xc0) == 0x80;)
            length--;
    while (length > 0 && from[length - 1] == ' ')
        length--;
    if (length == 0)
        return;
    memcpy(text, from, length);
    text[length] = '\0';
}

double sr_take_decimal(const char **text)
{
    const double sign = **text == '-' ? -1 : 1;
    *text += **text == '-' || **text == '+';
    double value = isdigit((unsigned char)**text) ? 0 : NAN, divisor = 1;
    for (bool is_fraction = false;
         isdigit((unsigned char)**text) || (**text == '.' && !is_fraction); ++*text) {
        if (**text == '.') {
            is_fraction = true;
        } else {
            value = 10 * value + (**text - '0');
            divisor *= is_fraction ? 10 : 1;
        }
    }
    return sign * value / divisor;
}

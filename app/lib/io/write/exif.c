#include "io/write/exif.h"

#include <math.h>
#include <tiffio.h>

enum { HEADER_BYTES = 8, ENTRY_BYTES = 12, INLINE_BYTES = 4 };

/* Big-endian; returns the place after the value. */
static uint8_t *put(uint8_t *at, uint32_t value, int bytes)
{
    for (int i = 0; i < bytes; i++)
        at[i] = (uint8_t)(value >> 8 * (bytes - 1 - i));
    return at + bytes;
}

/* The simplest fraction within a float's precision, by continued fractions: 1/250 and 28/10 come
 * back as a camera meant them. */
static uint8_t *put_rational(uint8_t *at, double number)
{
    const double value = fabs(number);
    double top = 1, bottom = 0, last_top = 0, last_bottom = 1;
    for (double rest = fmin(value, UINT32_MAX); fabs(top - value * bottom) > 1e-7 * top;) {
        const double whole = floor(rest);
        const double next_top = whole * top + last_top, next_bottom = whole * bottom + last_bottom;
        if (!(next_top <= UINT32_MAX && next_bottom <= UINT32_MAX))
            break;
        last_top = top;
        last_bottom = bottom;
        top = next_top;
        bottom = next_bottom;
        rest = 1 / (rest - whole);
    }
    return put(put(at, (uint32_t)(int64_t)copysign(top, number), 4), (uint32_t)bottom, 4);
}

static void put_values(uint8_t *at, const sr_tag *tag)
{
    const int width = TIFFDataWidth(tag->type);
    for (uint32_t i = 0; i < tag->count; i++)
        if (tag->type == TIFF_RATIONAL || tag->type == TIFF_SRATIONAL)
            at = put_rational(at, tag->numbers[i]);
        else
            at = put(at, width == 1 ? sr_bytes_of_tag(tag)[i] : (uint32_t)tag->numbers[i], width);
}

/* Returns the directory's offset. */
static uint32_t append_directory(sr_exif_block *block, const sr_tags *list)
{
    const uint32_t offset = block->size;
    uint8_t *entry = put(block->bytes + offset, (uint32_t)list->count, 2);
    block->size += 2 + (uint32_t)list->count * ENTRY_BYTES + 4;
    for (int i = 0; i < list->count; i++, entry += ENTRY_BYTES) {
        const sr_tag *tag = &list->tags[i];
        const uint32_t bytes = tag->count * (uint32_t)TIFFDataWidth(tag->type);
        uint8_t *field = put(put(put(entry, tag->id, 2), tag->type, 2), tag->count, 4);
        if (bytes > INLINE_BYTES) {
            put(field, block->size, 4);
            field = block->bytes + block->size;
            block->size += bytes + bytes % 2;
        }
        put_values(field, tag);
    }
    return offset;
}

/* Some readers expect the main directory straight after the header, so it is laid out twice: first
 * to take its room, then with the links filled in. */
void sr_encode_exif(const sr_metadata *metadata, sr_exif_block *block)
{
    const struct {
        uint16_t id;
        const sr_tags *list;
    } links[] = {{TIFFTAG_EXIFIFD, &metadata->exif}, {TIFFTAG_GPSIFD, &metadata->gps}};
    sr_tags linked = metadata->main;
    for (int i = 0; i < 2; i++)
        if (links[i].list->count > 0)
            sr_put_number(&linked, links[i].id, TIFF_LONG, 0);
    *block =
        (sr_exif_block){HEADER_BYTES, {'M', 'M', 0, TIFF_VERSION_CLASSIC, 0, 0, 0, HEADER_BYTES}};
    append_directory(block, &linked);

    linked = metadata->main;
    for (int i = 0; i < 2; i++)
        if (links[i].list->count > 0)
            sr_put_number(&linked, links[i].id, TIFF_LONG, append_directory(block, links[i].list));
    const uint32_t size = block->size;
    block->size = HEADER_BYTES;
    append_directory(block, &linked);
    block->size = size;
}

#include "io/read/heif_items.h"

#include <stdlib.h>

enum { LARGEST_META = 2 << 20, MOST_DATA = 1 << 30, MOST_EXTENTS = 256 };

/* Most boxes begin with a version and three bytes of flags. */
static int take_version(sr_cursor *from)
{
    return (int)(sr_take_u32(from) >> 24);
}

static uint32_t take_id(sr_cursor *from, bool is_wide)
{
    return (uint32_t)sr_take_unsigned(from, is_wide ? 4 : 2);
}

superres_status sr_heif_open(sr_heif *heif, const sr_file *file, superres_error *error)
{
    *heif = (sr_heif){.file = file};
    sr_box_place box = {0};
    while (strcmp(box.type, "meta") != 0)
        if (!sr_next_box_in_file(file, &box) || box.is_cut)
            return sr_fail(error, SUPERRES_ERROR_INPUT,
                           "the file is cut short, or holds no still picture");
    if (box.end - box.content > LARGEST_META)
        return sr_damaged(error, "its list of items is past the limit of %d bytes", LARGEST_META);
    const size_t size = (size_t)(box.end - box.content);
    heif->bytes = malloc(size + 1);
    if (!heif->bytes)
        return sr_no_memory(error);
    SR_TRY(sr_file_read(file, box.content, heif->bytes, size, error));
    heif->meta = (sr_cursor){.at = heif->bytes, .left = size};
    take_version(&heif->meta);
    sr_cursor primary = sr_find_box(heif->meta, "pitm");
    heif->primary = take_id(&primary, take_version(&primary) > 0);
    return primary.overrun ? sr_damaged(error, "it names no main picture") : SUPERRES_OK;
}

void sr_heif_close(sr_heif *heif)
{
    free(heif->bytes);
}

void sr_heif_type(const sr_heif *heif, uint32_t item, char type[5])
{
    sr_cursor entries = sr_find_box(heif->meta, "iinf");
    take_id(&entries, take_version(&entries) > 0); /* their count */
    memset(type, 0, 5);
    for (sr_box entry; !type[0] && sr_next_box(&entries, &entry);) {
        const uint32_t id = take_id(&entry.content, take_version(&entry.content) > 2);
        sr_take_u16(&entry.content);
        for (int i = 0; i < 4 && id == item; i++)
            type[i] = (char)sr_take_u8(&entry.content);
    }
}

int sr_heif_links(const sr_heif *heif, const char *way, uint32_t item, bool backward,
                  uint32_t *items, int most)
{
    sr_cursor links = sr_find_box(heif->meta, "iref");
    const bool is_wide = take_version(&links) > 0;
    int count = 0;
    for (sr_box link; sr_next_box(&links, &link);) {
        const uint32_t from = take_id(&link.content, is_wide);
        sr_take_u16(&link.content); /* the count of what follows */
        while (strcmp(link.type, way) == 0 && link.content.left > 0) {
            const uint32_t to = take_id(&link.content, is_wide);
            if ((backward ? to : from) == item && count++ < most)
                items[count - 1] = backward ? from : to;
        }
    }
    return count;
}

/* They are numbered from 1. */
static bool find_property(sr_cursor all, int number, sr_box *property)
{
    while (number > 0 && sr_next_box(&all, property))
        if (--number == 0)
            return true;
    return false;
}

int sr_heif_properties(const sr_heif *heif, uint32_t item, sr_box properties[SR_MAX_PROPERTIES])
{
    sr_cursor boxes = sr_find_box(heif->meta, "iprp");
    const sr_cursor all = sr_find_box(boxes, "ipco");
    int count = 0;
    for (sr_box map; sr_next_box(&boxes, &map);) {
        const uint32_t version_and_flags = sr_take_u32(&map.content);
        const size_t bytes = version_and_flags & 1 ? 2 : 1;
        sr_take_u32(&map.content); /* the count of items */
        while (strcmp(map.type, "ipma") == 0 && map.content.left > 0) {
            const uint32_t id = take_id(&map.content, version_and_flags >> 24 > 0);
            sr_cursor numbers = sr_take(&map.content, bytes * (size_t)sr_take_u8(&map.content));
            if (id != item)
                continue;
            while (numbers.left > 0 && count < SR_MAX_PROPERTIES) {
                const int flagged = (int)sr_take_unsigned(&numbers, bytes); /* as essential */
                count +=
                    find_property(all, flagged & (bytes == 2 ? 0x7fff : 0x7f), &properties[count]);
            }
            return count;
        }
    }
    return 0;
}

static superres_status make_room(sr_bytes *to, uint64_t size, superres_error *error)
{
    if (size > MOST_DATA - to->size)
        return sr_damaged(error, "its data is past the limit of %d bytes", MOST_DATA);
    if (to->size + size < to->capacity)
        return SUPERRES_OK;
    const size_t capacity = to->size + to->size / 2 + (size_t)size + 1;
    uint8_t *grown = realloc(to->bytes, capacity);
    if (!grown)
        return sr_no_memory(error);
    *to = (sr_bytes){grown, to->size, capacity};
    return SUPERRES_OK;
}

superres_status sr_bytes_append(sr_bytes *to, const void *from, size_t size, superres_error *error)
{
    SR_TRY(make_room(to, size, error));
    if (size > 0)
        memcpy(to->bytes + to->size, from, size);
    to->size += size;
    return SUPERRES_OK;
}

/* A size of 0 means all that follows. */
static superres_status read_extent(const sr_heif *heif, bool is_in_meta, uint64_t offset,
                                   uint64_t size, sr_bytes *to, superres_error *error)
{
    if (is_in_meta) {
        sr_cursor data = sr_find_box(heif->meta, "idat");
        sr_take(&data, offset);
        const sr_cursor part = sr_take(&data, size ? size : data.left);
        if (data.overrun)
            return sr_damaged(error, "an item lies outside its box");
        return to ? sr_bytes_append(to, part.at, part.left, error) : SUPERRES_OK;
    }
    size = size ? size : heif->file->identity.size - offset;
    if (!sr_file_holds(heif->file, offset, size))
        return sr_fail(error, SUPERRES_ERROR_INPUT, "the file is cut short; copy it again");
    if (!to)
        return SUPERRES_OK;
    SR_TRY(make_room(to, size, error));
    to->size += (size_t)size;
    return sr_file_read(heif->file, offset, to->bytes + to->size - size, (size_t)size, error);
}

superres_status sr_heif_read(const sr_heif *heif, uint32_t item, sr_bytes *to,
                             superres_error *error)
{
    enum { IN_FILE, IN_META };
    sr_cursor places = sr_find_box(heif->meta, "iloc");
    const int version = take_version(&places);
    const size_t widths = (size_t)sr_take_u16(&places);
    const size_t offset_bytes = widths >> 12, size_bytes = widths >> 8 & 15;
    const size_t base_bytes = widths >> 4 & 15, index_bytes = version > 0 ? widths & 15 : 0;
    take_id(&places, version > 1); /* their count */
    while (places.left > 0) {
        const uint32_t id = take_id(&places, version > 1);
        const int method = version > 0 ? sr_take_u16(&places) & 15 : IN_FILE;
        const bool is_elsewhere = sr_take_u16(&places) != 0;
        const uint64_t base = sr_take_unsigned(&places, base_bytes);
        const size_t count = (size_t)sr_take_u16(&places);
        sr_cursor extents = sr_take(&places, count * (index_bytes + offset_bytes + size_bytes));
        if (id != item || extents.overrun)
            continue;
        if (is_elsewhere || method > IN_META || count > MOST_EXTENTS)
            return sr_unsupported(error, "its data lies in other files or items, or is scattered");
        for (size_t i = 0; i < count; i++) {
            sr_take(&extents, index_bytes);
            const uint64_t offset = base + sr_take_unsigned(&extents, offset_bytes);
            SR_TRY(read_extent(heif, method == IN_META, offset,
                               sr_take_unsigned(&extents, size_bytes), to, error));
        }
        return SUPERRES_OK;
    }
    return sr_damaged(error, "item %u has no data", item);
}

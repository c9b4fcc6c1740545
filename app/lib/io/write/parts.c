#include "io/write/parts.h"

#include <string.h>

#include "io/read/cursor.h"

static bool has_text(const sr_file *file, uint64_t offset, const char *text)
{
    char bytes[32];
    const size_t length = strlen(text);
    return sr_file_read(file, offset, bytes, length, NULL) == SUPERRES_OK &&
           memcmp(bytes, text, length) == 0;
}

bool sr_is_png(const sr_file *file)
{
    return has_text(file, 0, "\x89PNG");
}

bool sr_is_jpeg(const sr_file *file)
{
    return has_text(file, 0, "\xff\xd8\xff");
}

bool sr_next_png_chunk(const sr_file *file, sr_part *part)
{
    enum { SIGNATURE_BYTES = 8, CHECKSUM_BYTES = 4 };
    const uint64_t at = part->data ? part->data + part->size + CHECKSUM_BYTES : SIGNATURE_BYTES;
    uint8_t head[8];
    if (sr_file_read(file, at, head, sizeof head, NULL) != SUPERRES_OK)
        return false;
    *part = (sr_part){.data = at + sizeof head,
                      .size = sr_take_unsigned(&(sr_cursor){.at = head, .left = 4}, 4)};
    memcpy(part->name, head + 4, 4);
    return part->name[0] != '\0';
}

bool sr_next_jpeg_segment(const sr_file *file, sr_part *part)
{
    const uint64_t at = part->data ? part->data + part->size : 2;
    uint8_t head[4];
    if (sr_part_is(part, SR_JPEG_SCAN) ||
        sr_file_read(file, at, head, sizeof head, NULL) != SUPERRES_OK)
        return false;
    const uint64_t length = (uint64_t)head[2] << 8 | head[3]; /* counts its own two bytes */
    *part = (sr_part){.data = at + sizeof head, .size = length - 2};
    memcpy(part->name, head, 2);
    return head[0] == 0xff && length >= 2;
}

bool sr_part_is(const sr_part *part, const char *name)
{
    return strcmp(part->name, name) == 0;
}

bool sr_is_exif_segment(const sr_file *file, const sr_part *part)
{
    return sr_part_is(part, SR_JPEG_EXIF) && has_text(file, part->data, "Exif");
}

bool sr_is_software_chunk(const sr_file *file, const sr_part *part)
{
    return sr_part_is(part, "tEXt") && part->size > sizeof "Software" &&
           has_text(file, part->data, "Software");
}

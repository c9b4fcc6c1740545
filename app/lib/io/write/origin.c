#include "io/write/origin.h"

#include <libraw/libraw.h>
#include <stdio.h>
#include <string.h>

#include "io/write/dng.h"

typedef struct {
    FILE *stream;
    bool is_big_endian, is_damaged;
} reader;

/* What the first directory of a TIFF structure tells. */
typedef struct {
    bool has_our_software, has_merge_mark, has_editor_data, is_raw;
} directory;

static bool read_bytes(reader *r, uint64_t offset, void *bytes, size_t count)
{
    return offset <= INT64_MAX && fseeko(r->stream, (off_t)offset, SEEK_SET) == 0 &&
           fread(bytes, 1, count, r->stream) == count;
}

static uint64_t read_number(reader *r, uint64_t offset, int width)
{
    uint8_t bytes[8] = {0};
    r->is_damaged |= !read_bytes(r, offset, bytes, (size_t)width);
    uint64_t number = 0;
    for (int i = 0; i < width; i++)
        number = number << 8 | bytes[r->is_big_endian ? i : width - 1 - i];
    return number;
}

static bool has_text(reader *r, uint64_t offset, const char *text)
{
    char bytes[32];
    const size_t length = strlen(text);
    return read_bytes(r, offset, bytes, length) && memcmp(bytes, text, length) == 0;
}

static bool has_our_software(reader *r, uint64_t offset)
{
    return has_text(r, offset, SR_SOFTWARE_NAME " ");
}

/* Of the structure that begins at `base`. */
static directory read_directory(FILE *stream, uint64_t base)
{
    reader r = {.stream = stream};
    r.is_big_endian = has_text(&r, base, "MM");
    const bool is_big = read_number(&r, base + 2, 2) == TIFF_VERSION_BIG;
    const int word = is_big ? 8 : 4, count_width = is_big ? 8 : 2;
    uint64_t entry = base + read_number(&r, base + (uint64_t)word, word);
    const uint16_t count = (uint16_t)read_number(&r, entry, count_width);
    entry += (uint64_t)count_width;

    directory found = {0};
    for (int i = 0; i < count && !r.is_damaged; i++, entry += 4 + 2 * (uint64_t)word) {
        const uint64_t id = read_number(&r, entry, 2), field = entry + 4 + (uint64_t)word;
        const uint64_t values = base + read_number(&r, field, word);
        found.has_our_software |= id == TIFFTAG_SOFTWARE && has_our_software(&r, values);
        found.has_merge_mark |= id == TIFFTAG_DNGPRIVATEDATA && has_text(&r, values, SR_MERGE_MARK);
        found.has_editor_data |=
            id == TIFFTAG_XMLPACKET || id == TIFFTAG_PHOTOSHOP || id == TIFFTAG_RICHTIFFIPTC;
        found.is_raw |= id == TIFFTAG_DNGVERSION ||
                        (id == TIFFTAG_PHOTOMETRIC && read_number(&r, field, 2) == PHOTOMETRIC_CFA);
    }
    return found;
}

static bool is_untouched(directory found)
{
    return found.has_our_software && !found.has_editor_data;
}

static bool is_vendor_raw(const char *path)
{
    libraw_data_t *raw = libraw_init(0);
    /* Without an answer, the file is kept. */
    const bool is_raw = !raw || libraw_open_file(raw, path) == LIBRAW_SUCCESS;
    libraw_close(raw);
    return is_raw;
}

/* For TIFF, DNG, the vendors' raw formats, and whatever is no picture at all. */
static sr_origin container_origin(reader *r, const char *path)
{
    directory found = {0};
    if (has_text(r, 0, "II") || has_text(r, 0, "MM"))
        found = read_directory(r->stream, 0);
    if (found.is_raw && !found.has_merge_mark)
        return is_untouched(found) ? SR_ORIGIN_FRAME : SR_ORIGIN_CAMERA_RAW;
    if (is_untouched(found))
        return SR_ORIGIN_MERGE;
    return !found.has_merge_mark && is_vendor_raw(path) ? SR_ORIGIN_CAMERA_RAW : SR_ORIGIN_OTHER;
}

/* Many editors keep a PNG's Software text, but they add chunks of their own. */
static bool is_our_png(reader *r)
{
    bool is_signed = false;
    for (uint64_t at = 8; !r->is_damaged; at += 12 + read_number(r, at, 4)) {
        const uint64_t name = at + 4, data = at + 8;
        if (has_text(r, name, "IEND"))
            return is_signed;
        if (has_text(r, name, "tEXtSoftware") && has_our_software(r, data + sizeof "Software"))
            is_signed = true;
        else if (!has_text(r, name, "IDAT") && !has_text(r, name, "IHDR") &&
                 !has_text(r, name, "iCCP") &&
                 !(has_text(r, name, "eXIf") && is_untouched(read_directory(r->stream, data))))
            break;
    }
    return false;
}

/* Ours have EXIF, a profile, and no other segment of metadata. */
static bool is_our_jpeg(reader *r)
{
    enum { START_OF_SCAN = 0xffda, FIRST_METADATA = 0xffe0, EXIF = 0xffe1, PROFILE = 0xffe2 };
    bool is_signed = false;
    for (uint64_t at = 2; !r->is_damaged; at += 2 + read_number(r, at + 2, 2)) {
        const uint64_t marker = read_number(r, at, 2), data = at + 4;
        if (marker == START_OF_SCAN)
            return is_signed;
        if (marker == EXIF && has_text(r, data, "Exif"))
            is_signed = is_untouched(read_directory(r->stream, data + sizeof "Exif\0"));
        else if (marker < 0xff00 || (marker >= FIRST_METADATA && marker != PROFILE))
            break;
    }
    return false;
}

sr_origin sr_origin_of(const char *path)
{
    reader r = {.stream = fopen(path, "rbe"), .is_big_endian = true};
    if (!r.stream)
        return SR_ORIGIN_UNREADABLE;
    sr_origin origin;
    if (has_text(&r, 0, "\x89PNG"))
        origin = is_our_png(&r) ? SR_ORIGIN_MERGE : SR_ORIGIN_OTHER;
    else if (has_text(&r, 0, "\xff\xd8\xff"))
        origin = is_our_jpeg(&r) ? SR_ORIGIN_MERGE : SR_ORIGIN_OTHER;
    else
        origin = container_origin(&r, path);
    fclose(r.stream);
    return origin;
}

#include "io/write/origin.h"

#include <libraw/libraw.h>
#include <stdlib.h>

#include "io/read/directory.h"
#include "io/write/dng.h"

/* What the first directory of a TIFF structure tells. */
typedef struct {
    bool is_untouched; /* names us as its software, and holds nothing that editors add */
    bool has_merge_mark, is_raw;
} evidence;

static bool has_text(const sr_file *file, uint64_t offset, const char *text)
{
    char bytes[32];
    const size_t length = strlen(text);
    return sr_file_read(file, offset, bytes, length, NULL) == SUPERRES_OK &&
           memcmp(bytes, text, length) == 0;
}

/* 0 past the end of the file. */
static uint64_t big_endian_at(const sr_file *file, uint64_t offset, size_t width)
{
    uint8_t bytes[4];
    const bool is_read = sr_file_read(file, offset, bytes, width, NULL) == SUPERRES_OK;
    return sr_take_unsigned(&(sr_cursor){.at = bytes, .left = is_read ? width : 0}, width);
}

static bool tag_begins(const sr_directory *directory, int tag, const char *text)
{
    size_t size = 0;
    uint8_t *bytes = sr_tag_bytes(directory, tag, &size);
    const bool begins = bytes && size >= strlen(text) && memcmp(bytes, text, strlen(text)) == 0;
    free(bytes);
    return begins;
}

static evidence examine_tiff(const sr_file *file, uint64_t start)
{
    evidence found = {0};
    if (start > file->identity.size)
        return found;
    sr_tiff tiff;
    if (sr_tiff_open(&tiff, file, start, file->identity.size - start, NULL) == SUPERRES_OK) {
        const sr_directory *first = &tiff.directories[0];
        found.is_untouched = tag_begins(first, TIFFTAG_SOFTWARE, SR_SOFTWARE_NAME " ") &&
                             !sr_tag_count(first, TIFFTAG_XMLPACKET) &&
                             !sr_tag_count(first, TIFFTAG_PHOTOSHOP) &&
                             !sr_tag_count(first, TIFFTAG_RICHTIFFIPTC);
        found.has_merge_mark = tag_begins(first, TIFFTAG_DNGPRIVATEDATA, SR_MERGE_MARK);
        found.is_raw = sr_tag_count(first, TIFFTAG_DNGVERSION) > 0 ||
                       sr_tag_int(first, TIFFTAG_PHOTOMETRIC, 0) == PHOTOMETRIC_CFA;
    }
    sr_tiff_close(&tiff);
    return found;
}

/* True too if LibRaw cannot be asked, so that the file is kept. */
static bool is_vendor_raw(const sr_file *file)
{
    libraw_data_t *raw = libraw_init(0);
    const bool is_raw = !raw || libraw_open_file(raw, file->path) == LIBRAW_SUCCESS;
    libraw_close(raw);
    return is_raw;
}

/* For TIFF, DNG, the vendors' raw formats, and whatever is no picture at all. */
static sr_origin container_origin(const sr_file *file)
{
    const evidence found = examine_tiff(file, 0);
    if (found.is_raw && !found.has_merge_mark)
        return found.is_untouched ? SR_ORIGIN_FRAME : SR_ORIGIN_CAMERA_RAW;
    if (found.is_untouched)
        return SR_ORIGIN_MERGE;
    return !found.has_merge_mark && is_vendor_raw(file) ? SR_ORIGIN_CAMERA_RAW : SR_ORIGIN_OTHER;
}

/* Many editors keep a PNG's Software text, but they add chunks of their own. */
static bool is_our_png(const sr_file *file)
{
    bool is_signed = false;
    for (uint64_t at = 8;; at += 12 + big_endian_at(file, at, 4)) {
        const uint64_t name = at + 4, data = at + 8;
        if (has_text(file, name, "IDAT") || has_text(file, name, "IHDR") ||
            has_text(file, name, "iCCP"))
            continue;
        if (has_text(file, name, "tEXtSoftware") &&
            has_text(file, data + sizeof "Software", SR_SOFTWARE_NAME " "))
            is_signed = true;
        else if (!has_text(file, name, "eXIf") || !examine_tiff(file, data).is_untouched)
            return is_signed && has_text(file, name, "IEND");
    }
}

/* Ours have EXIF, a profile, and no other segment of metadata. */
static bool is_our_jpeg(const sr_file *file)
{
    enum { FIRST_TABLE = 0xffc0, SCAN = 0xffda, FIRST_METADATA = 0xffe0, EXIF, PROFILE };
    bool is_signed = false;
    for (uint64_t at = 2;; at += 2 + big_endian_at(file, at + 2, 2)) {
        const uint64_t marker = big_endian_at(file, at, 2), data = at + 4;
        if (marker == SCAN)
            return is_signed;
        if (marker == EXIF && has_text(file, data, "Exif"))
            is_signed = examine_tiff(file, data + sizeof "Exif\0").is_untouched;
        else if (marker < FIRST_TABLE || (marker >= FIRST_METADATA && marker != PROFILE))
            return false;
    }
}

sr_origin sr_origin_of(const char *path)
{
    sr_file file;
    if (sr_file_open(path, &file, NULL) != SUPERRES_OK)
        return SR_ORIGIN_UNREADABLE;
    sr_origin origin;
    if (has_text(&file, 0, "\x89PNG"))
        origin = is_our_png(&file) ? SR_ORIGIN_MERGE : SR_ORIGIN_OTHER;
    else if (has_text(&file, 0, "\xff\xd8\xff"))
        origin = is_our_jpeg(&file) ? SR_ORIGIN_MERGE : SR_ORIGIN_OTHER;
    else
        origin = container_origin(&file);
    sr_file_close(&file);
    return origin;
}

#include "io/write/unsealed.h"

#include <tiff.h>

#include "io/read/directory.h"
#include "io/write/parts.h"

/* All that version 0.1.0 put in an EXIF block. Each list ends with -1. */
static const int main_tags[] = {TIFFTAG_MAKE,        TIFFTAG_MODEL,
                                TIFFTAG_ORIENTATION, TIFFTAG_XRESOLUTION,
                                TIFFTAG_YRESOLUTION, TIFFTAG_RESOLUTIONUNIT,
                                TIFFTAG_SOFTWARE,    TIFFTAG_DATETIME,
                                TIFFTAG_ARTIST,      TIFFTAG_YCBCRPOSITIONING,
                                TIFFTAG_COPYRIGHT,   TIFFTAG_EXIFIFD,
                                TIFFTAG_GPSIFD,      -1};
static const int exif_tags[] = {EXIFTAG_EXPOSURETIME,       EXIFTAG_FNUMBER,
                                EXIFTAG_ISOSPEEDRATINGS,    EXIFTAG_SENSITIVITYTYPE,
                                EXIFTAG_EXIFVERSION,        EXIFTAG_RECOMMENDEDEXPOSUREINDEX,
                                EXIFTAG_DATETIMEORIGINAL,   EXIFTAG_DATETIMEDIGITIZED,
                                EXIFTAG_OFFSETTIMEORIGINAL, EXIFTAG_COMPONENTSCONFIGURATION,
                                EXIFTAG_FOCALLENGTH,        EXIFTAG_SUBSECTIMEORIGINAL,
                                EXIFTAG_FLASHPIXVERSION,    EXIFTAG_COLORSPACE,
                                EXIFTAG_PIXELXDIMENSION,    EXIFTAG_PIXELYDIMENSION,
                                EXIFTAG_LENSMODEL,          -1};
static const int gps_tags[] = {
    GPSTAG_VERSIONID, GPSTAG_LATITUDEREF, GPSTAG_LATITUDE, GPSTAG_LONGITUDEREF,
    GPSTAG_LONGITUDE, GPSTAG_ALTITUDEREF, GPSTAG_ALTITUDE, -1};

static bool holds_only(const sr_directory *directory, const int *tags)
{
    int known = 0;
    for (; *tags >= 0; tags++)
        known += sr_tag_count(directory, *tags) > 0;
    return !directory || known == directory->count;
}

static bool is_our_exif(const sr_directory *first)
{
    enum { POSITION_TAGS = 5 };
    const sr_directory *gps = sr_tag_directory(first, TIFFTAG_GPSIFD);
    return !first->next && holds_only(first, main_tags) &&
           holds_only(sr_tag_directory(first, TIFFTAG_EXIFIFD), exif_tags) &&
           holds_only(gps, gps_tags) && (!gps || gps->count >= POSITION_TAGS);
}

/* Programs that write tags move the directory before the pixels. */
static bool is_our_tiff(const sr_directory *first)
{
    return (double)first->offset > sr_tag_number(first, TIFFTAG_STRIPOFFSETS, 0) &&
           !sr_tag_count(first, TIFFTAG_XMLPACKET) && !sr_tag_count(first, TIFFTAG_PHOTOSHOP) &&
           !sr_tag_count(first, TIFFTAG_RICHTIFFIPTC);
}

static bool judge_tags(const sr_file *file, uint64_t start, bool (*is_ours)(const sr_directory *))
{
    sr_tiff tiff;
    const uint64_t size = start < file->identity.size ? file->identity.size - start : 0;
    const bool ours =
        sr_tiff_open(&tiff, file, start, size, NULL) == SUPERRES_OK && is_ours(tiff.directories);
    sr_tiff_close(&tiff);
    return ours;
}

static bool is_our_png(const sr_file *file)
{
    sr_part part = {0};
    while (sr_next_png_chunk(file, &part) &&
           (sr_part_is(&part, "IHDR") || sr_part_is(&part, "iCCP") || sr_part_is(&part, "IDAT") ||
            sr_is_software_chunk(file, &part) ||
            (sr_part_is(&part, "eXIf") && judge_tags(file, part.data, is_our_exif))))
        continue;
    return sr_part_is(&part, "IEND");
}

/* Ours have EXIF, a profile, and no other segment of metadata. */
static bool is_our_jpeg(const sr_file *file)
{
    enum { FIRST_METADATA = 0xe0, PROFILE = 0xe2 };
    sr_part part = {0};
    while (sr_next_jpeg_segment(file, &part)) {
        const uint8_t marker = (uint8_t)part.name[1];
        if (sr_is_exif_segment(file, &part)
                ? !judge_tags(file, part.data + SR_EXIF_SIGNATURE_BYTES, is_our_exif)
                : marker >= FIRST_METADATA && marker != PROFILE)
            return false;
    }
    return sr_part_is(&part, SR_JPEG_SCAN);
}

bool sr_looks_untouched(const sr_file *file)
{
    if (sr_is_png(file))
        return is_our_png(file);
    return sr_is_jpeg(file) ? is_our_jpeg(file) : judge_tags(file, 0, is_our_tiff);
}

#include "io/write/metadata.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { EXIF_SRGB = 1, EXIF_UNCALIBRATED = 0xffff, PIXELS_PER_INCH = 300 };

/* In `shape`, a 0 stands for any digit. */
static bool has_shape(const char *text, const char *shape)
{
    for (; *shape; text++, shape++)
        if (*shape == '0' ? *text < '0' || *text > '9' : *text != *shape)
            return false;
    return *text == '\0';
}

static void describe_time(const sr_capture_tags *capture, sr_metadata *metadata)
{
    /* A camera whose clock was never set writes blanks or zeros. */
    if (!has_shape(capture->date_time, "0000:00:00 00:00:00") || capture->date_time[0] == '0')
        return;
    sr_put_text(&metadata->main, TIFFTAG_DATETIME, capture->date_time);
    sr_put_text(&metadata->exif, EXIFTAG_DATETIMEORIGINAL, capture->date_time);
    sr_put_text(&metadata->exif, EXIFTAG_DATETIMEDIGITIZED, capture->date_time);
    sr_put_text(&metadata->exif, EXIFTAG_SUBSECTIMEORIGINAL, capture->subsecond);
    if (has_shape(capture->time_zone, "+00:00") || has_shape(capture->time_zone, "-00:00"))
        sr_put_text(&metadata->exif, EXIFTAG_OFFSETTIMEORIGINAL, capture->time_zone);
}

static void add_if_known(sr_tags *list, uint16_t id, float value)
{
    if (value > 0 && isfinite(value))
        sr_put_number(list, id, TIFF_RATIONAL, value);
}

static void describe_exposure(const sr_frame *frame, sr_tags *exif)
{
    add_if_known(exif, EXIFTAG_EXPOSURETIME, frame->info.exposure_time);
    add_if_known(exif, EXIFTAG_FNUMBER, frame->info.f_number);
    add_if_known(exif, EXIFTAG_FOCALLENGTH, frame->capture.focal_length);
    const sr_capture_tags *capture = &frame->capture;
    add_if_known(exif, EXIFTAG_SUBJECTDISTANCE, capture->subject_distance);
    if (capture->focal_length_35 >= 1 && capture->focal_length_35 <= UINT16_MAX)
        sr_put_number(exif, EXIFTAG_FOCALLENGTHIN35MMFILM, TIFF_SHORT,
                      roundf(capture->focal_length_35));
    if (capture->has_exposure_bias && fabsf(capture->exposure_bias) < 100)
        sr_put_number(exif, EXIFTAG_EXPOSUREBIASVALUE, TIFF_SRATIONAL, capture->exposure_bias);
    const double iso = roundf(frame->info.iso);
    if (iso >= 1)
        sr_put_number(exif, EXIFTAG_ISOSPEEDRATINGS, TIFF_SHORT, fmin(iso, UINT16_MAX));
    if (iso > UINT16_MAX && iso <= UINT32_MAX) {
        enum { BY_RECOMMENDED_EXPOSURE_INDEX = 2 };
        sr_put_number(exif, EXIFTAG_SENSITIVITYTYPE, TIFF_SHORT, BY_RECOMMENDED_EXPOSURE_INDEX);
        sr_put_number(exif, EXIFTAG_RECOMMENDEDEXPOSUREINDEX, TIFF_LONG, iso);
    }
}

/* "20" or "18-55", with a point whatever the host program's locale. */
static void spell_range(const float ends[2], char *text, size_t size)
{
    const int count = ends[1] > ends[0] ? 2 : 1;
    for (int i = 0, used = 0; i < count; i++) {
        const int tenths = (int)lroundf(10 * ends[i]);
        used += snprintf(text + used, size - (size_t)used, "%s%d", i ? "-" : "", tenths / 10);
        if (tenths % 10)
            used += snprintf(text + used, size - (size_t)used, ".%d", tenths % 10);
    }
}

/* Nikon's cameras name a lens only by its range, as in "18-55mm f/3.5-5.6". */
static void describe_lens(const sr_capture_tags *capture, sr_tags *exif)
{
    const float *range = capture->lens_range;
    char lengths[32], apertures[32] = "", name[80] = "";
    if (range[0] > 0) {
        sr_put_floats(exif, EXIFTAG_LENSSPECIFICATION, TIFF_RATIONAL, range, 4);
        spell_range(range, lengths, sizeof lengths);
        if (range[2] > 0)
            spell_range(range + 2, apertures, sizeof apertures);
        snprintf(name, sizeof name, "%smm%s%s", lengths, *apertures ? " f/" : "", apertures);
    }
    sr_put_text(exif, EXIFTAG_LENSMAKE, capture->lens_make);
    sr_put_text(exif, EXIFTAG_LENSMODEL, capture->lens[0] ? capture->lens : name);
}

static void describe_creators(const char *list, sr_tags *main)
{
    char names[SR_TAG_CAPACITY] = "";
    for (size_t length, used = 0; *list; list += length + strspn(list + length, "\n")) {
        length = strcspn(list, "\n");
        if (used + length + (used ? strlen("; ") : 0) < sizeof names)
            used += (size_t)snprintf(names + used, sizeof names - used, "%s%.*s", used ? "; " : "",
                                     (int)length, list);
    }
    sr_put_text(main, TIFFTAG_ARTIST, names);
}

static void add_angle(sr_tags *gps, uint16_t id, double degrees)
{
    const double seconds = round(fabs(degrees) * 3600e4) / 1e4;
    const double parts[] = {floor(seconds / 3600), fmod(floor(seconds / 60), 60),
                            round(fmod(seconds, 60) * 1e4) / 1e4};
    sr_put_numbers(gps, id, TIFF_RATIONAL, parts, 3);
}

static void describe_position(const sr_capture_tags *capture, sr_tags *gps)
{
    if (!capture->has_position ||
        !(fabs(capture->latitude) <= 90 && fabs(capture->longitude) <= 180))
        return;
    sr_put_bytes(gps, GPSTAG_VERSIONID, TIFF_BYTE, (uint8_t[]){2, 3, 0, 0}, 4);
    sr_put_text(gps, GPSTAG_LATITUDEREF, capture->latitude < 0 ? "S" : "N");
    add_angle(gps, GPSTAG_LATITUDE, capture->latitude);
    sr_put_text(gps, GPSTAG_LONGITUDEREF, capture->longitude < 0 ? "W" : "E");
    add_angle(gps, GPSTAG_LONGITUDE, capture->longitude);
    if (capture->has_altitude && isfinite(capture->altitude)) {
        const uint8_t is_below_sea = capture->altitude < 0;
        sr_put_bytes(gps, GPSTAG_ALTITUDEREF, TIFF_BYTE, &is_below_sea, 1);
        sr_put_number(gps, GPSTAG_ALTITUDE, TIFF_RATIONAL, fabs(capture->altitude));
    }
}

void sr_describe_capture(const sr_frame *frame, bool strip, bool is_srgb, sr_metadata *metadata)
{
    const sr_capture_tags *capture = &frame->capture;
    metadata->main.count = metadata->exif.count = metadata->gps.count = 0;
    sr_put_text(&metadata->main, TIFFTAG_SOFTWARE, SR_SOFTWARE);
    if (strip)
        return;
    sr_put_text(&metadata->main, TIFFTAG_MAKE, capture->make);
    sr_put_text(&metadata->main, TIFFTAG_MODEL, capture->model);
    describe_creators(capture->notes.creators, &metadata->main);
    sr_put_text(&metadata->main, TIFFTAG_COPYRIGHT, capture->notes.rights);
    sr_put_bytes(&metadata->exif, EXIFTAG_EXIFVERSION, TIFF_UNDEFINED, "0231", 4);
    sr_put_bytes(&metadata->exif, EXIFTAG_FLASHPIXVERSION, TIFF_UNDEFINED, "0100", 4);
    sr_put_number(&metadata->exif, EXIFTAG_COLORSPACE, TIFF_SHORT,
                  is_srgb ? EXIF_SRGB : EXIF_UNCALIBRATED);
    sr_lend_text(&metadata->main, TIFFTAG_IMAGEDESCRIPTION, TIFF_ASCII, capture->notes.caption);
    describe_lens(capture, &metadata->exif);
    describe_time(capture, metadata);
    describe_exposure(frame, &metadata->exif);
    describe_position(capture, &metadata->gps);
}

void sr_describe_resolution(sr_tags *main)
{
    sr_put_number(main, TIFFTAG_XRESOLUTION, TIFF_RATIONAL, PIXELS_PER_INCH);
    sr_put_number(main, TIFFTAG_YRESOLUTION, TIFF_RATIONAL, PIXELS_PER_INCH);
    sr_put_number(main, TIFFTAG_RESOLUTIONUNIT, TIFF_SHORT, RESUNIT_INCH);
}

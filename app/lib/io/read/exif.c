#include "io/read/exif.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <time.h>

#include "io/read/tags.h"
#include "io/read/xmp.h"

/* Each coordinate's tag follows the one that gives its sign. */
enum { GPS_LATITUDE = 2, GPS_LONGITUDE = 4, GPS_ALTITUDE = 6 };

static double read_degrees(const sr_directory *gps, int tag, char negative)
{
    double parts[3];
    if (!sr_tag_numbers(gps, tag, parts, 3))
        return NAN;
    const double degrees = parts[0] + parts[1] / 60 + (isnan(parts[2]) ? 0 : parts[2] / 3600);
    return sr_tag_int(gps, tag - 1, 0) == negative ? -degrees : degrees;
}

void sr_set_position(sr_capture_tags *capture, double latitude, double longitude, double altitude)
{
    capture->has_position = fabs(latitude) <= 90 && fabs(longitude) <= 180;
    capture->has_altitude = capture->has_position && fabs(altitude) < 1e6;
    capture->latitude = capture->has_position ? latitude : 0;
    capture->longitude = capture->has_position ? longitude : 0;
    capture->altitude = capture->has_altitude ? altitude : 0;
}

static void read_position(const sr_directory *gps, sr_capture_tags *capture)
{
    const double latitude = read_degrees(gps, GPS_LATITUDE, 'S');
    const double altitude = sr_tag_number(gps, GPS_ALTITUDE, NAN);
    if (!isnan(latitude))
        sr_set_position(capture, latitude, read_degrees(gps, GPS_LONGITUDE, 'W'),
                        sr_tag_int(gps, GPS_ALTITUDE - 1, 0) == 1 ? -altitude : altitude);
}

/* An f-number that is not known is 0/0. */
static void read_lens_range(const sr_directory *from, int tag, float range[4])
{
    double numbers[4];
    if (sr_tag_numbers(from, tag, numbers, 4) && numbers[0] > 0)
        for (int i = 0; i < 4; i++)
            range[i] = numbers[i] > 0 && numbers[i] < 1e5 ? (float)numbers[i] : 0;
}

static void read_shot(const sr_directory *from, sr_frame *frame)
{
    enum { LARGEST_SHORT_ISO = 65535 };
    superres_frame_info *info = &frame->info;
    sr_capture_tags *capture = &frame->capture;
    sr_tag_floats(from, SR_TAG_EXPOSURE_TIME, &info->exposure_time, 1);
    sr_tag_floats(from, SR_TAG_F_NUMBER, &info->f_number, 1);
    sr_tag_floats(from, SR_TAG_ISO, &info->iso, 1);
    if (info->iso == 0 || info->iso == LARGEST_SHORT_ISO)
        sr_tag_floats(from, SR_TAG_RECOMMENDED_EXPOSURE_INDEX, &info->iso, 1);
    sr_tag_floats(from, SR_TAG_FOCAL_LENGTH, &capture->focal_length, 1);
    sr_tag_floats(from, SR_TAG_FOCAL_LENGTH_35, &capture->focal_length_35, 1);
    sr_tag_floats(from, SR_TAG_SUBJECT_DISTANCE, &capture->subject_distance, 1);
    capture->has_exposure_bias |=
        sr_tag_floats(from, SR_TAG_EXPOSURE_BIAS, &capture->exposure_bias, 1);
    read_lens_range(from, SR_TAG_LENS_INFO, capture->lens_range);
    read_lens_range(from, SR_TAG_LENS_SPECIFICATION, capture->lens_range);
    sr_tag_text(from, SR_TAG_LENS_MAKE, capture->lens_make, sizeof capture->lens_make);
    sr_tag_text(from, SR_TAG_LENS_MODEL, capture->lens, sizeof capture->lens);
    sr_tag_text(from, SR_TAG_DATE_TIME_ORIGINAL, capture->date_time, sizeof capture->date_time);
    sr_tag_text(from, SR_TAG_SUBSECOND_ORIGINAL, capture->subsecond, sizeof capture->subsecond);
    sr_tag_text(from, SR_TAG_OFFSET_TIME_ORIGINAL, capture->time_zone, sizeof capture->time_zone);
}

void sr_read_own_exposure(const sr_directory *image, sr_frame *frame)
{
    read_shot(image, frame);
    read_shot(sr_tag_directory(image, SR_TAG_EXIF), frame);
}

bool sr_names_superres(const char *software)
{
    return strncmp(software, "superres", strlen("superres")) == 0;
}

/* Cameras embed no profile for Adobe RGB; they mark the file as an option file of DCF 2.0. */
static bool marks_adobe_rgb(const sr_directory *exif)
{
    enum { INTEROPERABILITY_INDEX = 1 };
    char index[8] = "";
    sr_tag_text(sr_tag_directory(exif, SR_TAG_INTEROPERABILITY), INTEROPERABILITY_INDEX, index,
                sizeof index);
    return strcmp(index, "R03") == 0;
}

/* XMP wins over EXIF, whichever is read first. */
static void read_notes(const sr_directory *first, sr_notes *notes)
{
    if (!notes->caption[0])
        sr_tag_text(first, SR_TAG_IMAGE_DESCRIPTION, notes->caption, sizeof notes->caption);
    if (!notes->creators[0])
        sr_tag_text(first, SR_TAG_ARTIST, notes->creators, sizeof notes->creators);
    if (!notes->rights[0])
        sr_tag_text(first, SR_TAG_COPYRIGHT, notes->rights, sizeof notes->rights);
    if (!notes->rating)
        notes->rating = sr_clamped(sr_tag_int(first, SR_TAG_RATING, 0), 0, 5);
    size_t size;
    uint8_t *packet = sr_tag_bytes(first, SR_TAG_XMP, &size);
    sr_read_xmp((const char *)packet, size, notes);
    free(packet);
}

void sr_read_exif(sr_tiff *tiff, sr_header *header)
{
    const sr_directory *first = &tiff->directories[0];
    const sr_directory *exif = sr_tag_directory(first, SR_TAG_EXIF);
    sr_frame *frame = &header->frame;
    sr_capture_tags *capture = &frame->capture;
    char software[16] = "";
    sr_tag_text(first, SR_TAG_SOFTWARE, software, sizeof software);
    header->is_result |= sr_names_superres(software);
    header->is_adobe_rgb = marks_adobe_rgb(exif);
    frame->info.orientation = sr_tag_int(first, SR_TAG_ORIENTATION, frame->info.orientation);
    sr_tag_text(first, SR_TAG_MAKE, capture->make, sizeof capture->make);
    sr_tag_text(first, SR_TAG_MODEL, capture->model, sizeof capture->model);
    sr_tag_text(first, SR_TAG_UNIQUE_CAMERA_MODEL, capture->unique_model,
                sizeof capture->unique_model);
    if (!capture->date_time[0] && capture->make[0])
        sr_tag_text(first, SR_TAG_DATE_TIME, capture->date_time, sizeof capture->date_time);
    /* Android and TIFF/EP keep the exposure in IFD0. */
    read_shot(first, frame);
    read_shot(exif, frame);
    read_notes(first, &capture->notes);
    read_position(sr_tag_directory(first, SR_TAG_GPS), capture);
}

void sr_read_exif_bytes(const uint8_t *bytes, size_t size, sr_header *header)
{
    sr_tiff tiff;
    if (sr_tiff_open_bytes(&tiff, bytes, size))
        sr_read_exif(&tiff, header);
    sr_tiff_close(&tiff);
}

static double seconds_since_1970(sr_capture_tags *capture)
{
    struct tm time = {0};
    if (!strptime(capture->date_time, "%Y:%m:%d %H:%M:%S", &time) &&
        !strptime(capture->date_time, "%Y-%m-%d %H:%M:%S", &time)) {
        capture->date_time[0] = '\0';
        return 0;
    }
    strftime(capture->date_time, sizeof capture->date_time, "%Y:%m:%d %H:%M:%S", &time);
    double seconds = (double)timegm(&time), place = 0.1;
    for (const char *digit = capture->subsecond; isdigit((unsigned char)*digit); digit++) {
        seconds += (*digit - '0') * place;
        place /= 10;
    }
    return seconds;
}

void sr_summarize_capture(sr_frame *frame)
{
    sr_capture_tags *capture = &frame->capture;
    char name[sizeof capture->make + sizeof capture->model];
    const bool model_names_maker =
        strncasecmp(capture->make, capture->model, strcspn(capture->make, " ")) == 0;
    snprintf(name, sizeof name, "%s %s", model_names_maker ? "" : capture->make, capture->model);
    const char *best =
        capture->model[0] || !capture->unique_model[0] ? name : capture->unique_model;
    sr_copy_text(frame->info.camera, sizeof frame->info.camera, best, strlen(best));
    frame->info.capture_time = seconds_since_1970(capture);
}

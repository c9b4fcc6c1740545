#include "io/read/vendor_tags.h"

#include <math.h>
#include <time.h>

#include "color/spaces.h"
#include "io/read/camera_list.h"
#include "io/read/directory.h"
#include "io/read/exif.h"
#include "io/read/tags.h"
#include "io/read/xmp.h"

/* Cameras that LibRaw has no table for may state a matrix into sRGB, from balanced values. */
static bool derive_matrix(const libraw_colordata_t *color, float xyz_to_camera[9])
{
    const sr_mat3 srgb_to_xyz = sr_space_to_xyz(SUPERRES_COLOR_SRGB);
    sr_mat3 camera_to_srgb;
    for (int i = 0; i < 9; i++)
        camera_to_srgb.m[i] = color->rgb_cam[i / 3][i % 3];
    if (camera_to_srgb.m[1] == 0 && camera_to_srgb.m[3] == 0)
        return false;
    sr_mat3_to_floats(sr_mat3_inverse(sr_mat3_product(srgb_to_xyz, camera_to_srgb)), xyz_to_camera);
    const float *day_gains = color->pre_mul[0] > 0 && color->pre_mul[2] > 0 ? color->pre_mul : NULL;
    for (int i = 0; day_gains && i < 9; i++)
        xyz_to_camera[i] *= day_gains[1] / day_gains[i / 3];
    return true;
}

/* Small raws and multiple exposures are stored balanced, so the gains belong in the matrix. Where
 * the file no longer tells them, daylight's stand in. */
static void allow_for_balance(const libraw_colordata_t *color, sr_frame *frame)
{
    const float *shot = color->cam_mul;
    const bool is_told = shot[0] > 0 && shot[2] > 0 && (shot[0] != shot[1] || shot[2] != shot[1]);
    const float *gains = is_told ? shot : color->pre_mul;
    for (int i = 0; i < 9 && gains[1] > 0; i++)
        frame->color.illuminants[0].xyz_to_camera[i] *= gains[i / 3] / gains[1];
    for (int c = 0; c < 3; c++)
        frame->info.neutral[c] = 1;
}

static void read_color(const libraw_data_t *raw, sr_header *header)
{
    const libraw_colordata_t *color = &raw->color;
    sr_frame *frame = &header->frame;
    sr_illuminant_tags *tags = &frame->color.illuminants[0];
    if (raw->idata.colors == 1)
        return;
    frame->color.illuminant_count = 1;
    tags->illuminant = SR_LIGHT_D65;
    for (int i = 0; i < 9; i++)
        tags->xyz_to_camera[i] = color->cam_xyz[i / 3][i % 3];
    const libraw_iparams_t *camera = &raw->idata;
    const char *const *known = libraw_cameraList();
    const bool is_unknown =
        tags->xyz_to_camera[0] == 0
            ? !derive_matrix(color, tags->xyz_to_camera)
            : sr_only_begins_as_known(known, camera->make, camera->model) &&
                  sr_only_begins_as_known(known, camera->normalized_make, camera->normalized_model);
    if (is_unknown)
        sr_add_caveat(header,
                      "LibRaw %s does not know the %s %s, so colours and levels may be "
                      "off; " SR_LIBRAW_REMEDY,
                      libraw_version(), raw->idata.make, raw->idata.model);
    for (int c = 0; c < 3; c++)
        frame->info.neutral[c] = color->cam_mul[c] > 0 ? color->cam_mul[1] / color->cam_mul[c] : 0;
    if (color->as_shot_wb_applied)
        allow_for_balance(color, frame);
}

static double degrees(const float parts[3], bool negative)
{
    return (parts[0] + parts[1] / 60.0 + parts[2] / 3600.0) * (negative ? -1 : 1);
}

#define COPY_TEXT(to, from) sr_copy_text(to, sizeof(to), from, sizeof(from))

/* EXIF wins over the maker's notes. */
static void read_lens(const libraw_lensinfo_t *lens, sr_capture_tags *capture)
{
    const libraw_makernotes_lens_t *noted = &lens->makernotes;
    const float ranges[][4] = {
        {noted->MinFocal, noted->MaxFocal, noted->MaxAp4MinFocal, noted->MaxAp4MaxFocal},
        {lens->MinFocal, lens->MaxFocal, lens->MaxAp4MinFocal, lens->MaxAp4MaxFocal}};
    const float *range = ranges[lens->MinFocal > 0];
    for (int i = 0; i < 4; i++)
        capture->lens_range[i] = range[i] > 0 && range[i] < 1e5F ? range[i] : 0;
    COPY_TEXT(capture->lens, noted->Lens);
    COPY_TEXT(capture->lens, lens->Lens);
    COPY_TEXT(capture->lens_make, lens->LensMake);
    capture->focal_length_35 = lens->FocalLengthIn35mmFormat;
}

static void read_capture(const libraw_data_t *raw, sr_frame *frame)
{
    static const int orientation_of_flip[8] = {1, 2, 4, 3, 5, 8, 6, 7};
    sr_capture_tags *capture = &frame->capture;
    frame->info.orientation = orientation_of_flip[raw->sizes.flip & 7];
    frame->info.exposure_time = raw->other.shutter;
    frame->info.f_number = raw->other.aperture;
    frame->info.iso = raw->other.iso_speed;
    capture->focal_length = raw->other.focal_len;
    COPY_TEXT(capture->make, raw->idata.make);
    COPY_TEXT(capture->model, raw->idata.model);
    read_lens(&raw->lens, capture);
    COPY_TEXT(capture->notes.creators, raw->other.artist);
    sr_read_xmp(raw->idata.xmpdata, raw->idata.xmplen, &capture->notes);
    /* LibRaw took the camera's clock for local time. */
    struct tm time;
    if (raw->other.timestamp > 0 && localtime_r(&raw->other.timestamp, &time))
        strftime(capture->date_time, sizeof capture->date_time, "%Y:%m:%d %H:%M:%S", &time);
    const libraw_gps_info_t *gps = &raw->other.parsed_gps;
    const float altitude = gps->altitude > 0 ? gps->altitude : NAN;
    if (gps->gpsparsed && gps->latref)
        sr_set_position(capture, degrees(gps->latitude, gps->latref == 'S'),
                        degrees(gps->longitude, gps->longref == 'W'),
                        gps->altref == 1 ? -altitude : altitude);
}

void sr_read_vendor_tags(const libraw_data_t *raw, sr_header *header)
{
    read_color(raw, header);
    read_capture(raw, &header->frame);
}

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "base/status.h"
#include "color/transform.h"
#include "io/write/dng.h"
#include "io/write/save.h"
#include "io/write/tiff_file.h"

enum { TAG_NOISE_PROFILE = 51041, LIGHT_SOURCE_D65 = 21 };

static const double YEAR_10000 = 253402300800.0;

static bool has_valid_pattern(const superres_frame_info *info)
{
    const int width = info->pattern_width, height = info->pattern_height;
    if (width == 0 && height == 0)
        return true;
    if (info->channels != 1 || width < 1 || height < 1 || width > SUPERRES_MAX_PATTERN ||
        height > SUPERRES_MAX_PATTERN)
        return false;
    for (int i = 0; i < width * height; i++)
        if (info->pattern[i] > SUPERRES_BLUE)
            return false;
    return true;
}

/* What is wrong with the frame, or NULL. */
static const char *fault_of(const superres_frame_info *info, size_t stride)
{
    if (info->width < 1 || info->height < 1 || info->width > SR_DNG_MAX_SIDE ||
        info->height > SR_DNG_MAX_SIDE)
        return "its sides must be 1 to 65000 pixels";
    if (info->channels != 1 && info->channels != 3)
        return "it must have 1 or 3 channels";
    const size_t row_bytes = (size_t)info->width * (size_t)info->channels * sizeof(uint16_t);
    if (stride < row_bytes)
        return "its stride is shorter than a row";
    if (sr_tiff_needs_big(row_bytes * (uint64_t)info->height))
        return "a DNG must stay under 4 GiB";
    if (!has_valid_pattern(info))
        return "its mosaic must be of one channel, up to 8 x 8, and red, green and blue";
    if (!(info->black >= 0 && info->black < info->white && info->white <= UINT16_MAX))
        return "its levels must be 0 <= black < white <= 65535";
    return NULL;
}

static void describe_time(double seconds, sr_capture_tags *capture)
{
    if (!(seconds > 0 && seconds < YEAR_10000 - 1))
        return;
    const long long milliseconds = llround(seconds * 1000);
    const time_t whole = (time_t)(milliseconds / 1000);
    struct tm date;
    strftime(capture->date_time, sizeof capture->date_time, "%Y:%m:%d %H:%M:%S",
             gmtime_r(&whole, &date));
    snprintf(capture->subsecond, sizeof capture->subsecond, "%03d", (int)(milliseconds % 1000));
}

/* The camera's first word is taken for its make. */
static sr_frame frame_of(const superres_frame_info *info)
{
    sr_frame frame = {.info = *info};
    frame.info.camera[sizeof frame.info.camera - 1] = '\0';
    sscanf(frame.info.camera, "%63s %63[^\n]", frame.capture.make, frame.capture.model);
    describe_time(info->capture_time, &frame.capture);
    for (int i = 0; i < 9; i++)
        frame.color.illuminant_count |= info->xyz_to_camera[i] != 0;
    frame.color.illuminants[0].illuminant = LIGHT_SOURCE_D65;
    memcpy(frame.color.illuminants[0].xyz_to_camera, info->xyz_to_camera,
           sizeof info->xyz_to_camera);
    return frame;
}

static void describe_samples(const sr_frame *frame, sr_tags *main)
{
    const superres_frame_info *info = &frame->info;
    const int colors = info->channels == 3 || info->pattern_width > 0 ? 3 : 1;
    const double black[] = {info->black, info->black, info->black};
    const double white[] = {roundf(info->white), roundf(info->white), roundf(info->white)};
    sr_put_numbers(main, TIFFTAG_BLACKLEVEL, TIFF_RATIONAL, black, info->channels);
    sr_put_numbers(main, TIFFTAG_WHITELEVEL, TIFF_LONG, white, info->channels);
    if (info->pattern_width > 0) {
        const double sides[] = {info->pattern_height, info->pattern_width};
        sr_put_numbers(main, TIFFTAG_CFAREPEATPATTERNDIM, TIFF_SHORT, sides, 2);
        sr_put_bytes(main, TIFFTAG_CFAPATTERN, TIFF_BYTE, info->pattern,
                     info->pattern_width * info->pattern_height);
    }
    if (colors == 3) {
        float neutral[3];
        sr_shot_neutral(frame, neutral);
        sr_add_dng_color(&frame->color, neutral, main);
    }
    double noise[6];
    for (int c = 0; c < colors; c++) {
        noise[2 * c] = info->noise_scale[c];
        noise[2 * c + 1] = info->noise_offset[c];
    }
    if (noise[0] > 0 || noise[1] > 0)
        sr_put_numbers(main, TAG_NOISE_PROFILE, TIFF_DOUBLE, noise, 2 * colors);
}

static superres_status write_frame(const superres_frame_info *info, const uint16_t *samples,
                                   size_t stride, sr_output *output, superres_error *error)
{
    const sr_frame frame = frame_of(info);
    sr_metadata metadata;
    sr_describe_capture(&frame, false, false, &metadata);
    sr_add_dng_identity(&frame, false, &metadata.main);
    describe_samples(&frame, &metadata.main);

    sr_tiff_writer file;
    SR_TRY(sr_tiff_begin(&file, output, false, &metadata, error));
    const int photometric = info->pattern_width > 0 ? PHOTOMETRIC_CFA : SR_PHOTOMETRIC_LINEAR_RAW;
    sr_tiff_set_layout(&file, (sr_tiff_layout){.width = info->width,
                                               .height = info->height,
                                               .samples = info->channels,
                                               .bits = 16,
                                               .photometric = photometric,
                                               .compression = COMPRESSION_NONE,
                                               .rows_per_strip = info->height});
    sr_tiff_write_rows(&file, 0, info->height, samples, stride);
    sr_tiff_end_image(&file);
    return sr_tiff_finish(&file, SUPERRES_OK, error);
}

superres_status superres_save_frame(const superres_frame_info *info, const uint16_t *samples,
                                    size_t stride, const char *path, superres_error *error)
{
    if (!info || !samples || !path)
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT, "a frame needs its info, samples and path");
    superres_frame_info whole = {.size = sizeof whole};
    sr_copy_sized(&whole, info);
    if (whole.white == 0)
        whole.white = UINT16_MAX;
    const char *fault = fault_of(&whole, stride);
    if (fault)
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT, "cannot write the frame %s: %s", path,
                       fault);

    superres_pending_file *file;
    const sr_permit permit = {.examine = sr_examine_for_frame, .has_no_force = true};
    SR_TRY(sr_pending_file_open(path, &permit, &file, error));
    const superres_status status =
        write_frame(&whole, samples, stride, sr_pending_file_output(file), error);
    if (status == SUPERRES_OK)
        return superres_pending_file_commit(file, error);
    superres_pending_file_discard(file);
    return status;
}

/* What holds for every header, whatever the format. */
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "io/read/reader.h"
#include "io/read/tags.h"
#include "io/read/video/clip.h"

void sr_header_free(sr_header *header)
{
    free(header->frame.shading.gains);
    header->frame.shading.gains = NULL;
    sr_clip_release(header->clip);
    header->clip = NULL;
}

superres_status sr_blame(const char *name, superres_status status, superres_error *error)
{
    if (!error || status == SUPERRES_OK || status == SUPERRES_CANCELLED)
        return status;
    const superres_error cause = *error;
    return sr_fail(error, status, "%s: %s", name, cause.message);
}

void sr_add_caveat(sr_header *header, const char *format, ...)
{
    char text[sizeof header->caveat];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    if (strstr(header->caveat, text))
        return;
    const size_t used = strlen(header->caveat);
    snprintf(header->caveat + used, sizeof header->caveat - used, "%s%.400s", used ? "; " : "",
             text);
}

superres_status sr_check_size(double width, double height, superres_error *error)
{
    if (!(width >= 1 && height >= 1))
        return sr_damaged(error, "its size is given as %.0f x %.0f pixels", width, height);
    if (width > SR_MAX_SIDE || height > SR_MAX_SIDE || width * height > SR_MAX_MEGAPIXELS * 1e6)
        return sr_fail(error, SUPERRES_ERROR_INPUT,
                       "%.0f x %.0f pixels is past the limit of %d a side and %d megapixels", width,
                       height, SR_MAX_SIDE, SR_MAX_MEGAPIXELS);
    return SUPERRES_OK;
}

superres_status sr_check_block_size(double block_width, double block_height, int width, int height,
                                    superres_error *error)
{
    /* A tile may overhang a small image by far, but not a large one. */
    const double largest = 2.0 * width * height + (1 << 22);
    if (block_width < 1 || block_height < 1 || block_width > SR_MAX_SIDE + 1 ||
        block_height > SR_MAX_SIDE + 1 || block_width * block_height > largest)
        return sr_damaged(error, "its strips or tiles measure %.0f x %.0f pixels", block_width,
                          block_height);
    return SUPERRES_OK;
}

superres_status sr_check_pattern(const superres_frame_info *info, superres_error *error)
{
    unsigned seen = 0;
    for (int i = 0; i < info->pattern_width * info->pattern_height; i++)
        seen |= 1U << (info->pattern[i] <= SUPERRES_BLUE ? info->pattern[i] : 3);
    if (seen != 7)
        return sr_unsupported(error, "a four-colour mosaic, or another that is not of red, green "
                                     "and blue, cannot be merged");
    return SUPERRES_OK;
}

superres_status sr_check_unchanged(const superres_frame_info *info, int64_t width, int64_t height,
                                   int channels, superres_error *error)
{
    if (width != info->width || height != info->height || channels != info->channels)
        return sr_damaged(error, "its pixels are not of the size that its header gave");
    return SUPERRES_OK;
}

/* Zeroes all of `values` unless each lies in the range, and says whether they stay. */
static bool keep_within(float *values, int count, float low, float high)
{
    for (int i = 0; i < count; i++) {
        if (!(values[i] >= low && values[i] <= high)) {
            memset(values, 0, (size_t)count * sizeof *values);
            return false;
        }
    }
    return true;
}

static bool any_stated(const float *values, int count)
{
    for (int i = 0; i < count; i++)
        if (values[i] != 0)
            return true;
    return false;
}

static bool keep_matrix(float m[9])
{
    keep_within(m, 9, -1e3F, 1e3F);
    const float determinant = m[0] * (m[4] * m[8] - m[5] * m[7]) -
                              m[1] * (m[3] * m[8] - m[5] * m[6]) +
                              m[2] * (m[3] * m[7] - m[4] * m[6]);
    if (fabsf(determinant) > 1e-6F)
        return true;
    memset(m, 0, 9 * sizeof *m);
    return false;
}

static void repair_matrices(sr_frame *frame)
{
    sr_color_tags *color = &frame->color;
    int kept = 0, nearest_daylight = 0;
    for (int i = 0; i < color->illuminant_count; i++) {
        sr_illuminant_tags tags = color->illuminants[i];
        keep_matrix(tags.forward);
        keep_matrix(tags.calibration);
        if (!keep_matrix(tags.xyz_to_camera))
            continue;
        if (tags.illuminant == SR_LIGHT_D65)
            nearest_daylight = kept;
        color->illuminants[kept++] = tags;
    }
    color->illuminant_count = kept;
    memset(color->illuminants + kept, 0, (size_t)(2 - kept) * sizeof *color->illuminants);
    memcpy(frame->info.xyz_to_camera, color->illuminants[nearest_daylight].xyz_to_camera,
           sizeof frame->info.xyz_to_camera);
    keep_within(color->analog_balance, 3, 1e-3F, 1e3F);
    keep_within(&color->baseline_exposure, 1, -20, 20);
}

static void repair_noise(sr_header *header)
{
    superres_frame_info *info = &header->frame.info;
    const bool stated = any_stated(info->noise_scale, 3) || any_stated(info->noise_offset, 3);
    /* Fitted profiles sometimes have an offset just below zero. */
    if (keep_within(info->noise_scale, 3, 0, 1) && keep_within(info->noise_offset, 3, -1e-3F, 1)) {
        for (int c = 0; c < 3; c++)
            info->noise_offset[c] = fmaxf(info->noise_offset[c], 0);
        return;
    }
    memset(info->noise_scale, 0, sizeof info->noise_scale);
    memset(info->noise_offset, 0, sizeof info->noise_offset);
    if (stated)
        sr_add_caveat(header, "unusable noise profile, so noise is measured");
}

static void blank_controls(char *caption)
{
    for (; *caption; caption++)
        if ((unsigned char)*caption < ' ' ? !strchr("\t\n\r", *caption) : *caption == 0x7f)
            *caption = ' ';
}

void sr_header_repair(sr_header *header, bool expect_tags)
{
    sr_frame *frame = &header->frame;
    superres_frame_info *info = &frame->info;
    const bool is_color = info->channels == 3 || info->pattern_width > 0;
    const bool needs_color = is_color && !frame->color.already_toned;
    const bool stated_balance = any_stated(info->neutral, 3);
    const bool stated_matrix = any_stated(frame->color.illuminants[0].xyz_to_camera, 9);

    info->size = sizeof *info;
    if (info->orientation < 1 || info->orientation > 8)
        info->orientation = 1;
    if (frame->crop.width < 1 || frame->crop.height < 1)
        frame->crop = (superres_rect){0, 0, info->width, info->height};
    if (!isfinite(info->capture_time))
        info->capture_time = 0;
    keep_within(&info->f_number, 1, 0.1F, 1e4F);
    keep_within(&info->iso, 1, 0.1F, 1e8F);
    keep_within(&frame->capture.focal_length, 1, 0, 1e5F);
    blank_controls(frame->capture.notes.caption);
    repair_noise(header);
    repair_matrices(frame);

    const bool has_white_xy = keep_within(frame->color.white_xy, 2, 0.05F, 0.8F);
    const bool has_balance = keep_within(info->neutral, 3, 1e-3F, 1e3F) || has_white_xy;
    if (needs_color && !has_balance && (expect_tags || stated_balance))
        sr_add_caveat(header, "no usable white balance, so daylight is assumed");
    if (needs_color && frame->color.illuminant_count == 0 && (expect_tags || stated_matrix))
        sr_add_caveat(header, "no usable colour matrix, so sRGB's primaries are assumed");
    if (!keep_within(&info->exposure_time, 1, 1e-9F, 1e6F) && expect_tags &&
        !frame->color.already_toned)
        sr_add_caveat(header, "no exposure time, so exposure is measured");
}

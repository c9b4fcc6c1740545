#include "io/write/save.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/status.h"
#include "io/frames.h"
#include "io/write/dng.h"
#include "io/write/seal.h"
#include "io/write/tiff_file.h"
#include "io/write/xmp.h"

enum { DEFAULT_DEPTH = 16, DEFAULT_JPEG_QUALITY = 95, JPEG_MAX_SIDE = 65500 };

struct superres_pending_file {
    sr_output *output;
    sr_permit permit;
    uint64_t digest; /* 0 until it is sealed */
};

static const sr_file_format formats[] = {
    {"TIFF", {".tif", ".tiff"}, 8, 32, INT_MAX, false, sr_write_tiff},
    {"PNG", {".png"}, 8, 16, INT_MAX, false, sr_write_png},
    {"JPEG", {".jpg", ".jpeg"}, 8, 8, JPEG_MAX_SIDE, false, sr_write_jpeg},
    {"DNG", {".dng"}, 16, 16, SR_DNG_MAX_SIDE, true, sr_write_dng},
};

static const sr_file_format *format_of(const char *path)
{
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < sizeof formats / sizeof *formats; i++)
        for (int k = 0; k < 2 && formats[i].endings[k]; k++)
            if (strcasecmp(ending, formats[i].endings[k]) == 0)
                return &formats[i];
    return NULL;
}

static superres_status complete_options(const sr_file_format *format, const char *path,
                                        superres_save_options *options, superres_error *error)
{
    if (options->depth == 0)
        options->depth = format->most_depth < DEFAULT_DEPTH ? format->most_depth : DEFAULT_DEPTH;
    if (options->jpeg_quality == 0)
        options->jpeg_quality = DEFAULT_JPEG_QUALITY;
    const int depth = options->depth;
    if (depth != 8 && depth != 16 && depth != 32)
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT, "the depth must be 8, 16 or 32, not %d",
                       depth);
    if (depth < format->least_depth || depth > format->most_depth)
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT,
                       "%s: a %s cannot have a depth of %d bits; a TIFF can", path, format->name,
                       depth);
    if (options->jpeg_quality < 1 || options->jpeg_quality > 100)
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT, "the JPEG quality must be 1 to 100, not %d",
                       options->jpeg_quality);
    return SUPERRES_OK;
}

superres_status sr_choose_format(const char *path, const superres_save_options *options,
                                 const sr_file_format **format, sr_picture *picture,
                                 superres_error *error)
{
    *format = path ? format_of(path) : NULL;
    if (!*format)
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT,
                       "%s: the output's name must end in .tif, .tiff, .png, .jpg, .jpeg or .dng",
                       path ? path : "(no path)");
    picture->options = (superres_save_options){.size = sizeof picture->options};
    if (options)
        sr_copy_sized(&picture->options, options);
    SR_TRY(complete_options(*format, path, &picture->options, error));
    const int depth = picture->options.depth;
    picture->format = depth == 8    ? SUPERRES_RGB8
                      : depth == 16 ? SUPERRES_RGB16
                                    : SUPERRES_RGB_FLOAT;
    return SUPERRES_OK;
}

superres_status sr_pending_file_open(const char *path, const sr_permit *permit,
                                     superres_pending_file **file, superres_error *error)
{
    *file = NULL;
    SR_TRY(sr_check_replacing(path, permit, error));
    sr_output *output;
    SR_TRY(sr_output_open(path, &output, error));
    *file = malloc(sizeof **file);
    if (!*file) {
        sr_output_close(output);
        return sr_fail(error, SUPERRES_ERROR_MEMORY, "out of memory to write %s", path);
    }
    **file = (superres_pending_file){.output = output, .permit = *permit};
    return SUPERRES_OK;
}

superres_status sr_pending_merge_open(const superres_frames *frames, const char *path,
                                      const superres_save_options *options,
                                      superres_pending_file **file, superres_error *error)
{
    *file = NULL;
    const char *input = frames ? sr_frames_input_at(frames, path) : NULL;
    if (input)
        return sr_fail(error, SUPERRES_ERROR_OUTPUT,
                       "will not write %s: it is the input %s; give the output another name", path,
                       input);
    const sr_permit permit = {
        .examine = sr_examine_for_merge, .replaces = options->replaces, .force = options->force};
    return sr_pending_file_open(path, &permit, file, error);
}

sr_output *sr_pending_file_output(superres_pending_file *file)
{
    return file->output;
}

superres_status sr_check_room(const sr_file_format *format, const sr_picture *picture,
                              const sr_output *output, superres_error *error)
{
    const uint64_t bytes = sr_picture_bytes(picture);
    if (picture->width > format->longest_side || picture->height > format->longest_side)
        return sr_fail(
            error, SUPERRES_ERROR_OUTPUT,
            "cannot write %s: the picture is %d x %d, and a %s holds at most %d pixels a "
            "side; lower the scale, crop, or write a TIFF",
            sr_output_path(output), picture->width, picture->height, format->name,
            format->longest_side);
    if (format->is_raw && sr_tiff_needs_big(bytes))
        return sr_fail(error, SUPERRES_ERROR_OUTPUT,
                       "cannot write %s: %d x %d pixels take %.2f GiB, and a %s must stay under 4 "
                       "GiB; lower the scale, crop, or write a TIFF",
                       sr_output_path(output), picture->width, picture->height,
                       (double)bytes / (1 << 30), format->name);
    const bool is_plain =
        (format->is_raw || format->write == sr_write_tiff) && !picture->options.compress;
    return is_plain ? sr_output_expect(output, bytes, error) : SUPERRES_OK;
}

void sr_tell_if_huge(const sr_file_format *format, const sr_picture *picture,
                     const superres_listener *listener)
{
    enum { LIGHTROOM_MEGAPIXELS = 512 };
    const double megapixels = (double)picture->width * picture->height / 1e6;
    if (format->is_raw && megapixels > LIGHTROOM_MEGAPIXELS)
        sr_tell(
            listener, SUPERRES_WARNING,
            "this DNG will have %.0f megapixels, and Lightroom is reported to open no more than "
            "%d; for that editor, lower the scale or crop",
            ceil(megapixels), LIGHTROOM_MEGAPIXELS);
}

superres_status sr_write_picture(const sr_file_format *format, sr_picture picture,
                                 sr_output *output, superres_error *error)
{
    char *xmp;
    SR_TRY(sr_make_xmp(&picture, &xmp, error));
    picture.xmp = xmp;
    const superres_status status = format->write(&picture, output, error);
    free(xmp);
    return status;
}

void sr_tell_unused(const sr_file_format *format, const superres_save_options *given,
                    const superres_settings *settings, const superres_listener *listener)
{
    superres_save_options options = {.size = sizeof options};
    if (given)
        sr_copy_sized(&options, given);
    const bool is_jpeg = format->write == sr_write_jpeg;
    const bool is_camera = settings->color == SUPERRES_COLOR_CAMERA;
    const bool is_toned = settings->tone != SUPERRES_TONE_DEFAULT;
    const bool is_graded = settings->highlights != 0 || settings->shadows != 0 ||
                           settings->saturation != 1 || settings->contrast != 0 ||
                           settings->blacks != 0;
    const bool is_adjusted = (is_toned && settings->tone != SUPERRES_TONE_NONE) ||
                             settings->balance != SUPERRES_BALANCE_SHOT ||
                             settings->auto_exposure || settings->exposure != 0;
    const struct {
        bool applies;
        const char *text;
    } remarks[] = {
        {options.compress && is_jpeg,
         "--compress has no effect on a JPEG; --jpeg-quality sets its size"},
        {options.compress && format->write == sr_write_png,
         "--compress has no effect on a PNG, which is always compressed"},
        {options.jpeg_quality && !is_jpeg, "--jpeg-quality has no effect but on a JPEG"},
        {format->is_raw && settings->color != SUPERRES_COLOR_SRGB && !is_camera,
         "--color has no effect on a DNG, which holds camera colour"},
        {format->is_raw && is_toned, "--tone shapes only the preview of a DNG"},
        {is_graded && (format->is_raw || is_camera),
         "--highlights, --shadows, --contrast, --blacks and --saturation have no effect on camera "
         "colour, such as a DNG holds"},
        {!format->is_raw && is_camera && is_adjusted,
         "--wb, --exposure and --tone have no effect with --color camera"},
    };
    for (size_t i = 0; i < sizeof remarks / sizeof *remarks; i++)
        if (remarks[i].applies)
            sr_tell(listener, SUPERRES_WARNING, "%s", remarks[i].text);
}

superres_status superres_save_check(const superres_frames *frames, const char *path,
                                    const superres_save_options *options, superres_error *error)
{
    const sr_file_format *format;
    sr_picture picture;
    SR_TRY(sr_choose_format(path, options, &format, &picture, error));
    /* Only creating a file shows whether one can be created. */
    superres_pending_file *trial;
    SR_TRY(sr_pending_merge_open(frames, path, &picture.options, &trial, error));
    superres_pending_file_discard(trial);
    return SUPERRES_OK;
}

superres_status superres_pending_file_digest(superres_pending_file *file, uint64_t *digest,
                                             superres_error *error)
{
    if (!file || !digest)
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT, "a file and a digest must be given");
    if (!file->digest)
        SR_TRY(sr_seal(file->output, &file->digest, error));
    *digest = file->digest;
    return SUPERRES_OK;
}

superres_status superres_pending_file_commit(superres_pending_file *file, superres_error *error)
{
    if (!file)
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT, "there is no file to commit");
    uint64_t digest;
    superres_status status = superres_pending_file_digest(file, &digest, error);
    if (status == SUPERRES_OK)
        status = sr_output_publish(file->output, &file->permit, error);
    superres_pending_file_discard(file);
    return status;
}

void superres_pending_file_discard(superres_pending_file *file)
{
    if (file)
        sr_output_close(file->output);
    free(file);
}

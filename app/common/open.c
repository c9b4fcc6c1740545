#include "common/open.h"

#include "common/console.h"

static superres_status add_paths(const sr_options *options, superres_frames *frames,
                                 superres_error *error)
{
    superres_clip_options clip = options->clip;
    clip.size = sizeof clip;
    clip.whole = options->settings.mode != SUPERRES_MODE_MERGE;
    clip.around = options->reference;
    superres_status status = SUPERRES_OK;
    for (int32_t i = 0; i < options->path_count && status == SUPERRES_OK; i++)
        status =
            superres_frames_add_stretch(frames, options->paths[i], &clip, options->skip_bad, error);
    if (status == SUPERRES_OK && (clip.use_moment || clip.frames || clip.films) &&
        superres_frames_count(frames) > 0 && superres_frames_moment(frames, 0) < 0)
        return sr_refuse(error, SUPERRES_ERROR_ARGUMENT,
                         "--%s is for a clip, and %s is taken as a still; name a video, or with "
                         "--clip one photo that has a film",
                         clip.use_moment ? "at"
                         : clip.frames   ? "frames"
                                         : "clip",
                         superres_frames_name(frames, 0));
    return status;
}

superres_status sr_open_frames(const sr_options *options, const superres_listener *listener,
                               superres_frames **frames, superres_error *error)
{
    superres_status status = superres_frames_create(listener, frames, error);
    superres_frames_skip_repeats(*frames);
    if (status == SUPERRES_OK)
        status = add_paths(options, *frames, error);
    for (superres_calibration kind = SUPERRES_DARK; kind <= SUPERRES_BIAS; kind++) {
        const sr_path_list *list = &options->calibration[kind];
        for (int32_t i = 0; i < list->count && status == SUPERRES_OK; i++)
            status = superres_frames_add_calibration(*frames, kind, list->paths[i], error);
    }
    if (status != SUPERRES_OK)
        return status;
    if (options->reference && superres_frames_find(*frames, options->reference) < 0) {
        status = superres_frames_add_path(*frames, options->reference, false, error);
        if (status != SUPERRES_OK)
            return status;
        if (superres_frames_find(*frames, options->reference) < 0)
            return sr_refuse(error, SUPERRES_ERROR_ARGUMENT,
                             "--reference takes one frame, and %s is not one", options->reference);
    }
    superres_frames_sort(*frames);
    return superres_frames_check(*frames, error);
}

superres_status sr_decode_frames(const sr_options *options, superres_frames *frames,
                                 superres_settings *settings, superres_error *error)
{
    *settings = options->settings;
    const superres_status status =
        superres_frames_decode(frames, options->context.memory_limit, options->skip_bad, error);
    if (superres_frames_find_moment(frames) >= 0)
        settings->reference = superres_frames_find_moment(frames);
    if (status != SUPERRES_OK || !options->reference)
        return status;
    settings->reference = superres_frames_find(frames, options->reference);
    if (settings->reference < 0)
        return sr_refuse(error, SUPERRES_ERROR_INPUT,
                         "the reference %s is damaged; choose another with --reference",
                         options->reference);
    return SUPERRES_OK;
}

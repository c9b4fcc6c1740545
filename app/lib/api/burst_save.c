/* Saving a burst: what the writers need of it. */
#include "api/burst.h"
#include "api/burst_state.h"
#include "base/status.h"
#include "io/frames.h"
#include "io/write/inherit.h"
#include "io/write/save.h"
#include "pipeline/finish.h"

static superres_status stream_developed(const sr_picture *picture, superres_band_sink sink,
                                        void *user, superres_error *error)
{
    return superres_burst_stream(picture->source, picture->format, sink, user, error);
}

static superres_status stream_raw(const sr_picture *picture, superres_band_sink sink, void *user,
                                  superres_error *error)
{
    return sr_burst_stream_raw(picture->source, 1 / picture->scene.headroom, sink, user, error);
}

/* Runs the stages that choose the reference, on which the size may depend. */
static superres_status describe_merge(superres_burst *burst, bool is_raw, sr_frame *reference,
                                      sr_picture *picture, superres_error *error)
{
    superres_report report = {.size = sizeof report};
    SR_TRY(superres_burst_report(burst, &report, error));
    const sr_source source = sr_frames_source(sr_burst_frames(burst));
    *reference = *source.get(source.owner, report.reference).frame;
    sr_inherit_notes(&source, &reference->capture);
    const sr_lens *lens = sr_merge_lens(&burst->merge, report.reference);
    sr_notes *notes = &reference->capture.notes;
    notes->is_undistorted |= reference->warp.present || (lens && lens->adds_warp);
    notes->is_unvignetted |= reference->shading.gains || (lens && lens->adds_shading);
    picture->reference = reference;
    if (is_raw)
        SR_TRY(sr_burst_scene(burst, &picture->scene, error));
    else
        SR_TRY(
            sr_drain(&burst->merge.engine.device, sr_tell_darkness(&burst->merge, error), error));
    if (is_raw && picture->reference->info.orientation >= 5)
        superres_burst_size(burst, &picture->height, &picture->width);
    else
        superres_burst_size(burst, &picture->width, &picture->height);
    picture->stream = is_raw ? stream_raw : stream_developed;
    picture->source = burst;
    return SUPERRES_OK;
}

static superres_status write_merge(superres_burst *burst, const sr_file_format *format,
                                   sr_picture picture, sr_output *output, superres_error *error)
{
    superres_burst_size(burst, &picture.width, &picture.height);
    SR_TRY(sr_check_room(format, &picture, output, error));
    sr_tell_if_huge(format, &picture, &burst->merge.engine.listener);
    sr_frame reference;
    SR_TRY(describe_merge(burst, format->is_raw, &reference, &picture, error));
    return sr_write_picture(format, picture, output, error);
}

superres_status superres_burst_write(superres_burst *burst, const char *path,
                                     const superres_save_options *options,
                                     superres_pending_file **file, superres_error *error)
{
    *file = NULL;
    superres_settings settings = {.size = sizeof settings};
    superres_burst_settings(burst, &settings);
    sr_picture picture = {.settings = &settings};
    const sr_file_format *format;
    SR_TRY(sr_choose_format(path, options, &format, &picture, error));
    SR_TRY(sr_pending_merge_open(sr_burst_frames(burst), path, &picture.options, file, error));
    sr_tell_unused(format, options, &settings, &burst->merge.engine.listener);
    const superres_status status =
        write_merge(burst, format, picture, sr_pending_file_output(*file), error);
    if (status != SUPERRES_OK) {
        superres_pending_file_discard(*file);
        *file = NULL;
    }
    return status;
}

superres_status superres_burst_save(superres_burst *burst, const char *path,
                                    const superres_save_options *options, superres_error *error)
{
    superres_pending_file *file;
    SR_TRY(superres_burst_write(burst, path, options, &file, error));
    return superres_pending_file_commit(file, error);
}

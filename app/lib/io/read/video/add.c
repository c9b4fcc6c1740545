#include "io/read/video/add.h"

#include <stdlib.h>
#include <string.h>

#include "io/read/video/film.h"
#include "io/read/video/stretch.h"

static superres_status open_clip(const char *path, const sr_entry *still,
                                 const superres_listener *listener, sr_clip **clip,
                                 superres_error *error)
{
    return still ? sr_open_film(still, listener, clip, error)
                 : sr_clip_open(path, 0, listener, clip, error);
}

/* Frames that are named one by one share their clip, and so are decoded in one run. */
static sr_clip *hold_known_clip(const superres_frames *frames, const char *path)
{
    for (int i = frames->count - 1; i >= 0; i--) {
        sr_clip *clip = frames->entries[i].header.clip;
        if (clip && !clip->is_preview && strcmp(clip->model.name, path) == 0) {
            clip->holders++;
            return clip;
        }
    }
    return NULL;
}

static superres_status append(superres_frames *frames, sr_clip *clip, int index, bool is_moment,
                              superres_error *error)
{
    sr_entry entry;
    const superres_status status = sr_clip_entry(clip, index, &entry, error);
    entry.is_moment = is_moment;
    if (status == SUPERRES_OK)
        return sr_frames_append(frames, &entry, error);
    sr_entry_free(&entry);
    return status;
}

static superres_status add_frame(superres_frames *frames, sr_clip *clip, int index,
                                 superres_error *error)
{
    enum { AHEAD = 256 }; /* as the next frames are likely to be named next */
    if (index >= clip->count)
        SR_TRY(sr_clip_list_frames(clip, 0, index + AHEAD, &frames->listener, error));
    if (index >= clip->count)
        return sr_fail(error, SUPERRES_ERROR_INPUT, "it has no frame %d, only %d", index + 1,
                       clip->count);
    return append(frames, clip, index, false, error);
}

static void tell_stretch(const superres_listener *listener, const sr_clip *clip,
                         const sr_stretch *stretch)
{
    const int first = stretch->taken[0].index, last = stretch->taken[stretch->count - 1].index;
    const int repeats = last - first + 1 - stretch->count;
    char without[48] = "";
    if (repeats > 0)
        snprintf(without, sizeof without, ", less %d repeat%s", repeats, repeats > 1 ? "s" : "");
    if (first == last)
        sr_tell(listener, SUPERRES_NOTE, "%s: taking only frame %d, at %.2f s%s", clip->model.name,
                first + 1, sr_clip_seconds(clip, first),
                stretch->is_cut ? "; a cut ends the stretch" : "");
    else
        sr_tell(listener, SUPERRES_NOTE, "%s: taking frames %d to %d (%.2f to %.2f s)%s%s",
                clip->model.name, first + 1, last + 1, sr_clip_seconds(clip, first),
                sr_clip_seconds(clip, last), without,
                stretch->is_cut       ? "; a cut ends the stretch"
                : stretch->is_limited ? "; the rest is past the limit of a burst"
                : stretch->is_best    ? ", the sharpest and steadiest; --at names another moment"
                                      : "");
}

/* The frame of this clip that a name of the form FILE#N stands for; else -1. */
static int frame_named(const sr_clip *clip, const char *name)
{
    int index = -1;
    char *file = name ? sr_split_frame_name(name, &index) : NULL;
    sr_file_identity named;
    const bool is_own =
        file && sr_file_identify(file, &named) && sr_is_same_file(&named, &clip->model.identity);
    free(file);
    return is_own ? index : -1;
}

static superres_status add_stretch(superres_frames *frames, sr_clip *clip,
                                   const superres_clip_options *options, superres_error *error)
{
    sr_stretch stretch;
    superres_status status = sr_choose_stretch(clip, options, frame_named(clip, options->around),
                                               &frames->listener, &stretch, error);
    if (status == SUPERRES_OK)
        tell_stretch(&frames->listener, clip, &stretch);
    for (int i = 0; i < stretch.count && status == SUPERRES_OK; i++) {
        const int index = stretch.taken[i].index;
        status = append(frames, clip, index, index == stretch.moment, error);
    }
    free(stretch.seen);
    return status;
}

superres_status sr_add_clip(superres_frames *frames, const char *path, const sr_entry *still,
                            int index, const superres_clip_options *options, bool *has_clip,
                            superres_error *error)
{
    sr_clip *clip = hold_known_clip(frames, path);
    superres_status status =
        clip ? SUPERRES_OK : open_clip(path, still, &frames->listener, &clip, error);
    *has_clip = clip || status != SUPERRES_OK;
    if (clip && status == SUPERRES_OK)
        status = index < 0 ? add_stretch(frames, clip, options, error)
                           : add_frame(frames, clip, index, error);
    sr_clip_release(clip);
    return sr_blame(path, status, error);
}

void sr_tell_of_film(superres_frames *frames, int index)
{
    const sr_entry *still = &frames->entries[index];
    if (frames->has_sought_film || !frames->listener.message)
        return;
    frames->has_sought_film = true;
    sr_clip *film;
    if (sr_open_film(still, &frames->listener, &film, NULL) == SUPERRES_OK && film)
        sr_tell(&frames->listener, SUPERRES_NOTE,
                "%s has a film of %.1f s; --clip merges that instead of the still", still->name,
                film->seconds);
    sr_clip_release(film);
}

/* Of a video or a photo. Release the clip whatever the result. A failure names the file. */
static superres_status open_path(const char *path, const superres_listener *listener,
                                 sr_clip **clip, superres_error *error)
{
    sr_entry still;
    sr_picture_kind kind;
    *clip = NULL;
    superres_status status = sr_entry_read(path, 0, &still, &kind, error);
    if (status == SUPERRES_OK || kind == SR_VIDEO)
        status = sr_blame(
            path, open_clip(path, kind == SR_VIDEO ? NULL : &still, listener, clip, error), error);
    sr_entry_free(&still);
    if (status == SUPERRES_OK && !*clip)
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT, "%s is no video, and has no film", path);
    return status;
}

superres_status superres_frames_add_preview(superres_frames *frames, const char *path,
                                            double moment, superres_error *error)
{
    if (!frames || !path)
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT, "frames and a path must be given");
    sr_clip *clip;
    superres_status status = open_path(path, &frames->listener, &clip, error);
    if (status == SUPERRES_OK)
        status = sr_clip_make_preview(clip, moment, error);
    if (status == SUPERRES_OK)
        status = append(frames, clip, 0, false, error);
    sr_clip_release(clip);
    return status;
}

superres_status superres_clip_describe(const char *path, superres_clip_info *info,
                                       superres_frame_info *first, superres_error *error)
{
    if (!path || !info || info->size < sizeof info->size ||
        (first && first->size < sizeof first->size))
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT, "a path and the infos' sizes must be given");
    sr_clip *clip;
    const superres_status status = open_path(path, NULL, &clip, error);
    if (status == SUPERRES_OK) {
        sr_copy_sized(info, &(superres_clip_info){sizeof *info, clip->stated_count, clip->seconds});
        if (first)
            sr_copy_sized(first, &clip->model.header.frame.info);
    }
    sr_clip_release(clip);
    return status;
}

double superres_frames_moment(const superres_frames *frames, int32_t index)
{
    if (sr_check_index(frames, index, NULL) != SUPERRES_OK)
        return -1;
    const sr_header *header = &frames->entries[index].header;
    return header->clip ? sr_clip_seconds(header->clip, header->frame_index) : -1;
}

int32_t superres_frames_find_moment(const superres_frames *frames)
{
    for (int i = 0; i < superres_frames_count(frames); i++)
        if (frames->entries[i].is_moment)
            return i;
    return -1;
}

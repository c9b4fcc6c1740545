/* The list of frames, and the frames that callers hold in memory. */
#include "io/read/list.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "io/read/tags.h"

superres_status superres_frames_create(const superres_listener *listener, superres_frames **frames,
                                       superres_error *error)
{
    if (!frames)
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT, "there is no place for the list of frames");
    *frames = calloc(1, sizeof **frames);
    if (!*frames)
        return sr_no_memory(error);
    if (listener)
        (*frames)->listener = *listener;
    (*frames)->spill.descriptor = -1;
    return SUPERRES_OK;
}

void sr_frames_free(superres_frames *frames)
{
    if (!frames)
        return;
    for (int i = 0; i < frames->count; i++)
        sr_entry_free(&frames->entries[i]);
    sr_file_close(&frames->spill);
    free(frames->entries);
    free(frames);
}

void superres_frames_skip_repeats(superres_frames *frames)
{
    if (frames)
        frames->skips_repeats = true;
}

static superres_status make_room(superres_frames *frames, superres_error *error)
{
    if (frames->count == SR_MAX_FRAMES)
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT, "a burst is limited to %d frames",
                       SR_MAX_FRAMES);
    if (frames->count < frames->capacity)
        return SUPERRES_OK;
    const int capacity = 2 * frames->capacity + 4;
    sr_entry *entries = realloc(frames->entries, (size_t)capacity * sizeof *entries);
    if (!entries)
        return sr_no_memory(error);
    frames->entries = entries;
    frames->capacity = capacity;
    return SUPERRES_OK;
}

/* Frame `index` of that file or, with -1, any. */
static int find_frame(const superres_frames *frames, const sr_file_identity *file, int index)
{
    for (int i = 0; i < frames->count; i++) {
        const sr_entry *entry = &frames->entries[i];
        if (entry->path && sr_is_same_file(&entry->identity, file) &&
            (index < 0 || entry->header.frame_index == index))
            return i;
    }
    return -1;
}

/* An exposure that is merged twice would pass for two with less noise. */
static bool is_repeated(superres_frames *frames, const sr_entry *entry)
{
    sr_file_identity tagged;
    int earlier = find_frame(frames, &entry->identity, entry->header.frame_index);
    if (earlier < 0 && sr_is_backup(entry->path, &tagged))
        earlier = find_frame(frames, &tagged, entry->header.frame_index);
    if (earlier >= 0)
        sr_tell(&frames->listener, SUPERRES_WARNING, "%s is already there as %s, and counts %s",
                entry->name, frames->entries[earlier].name,
                frames->skips_repeats ? "once" : "twice");
    for (int i = 0; earlier < 0 && i < frames->count && !frames->knows_of_copy; i++) {
        frames->knows_of_copy = sr_entry_is_copy(entry, &frames->entries[i]);
        if (frames->knows_of_copy)
            sr_tell(&frames->listener, SUPERRES_NOTE,
                    "%s is a duplicate of %s and adds nothing; leave out such copies", entry->name,
                    frames->entries[i].name);
    }
    return earlier >= 0;
}

superres_status sr_frames_append(superres_frames *frames, sr_entry *entry, superres_error *error)
{
    if (entry->path && is_repeated(frames, entry) && frames->skips_repeats) {
        sr_entry_free(entry);
        return SUPERRES_OK;
    }
    const superres_status status = entry->name ? make_room(frames, error) : sr_no_memory(error);
    if (status == SUPERRES_OK)
        frames->entries[frames->count++] = *entry;
    else
        sr_entry_free(entry);
    return status;
}

void sr_frames_remove(superres_frames *frames, int index)
{
    sr_entry *entry = &frames->entries[index];
    sr_entry_free(entry);
    memmove(entry, entry + 1, (size_t)(--frames->count - index) * sizeof *entry);
}

uint64_t sr_frames_held_bytes(const superres_frames *frames)
{
    uint64_t bytes = 0;
    for (int i = 0; i < frames->count; i++)
        if (frames->entries[i].decoded)
            bytes += sr_frame_bytes(&frames->entries[i].header.frame.info);
    return bytes;
}

void sr_frames_tell_caveats(const superres_frames *frames, int first)
{
    for (int i = first; i < frames->count; i++) {
        const char *caveat = frames->entries[i].header.caveat;
        int earlier = 0;
        while (strcmp(frames->entries[earlier].header.caveat, caveat) != 0)
            earlier++;
        if (caveat[0] && earlier == i)
            sr_tell(&frames->listener, SUPERRES_WARNING, "%s: %s", frames->entries[i].name, caveat);
    }
}

void sr_tell_skipped(const superres_frames *frames, const superres_error *cause)
{
    sr_tell(&frames->listener, SUPERRES_WARNING, "skipping %s", cause->message);
}

static superres_status check_layout(const superres_frame_info *info, size_t stride,
                                    superres_error *error)
{
    if (info->channels != 1 && info->channels != 3)
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT, "%d channels are neither 1 nor 3",
                       info->channels);
    if (info->width < 1 || info->height < 1)
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT, "%d x %d is no size", info->width,
                       info->height);
    SR_TRY(sr_check_size(info->width, info->height, error));
    if (stride < sr_row_samples(info) * sizeof(uint16_t) || stride % sizeof(uint16_t))
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT,
                       "a stride of %zu bytes is odd or less than a row", stride);
    if (!(info->black >= 0 && info->white > info->black && info->white <= UINT16_MAX))
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT,
                       "black %g and white %g must rise within 0 to 65535", info->black,
                       info->white);
    if (info->pattern_width == 0 && info->pattern_height == 0)
        return SUPERRES_OK;
    if (info->channels != 1 || info->pattern_width < 1 || info->pattern_height < 1 ||
        info->pattern_width > SUPERRES_MAX_PATTERN || info->pattern_height > SUPERRES_MAX_PATTERN)
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT,
                       "a mosaic has one channel and a pattern of 1 to %d a side",
                       SUPERRES_MAX_PATTERN);
    return sr_check_pattern(info, error);
}

superres_status superres_frames_add_memory(superres_frames *frames, const superres_frame_info *info,
                                           const uint16_t *samples, size_t stride,
                                           superres_error *error)
{
    if (!frames || !info || !samples)
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT, "frames, info and samples must be given");
    char name[32];
    snprintf(name, sizeof name, "frame %d", frames->count);
    sr_entry entry = {.samples = samples, .stride = stride};
    sr_frame *frame = &entry.header.frame;
    frame->info.size = sizeof frame->info;
    sr_copy_sized(&frame->info, info);
    if (check_layout(&frame->info, stride, error) != SUPERRES_OK)
        return sr_blame(name, SUPERRES_ERROR_ARGUMENT, error);

    frame->info.camera[sizeof frame->info.camera - 1] = '\0';
    frame->info.encoding[sizeof frame->info.encoding - 1] = '\0';
    memcpy(frame->capture.unique_model, frame->info.camera, sizeof frame->capture.unique_model);
    frame->color.illuminant_count = 1;
    frame->color.illuminants[0].illuminant = SR_LIGHT_D65;
    memcpy(frame->color.illuminants[0].xyz_to_camera, frame->info.xyz_to_camera,
           sizeof frame->info.xyz_to_camera);
    sr_header_repair(&entry.header, false);
    entry.name = strdup(name);
    SR_TRY(sr_frames_append(frames, &entry, error));
    sr_frames_tell_caveats(frames, frames->count - 1);
    return SUPERRES_OK;
}

static int by_time_and_name(const void *first, const void *second)
{
    const sr_entry *a = first, *b = second;
    const double lead = a->header.frame.info.capture_time - b->header.frame.info.capture_time;
    return lead != 0 ? (lead > 0) - (lead < 0) : strverscmp(a->name, b->name);
}

void superres_frames_sort(superres_frames *frames)
{
    if (superres_frames_count(frames) > 1)
        qsort(frames->entries, (size_t)frames->count, sizeof *frames->entries, by_time_and_name);
}

int32_t superres_frames_count(const superres_frames *frames)
{
    return frames ? frames->count : 0;
}

superres_status sr_check_index(const superres_frames *frames, int index, superres_error *error)
{
    if (!frames || index < 0 || index >= frames->count)
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT, "there is no frame %d among %d", index,
                       superres_frames_count(frames));
    return SUPERRES_OK;
}

const char *superres_frames_name(const superres_frames *frames, int32_t index)
{
    return sr_check_index(frames, index, NULL) == SUPERRES_OK ? frames->entries[index].name : NULL;
}

int32_t superres_frames_find(const superres_frames *frames, const char *path)
{
    if (!frames || !path)
        return -1;
    int index = -1;
    char *file = sr_split_frame_name(path, &index);
    sr_file_identity sought;
    const bool exists = sr_file_identify(file ? file : path, &sought);
    free(file);
    return exists ? find_frame(frames, &sought, index) : -1;
}

superres_status superres_frames_describe(const superres_frames *frames, int32_t index,
                                         superres_frame_info *info, superres_error *error)
{
    SR_TRY(sr_check_index(frames, index, error));
    if (!info || info->size < sizeof info->size)
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT, "the frame info must state its size");
    sr_copy_sized(info, &frames->entries[index].header.frame.info);
    return SUPERRES_OK;
}

#include "viewer/state/roll.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A burst is called after the first thing that was opened: a folder, or a file less its ending. */
static void name_roll(sr_roll *roll, const char *source)
{
    char folder[SR_PATH_BYTES];
    sr_full_path(source, folder);
    const bool is_folder = sr_path_is_folder(folder);
    const char *name = sr_path_name(is_folder ? folder : source), *ending = strrchr(name, '.');
    const size_t length =
        !is_folder && ending && ending > name ? (size_t)(ending - name) : strlen(name);
    snprintf(roll->name, sizeof roll->name, "%.*s", (int)length, name);
}

static bool add_frame(sr_roll *roll, const char *path, const superres_frame_info *info,
                      double moment)
{
    if (!roll->frames || !sr_listing_add(&roll->files, strdup(path))) {
        sr_roll_clear(roll);
        return false;
    }
    roll->frames[roll->files.count - 1] = (sr_roll_frame){.exposure_time = info->exposure_time,
                                                          .iso = info->iso,
                                                          .capture_time = info->capture_time,
                                                          .moment = moment};
    if (roll->files.count == 1)
        roll->shape = info->orientation >= 5
                          ? (sr_shape){info->height, info->width, info->orientation}
                          : (sr_shape){info->width, info->height, info->orientation};
    return true;
}

bool sr_roll_describe(sr_roll *roll, const superres_frames *frames, const sr_listing *sources)
{
    const int count = superres_frames_count(frames);
    *roll = (sr_roll){.frames = calloc((size_t)count, sizeof *roll->frames)};
    name_roll(roll, sources->paths[0]);
    for (int i = 0; i < count; i++) {
        superres_frame_info info = {.size = sizeof info};
        superres_frames_describe(frames, i, &info, NULL);
        if (!add_frame(roll, superres_frames_name(frames, i), &info,
                       superres_frames_moment(frames, i)))
            return false;
    }
    return true;
}

bool sr_roll_describe_clip(sr_roll *roll, const char *path, const superres_frame_info *first)
{
    *roll = (sr_roll){.frames = calloc(1, sizeof *roll->frames)};
    name_roll(roll, path);
    return add_frame(roll, path, first, 0);
}

void sr_roll_clear(sr_roll *roll)
{
    sr_listing_free(&roll->files);
    free(roll->frames);
    *roll = (sr_roll){0};
}

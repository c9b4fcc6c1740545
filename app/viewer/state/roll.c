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

bool sr_roll_describe(sr_roll *roll, const superres_frames *frames, const sr_listing *sources)
{
    const int count = superres_frames_count(frames);
    *roll = (sr_roll){.frames = calloc((size_t)count, sizeof *roll->frames)};
    for (int i = 0; i < count; i++) {
        if (!roll->frames ||
            !sr_listing_add(&roll->files, strdup(superres_frames_name(frames, i)))) {
            sr_roll_clear(roll);
            return false;
        }
        superres_frame_info info = {.size = sizeof info};
        superres_frames_describe(frames, i, &info, NULL);
        roll->frames[i].exposure_time = info.exposure_time;
        roll->frames[i].iso = info.iso;
        roll->frames[i].capture_time = info.capture_time;
        if (i == 0) {
            roll->shape = info.orientation >= 5
                              ? (sr_shape){info.height, info.width, info.orientation}
                              : (sr_shape){info.width, info.height, info.orientation};
        }
    }
    name_roll(roll, sources->paths[0]);
    return true;
}

void sr_roll_clear(sr_roll *roll)
{
    sr_listing_free(&roll->files);
    free(roll->frames);
    *roll = (sr_roll){0};
}

#include "viewer/state/roll.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A burst is called after its folder; a lone file, or files of the working folder, after the first
 * of them. */
static void name_roll(sr_roll *roll, const sr_listing *sources)
{
    const char *first = roll->files.paths[0], *file = sr_path_name(first);
    const bool is_lone_file = roll->files.count == 1 && strcmp(sources->paths[0], first) == 0;
    char *folder = is_lone_file ? NULL : strndup(first, (size_t)(file - first));
    char *resolved = folder ? sr_path_resolve(folder) : NULL;
    if (resolved && *sr_path_name(resolved)) {
        snprintf(roll->name, sizeof roll->name, "%s", sr_path_name(resolved));
    } else {
        const char *ending = strrchr(file, '.');
        const size_t length = ending && ending > file ? (size_t)(ending - file) : strlen(file);
        snprintf(roll->name, sizeof roll->name, "%.*s", (int)length, file);
    }
    free(resolved);
    free(folder);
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
        if (i == 0) {
            roll->shape = info.orientation >= 5
                              ? (sr_shape){info.height, info.width, info.orientation}
                              : (sr_shape){info.width, info.height, info.orientation};
            name_roll(roll, sources);
        }
    }
    return true;
}

void sr_roll_clear(sr_roll *roll)
{
    sr_listing_free(&roll->files);
    free(roll->frames);
    *roll = (sr_roll){0};
}

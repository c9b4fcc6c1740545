/* Why a group is what it is, in words. */
#include "card/shot.h"

#include <math.h>

static void explain_start(const sr_shot *shot, char *text, size_t size)
{
    static const char *const texts[] = {
        [SR_FIRST_IN_FOLDER] = "first in its folder",
        [SR_HOLDS_BURST] = "the file before holds a burst of its own",
        [SR_OTHER_CAMERA] = "another camera than the shot before",
        [SR_OTHER_SIZE] = "another size than the shot before",
        [SR_OTHER_FORMAT] = "another format than the shot before",
        [SR_LATER] = "the shot before has no capture time",
        [SR_OTHER_SCENE] = "another scene than the shot before",
        [SR_PANNED] = "the view has moved by a quarter since the burst before began",
    };
    if (shot->is_clip)
        snprintf(text, size, "%s of %.1f s", shot->is_film ? "a photo's film" : "a video",
                 shot->seconds);
    else if (shot->frame_count > 1)
        snprintf(text, size, "one file with %d frames", shot->frame_count);
    else if (shot->difference == SR_LATER && shot[-1].info.capture_time != 0)
        snprintf(text, size, "%.0f s after the shot before",
                 fabs(shot->info.capture_time - shot[-1].info.capture_time));
    else
        snprintf(text, size, "%s", texts[shot->difference]);
}

void sr_explain_group(sr_group *group)
{
    const sr_shot *first = group->shots[0], *last = first;
    float shortest = first->info.exposure_time, longest = shortest;
    for (int32_t i = 1; i < group->count; i++) {
        if (group->shots[i]->problem)
            continue;
        last = group->shots[i];
        shortest = fminf(shortest, last->info.exposure_time);
        longest = fmaxf(longest, last->info.exposure_time);
    }
    char start[96], time[48] = "no capture times", bracket[48] = "";
    explain_start(first, start, sizeof start);
    if (first->info.capture_time != 0)
        snprintf(time, sizeof time, "within %.1f s",
                 last->info.capture_time - first->info.capture_time);
    if (shortest > 0 && longest > 1.2f * shortest)
        snprintf(bracket, sizeof bracket, ", a bracket of %.1f EV", log2f(longest / shortest));
    if (last == first)
        snprintf(group->reason, sizeof group->reason, "%s", start);
    else
        snprintf(group->reason, sizeof group->reason, "%s; %s, %d x %d, %s, one scene%s", start,
                 *first->info.camera ? first->info.camera : "no camera name", first->info.width,
                 first->info.height, time, bracket);
}

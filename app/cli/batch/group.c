/* Sorting a card's shots into bursts.
 *
 * A shot joins the group of the nearest of the few shots before it from which nothing tells it
 * apart. Looking back past one lets a burst survive a spoiled frame, and two be interleaved. As no
 * shot depends on distant ones, shards agree on every group while each decodes only its share.
 */
#include "cli/batch/card.h"
#include "common/console.h"
#include "os/parallel.h"
#include "os/thread.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    REACH = 8,         /* shots looked back over */
    UNTIMED_REACH = 2, /* where no clock says which of them belong together */
    BYTES_PER_DECODED_SAMPLE = 8
};

static const double longest_pause = 4; /* seconds, beyond what the exposures explain */
static const uint64_t usual_memory = 2000000000;

typedef struct {
    sr_card *card;
    int32_t begin, end;           /* the shard's share */
    int32_t looked_to, linked_to; /* shots before these have a thumbnail, and a link */
    int32_t threads;
} grouping;

static long number_at_end(const sr_shot *shot)
{
    const char *digit = shot->name + strlen(shot->name) - strlen(sr_shot_ending(shot));
    while (digit > shot->name && isdigit((unsigned char)digit[-1]))
        digit--;
    return strtol(digit, NULL, 10) % 10000;
}

/* The 100 of DCIM/100CANON/IMG_0001.CR3; 0 in a folder that no camera named. */
static long folder_number(const sr_shot *shot)
{
    const ptrdiff_t length = sizeof "100CANON/" - 1, room = shot->name - shot->relative;
    if (room < length || (room > length && shot->name[-length - 1] != '/'))
        return 0;
    return strtol(shot->name - length, NULL, 10);
}

/* A camera whose folder is full goes on in the next, even within a burst. */
static bool rolls_over(const sr_shot *earlier, const sr_shot *later)
{
    return earlier->info.capture_time != 0 && folder_number(earlier) > 0 &&
           folder_number(later) == folder_number(earlier) + 1 &&
           number_at_end(later) == number_at_end(earlier) % 9999 + 1;
}

static sr_difference compare_headers(const sr_shot *earlier, const sr_shot *later)
{
    const superres_frame_info *a = &earlier->info, *b = &later->info;
    if (sr_compare_folders(earlier, later) != 0 && !rolls_over(earlier, later))
        return SR_FIRST_IN_FOLDER;
    if (strcmp(a->camera, b->camera) != 0)
        return SR_OTHER_CAMERA;
    if (a->width != b->width || a->height != b->height)
        return SR_OTHER_SIZE;
    if (a->channels != b->channels || a->pattern_width != b->pattern_width ||
        strcasecmp(sr_shot_ending(earlier), sr_shot_ending(later)) != 0)
        return SR_OTHER_FORMAT;
    /* The time may be that of an exposure's start or end, and a dark frame may follow it. */
    const double exposures = 2 * fmaxf(a->exposure_time, b->exposure_time);
    return fabs(b->capture_time - a->capture_time) > exposures + longest_pause ? SR_LATER
                                                                               : SR_NO_DIFFERENCE;
}

static bool may_follow(const sr_card *card, int32_t earlier, int32_t later)
{
    if (earlier < 0 || later >= card->shot_count)
        return false;
    const sr_shot *a = &card->shots[earlier], *b = &card->shots[later];
    return a->info.width &&
           later - earlier <= (b->info.capture_time != 0 ? REACH : UNTIMED_REACH) &&
           compare_headers(a, b) == SR_NO_DIFFERENCE;
}

static superres_status read_thumbnail(sr_shot *shot, superres_frames *frames, superres_error *error)
{
    superres_status status = superres_frames_add_path(frames, shot->path, false, error);
    if (status != SUPERRES_OK)
        return status;
    const size_t stride = (size_t)shot->info.width * shot->info.channels * sizeof(uint16_t);
    uint16_t *samples = malloc(stride * shot->info.height);
    const superres_rect whole = {0, 0, shot->info.width, shot->info.height};
    shot->thumbnail = malloc(sizeof *shot->thumbnail);
    status = samples && shot->thumbnail
                 ? superres_frames_read(frames, 0, &whole, samples, stride, error)
                 : sr_refuse(error, SUPERRES_ERROR_MEMORY, "out of memory for %s", shot->path);
    if (status == SUPERRES_OK)
        sr_make_thumbnail(&shot->info, samples, shot->thumbnail);
    free(samples);
    return status;
}

/* Shots that their headers already set apart are never decoded. */
static void look_at(void *user, int32_t index)
{
    const grouping *work = user;
    bool has_company = false;
    for (int32_t step = 1; step <= REACH; step++)
        has_company |= may_follow(work->card, index - step, index) ||
                       may_follow(work->card, index, index + step);
    if (!has_company)
        return;
    const double share = (double)(index - work->begin) / (work->end - work->begin);
    sr_console_listener.progress(NULL, "finding bursts", fmin(fmax(share, 0), 1));
    sr_shot *shot = &work->card->shots[index];
    superres_frames *frames = NULL;
    superres_error error;
    if (superres_frames_create(NULL, &frames, &error) != SUPERRES_OK ||
        read_thumbnail(shot, frames, &error) != SUPERRES_OK) {
        shot->problem = strdup(error.message);
        free(shot->thumbnail);
        shot->thumbnail = NULL;
    }
    superres_frames_destroy(frames);
}

/* Leaves in `first` the shot that this one follows, or itself. */
static void link_shot(void *user, int32_t index)
{
    const sr_card *card = ((const grouping *)user)->card;
    sr_shot *shot = &card->shots[index];
    const bool after_another = index > 0 && shot[-1].info.width;
    shot->first = index;
    shot->difference = after_another ? compare_headers(shot - 1, shot) : SR_FIRST_IN_FOLDER;
    if (shot->difference == SR_NO_DIFFERENCE)
        shot->difference = SR_OTHER_SCENE;
    for (int32_t earlier = index - 1; earlier >= index - REACH && shot->thumbnail; earlier--) {
        if (!may_follow(card, earlier, index) || !card->shots[earlier].thumbnail)
            continue;
        shot->likeness =
            fmaxf(shot->likeness, sr_likeness(card->shots[earlier].thumbnail, shot->thumbnail));
        if (shot->likeness >= SR_ALIKE) {
            shot->first = earlier;
            return;
        }
    }
}

/* Finds the group of each shot before `end`. Gives the last shot so far of the shard's groups. */
static int32_t link_up_to(grouping *work, int32_t end, int32_t last_owned)
{
    sr_shot *shots = work->card->shots;
    sr_parallel_range(work->looked_to, end, work->threads, look_at, work);
    sr_parallel_range(work->linked_to, end, sr_core_count(), link_shot, work);
    for (int32_t i = work->linked_to; i < end; i++) {
        shots[i].first = shots[shots[i].first].first;
        if (shots[i].first >= work->begin && shots[i].first < work->end)
            last_owned = i;
    }
    work->looked_to = work->linked_to = end;
    return last_owned;
}

static int32_t decoding_threads(const sr_card *card, uint64_t memory_limit)
{
    uint64_t largest = 1;
    for (int32_t i = 0; i < card->shot_count; i++) {
        const superres_frame_info *info = &card->shots[i].info;
        const uint64_t samples = (uint64_t)info->width * info->height * info->channels;
        largest = samples > largest ? samples : largest;
    }
    const uint64_t fitting =
        (memory_limit ? memory_limit : usual_memory) / (largest * BYTES_PER_DECODED_SAMPLE);
    return fitting < (uint64_t)sr_core_count() ? (int32_t)fitting : sr_core_count();
}

static void explain_start(const sr_shot *shot, FILE *reason)
{
    static const char *const texts[] = {
        [SR_FIRST_IN_FOLDER] = "first in its folder",
        [SR_OTHER_CAMERA] = "another camera than the shot before",
        [SR_OTHER_SIZE] = "another size than the shot before",
        [SR_OTHER_FORMAT] = "another format than the shot before",
        [SR_LATER] = "the shot before has no capture time",
    };
    if (shot->difference == SR_OTHER_SCENE)
        fprintf(reason, "another scene than the shot before (likeness %.2f)", shot->likeness);
    else if (shot->difference == SR_LATER && shot[-1].info.capture_time != 0)
        fprintf(reason, "%.0f s after the shot before",
                fabs(shot->info.capture_time - shot[-1].info.capture_time));
    else
        fputs(texts[shot->difference], reason);
}

static void explain(sr_group *group, const sr_shot *last)
{
    const sr_shot *first = group->first;
    FILE *reason = fmemopen(group->reason, sizeof group->reason - 1, "w");
    if (!reason)
        return;
    explain_start(first, reason);
    float least = 1, shortest = INFINITY, longest = 0;
    for (const sr_shot *shot = first; shot <= last; shot++) {
        if (shot->first != first->first)
            continue;
        least = shot == first ? least : fminf(least, shot->likeness);
        shortest = fminf(shortest, shot->info.exposure_time);
        longest = fmaxf(longest, shot->info.exposure_time);
    }
    if (last != first) {
        fprintf(reason, "; %s, %d x %d, ",
                *first->info.camera ? first->info.camera : "no camera name", first->info.width,
                first->info.height);
        if (first->info.capture_time != 0)
            fprintf(reason, "within %.1f s", last->info.capture_time - first->info.capture_time);
        else
            fputs("no capture times", reason);
        fprintf(reason, ", likeness %.2f or more", least);
        if (shortest > 0 && longest > 1.2f * shortest)
            fprintf(reason, ", a bracket of %.1f EV", log2f(longest / shortest));
    }
    fclose(reason);
}

/* A damaged file counts among the frames of the burst whose names enclose its own. */
static bool lies_between(const sr_shot *shot, const sr_shot *first, const sr_shot *last)
{
    return shot->problem && sr_compare_folders(shot, first) == 0 &&
           strcasecmp(sr_shot_ending(shot), sr_shot_ending(first)) == 0 &&
           strverscmp(first->name, shot->name) < 0 && strverscmp(shot->name, last->name) < 0;
}

static bool gather(const sr_card *card, int32_t index, sr_group *group)
{
    const sr_shot *const first = &card->shots[index], *const end = card->shots + card->shot_count;
    const sr_shot *last = first;
    for (const sr_shot *shot = first; shot < end && shot - last <= REACH; shot++)
        last = shot->first == index ? shot : last;
    /* Files with bad headers stand at the end of their folder. */
    const sr_shot *stop = last + 1;
    while (last != first && stop < end && sr_compare_folders(stop, first) == 0)
        stop++;
    *group = (sr_group){.first = first, .paths = calloc((size_t)(stop - first), sizeof(char *))};
    if (!group->paths)
        return false;
    for (const sr_shot *shot = first; shot < stop; shot++) {
        /* Other damage beyond `last` is found by some shards and not by others. */
        const bool known = shot <= last || !shot->info.width;
        if (shot->first == index || (known && lies_between(shot, first, last)))
            group->paths[group->count++] = shot->path;
    }
    if (!first->problem)
        explain(group, last);
    return true;
}

superres_status sr_card_group(sr_card *card, sr_shard shard, uint64_t memory_limit,
                              superres_error *error)
{
    const int32_t count = card->shot_count;
    const int32_t begin = (int32_t)((int64_t)count * (shard.number - 1) / shard.count);
    const int32_t end = (int32_t)((int64_t)count * shard.number / shard.count);
    if (begin == end)
        return SUPERRES_OK;
    grouping work = {
        .card = card,
        .begin = begin,
        .end = end,
        .looked_to = begin > REACH ? begin - REACH : 0,
        .linked_to = begin,
        .threads = decoding_threads(card, memory_limit),
    };
    /* A burst that begins in the share is followed to its end. */
    int32_t last_owned = link_up_to(&work, end, -1);
    while (last_owned >= 0 && work.linked_to < count && work.linked_to <= last_owned + REACH)
        last_owned = link_up_to(&work, last_owned + REACH < count ? last_owned + REACH + 1 : count,
                                last_owned);

    card->groups = calloc((size_t)(end - begin), sizeof *card->groups);
    bool gathered = card->groups != NULL;
    for (int32_t i = begin; i < end && gathered; i++)
        if (card->shots[i].first == i)
            gathered = gather(card, i, &card->groups[card->group_count++]);
    if (!gathered)
        return sr_refuse(error, SUPERRES_ERROR_MEMORY, "out of memory while finding bursts");
    return SUPERRES_OK;
}

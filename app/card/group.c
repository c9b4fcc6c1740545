/* Sorting a card's shots into bursts.
 *
 * A shot follows the nearest of the few shots before it from which nothing tells it apart. Looking
 * back past one lets a burst survive a spoiled frame, and two be interleaved. As no link depends on
 * distant shots, shards agree on every chain while each decodes only its share. The shard in which
 * a chain begins follows it to its end, and cuts it where the camera has panned away.
 */
#include "card/shot.h"
#include "os/parallel.h"
#include "os/path.h"

#include <ctype.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    REACH = 8,            /* shots looked back over */
    UNTIMED_REACH = 2,    /* where no clock says which of them belong together */
    SHOTS_PER_THREAD = 8, /* decoded between one look for finished groups and the next */
    BYTES_PER_DECODED_SAMPLE = 8
};

static const double longest_pause = 4; /* seconds, beyond what the exposures explain */
static const float widest_pan = 0.25f; /* of the frame, from the first of a burst */
static const uint64_t usual_memory = 2000000000;

typedef struct {
    sr_card *card;
    int32_t begin, end;           /* the shard's share */
    int32_t looked_to, linked_to; /* shots before these have a thumbnail, and a link */
    int32_t threads, least_frames;
    const sr_card_listener *listener;
    atomic_bool cancelled;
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
    if (room < length || (room > length && !sr_is_separator(shot->name[-length - 1])))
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
    if (earlier->is_clip || later->is_clip || earlier->frame_count > 1 || later->frame_count > 1)
        return SR_HOLDS_BURST;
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

/* Shots that their headers already leave out of every burst are never decoded. */
static void look_at(void *user, int32_t index)
{
    grouping *work = user;
    sr_shot *shot = &work->card->shots[index];
    bool is_wanted = shot->frame_count >= work->least_frames;
    for (int32_t step = 1; step <= REACH; step++)
        is_wanted |= may_follow(work->card, index - step, index) ||
                     may_follow(work->card, index, index + step);
    if (!is_wanted || shot->problem || work->cancelled)
        return;
    const double share = (double)(index - work->begin) / (work->end - work->begin);
    if (sr_go_on(&work->listener->base, "finding bursts", fmin(fmax(share, 0), 1)))
        sr_decode_shot(shot);
    else
        work->cancelled = true;
}

static void link_shot(void *user, int32_t index)
{
    const sr_card *card = ((const grouping *)user)->card;
    sr_shot *shot = &card->shots[index];
    const bool after_another = index > 0 && shot[-1].info.width;
    shot->chain = shot->follows = index;
    shot->difference = after_another ? compare_headers(shot - 1, shot) : SR_FIRST_IN_FOLDER;
    if (shot->difference == SR_NO_DIFFERENCE)
        shot->difference = SR_OTHER_SCENE;
    for (int32_t earlier = index - 1; earlier >= index - REACH && shot->thumbnail; earlier--) {
        if (!may_follow(card, earlier, index) || !card->shots[earlier].thumbnail)
            continue;
        const sr_match match = sr_match_thumbnails(card->shots[earlier].thumbnail, shot->thumbnail);
        shot->likeness = fmaxf(shot->likeness, match.likeness);
        if (shot->likeness >= SR_ALIKE) {
            shot->follows = earlier;
            return;
        }
    }
}

/* The first shot of the chain of the shot at `index`. Works some way ahead, for the cores' sake. */
static int32_t chain_of(grouping *work, int32_t index)
{
    sr_shot *shots = work->card->shots;
    if (index < work->linked_to)
        return shots[index].chain;
    const int32_t limit = index < work->end ? work->end : work->card->shot_count;
    const int32_t ahead = index < work->end ? work->threads * SHOTS_PER_THREAD : REACH;
    const int32_t end = ahead < limit - index ? index + ahead : limit;
    sr_parallel_range(work->looked_to, end, work->threads, look_at, work);
    sr_parallel_range(work->linked_to, end, sr_thread_count(), link_shot, work);
    for (int32_t i = work->linked_to; i < end; i++)
        shots[i].chain = shots[shots[i].follows].chain;
    work->looked_to = work->linked_to = end;
    return shots[index].chain;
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
    return fitting < (uint64_t)sr_thread_count() ? (int32_t)fitting + !fitting : sr_thread_count();
}

/* A damaged file counts among the frames of the burst whose names enclose its own. */
static bool lies_between(const sr_shot *shot, const sr_shot *first, const sr_shot *last)
{
    return shot->problem && sr_compare_folders(shot, first) == 0 &&
           strcasecmp(sr_shot_ending(shot), sr_shot_ending(first)) == 0 &&
           strverscmp(first->name, shot->name) < 0 && strverscmp(shot->name, last->name) < 0;
}

/* Makes a group of the shots of one chain from `first` to `last`. */
static bool gather(grouping *work, const sr_shot *first, const sr_shot *last)
{
    sr_card *card = work->card;
    /* Files with bad headers stand at the end of their folder. */
    const sr_shot *stop = last + 1;
    while (last != first && stop < card->shots + card->shot_count &&
           sr_compare_folders(stop, first) == 0)
        stop++;
    const sr_shot **shots = calloc((size_t)(stop - first), sizeof(const sr_shot *));
    if (!shots)
        return false;
    sr_group *group = &card->groups[card->group_count++];
    *group = (sr_group){.shots = shots, .count = 1};
    shots[0] = first;
    for (const sr_shot *shot = first + 1; shot < stop; shot++) {
        /* Other damage beyond `last` is found by some shards and not by others. */
        const bool known = shot <= last || !shot->info.width;
        if (known && (shot->chain == first->chain || lies_between(shot, first, last)))
            shots[group->count++] = shot;
    }
    if (!first->problem)
        sr_explain_group(group);
    if (work->listener->found)
        work->listener->found(work->listener->base.user, group);
    return true;
}

/* Where a shot's view lies from that of its group's first, in cells. */
typedef struct {
    const sr_shot *shot;
    int32_t x, y;
} view;

/* Measures from one anchor while the view stays close to it, so that slow steps are
 * not rounded away. A shot that matches nothing is taken to stand where the one before did. */
static view locate(const sr_shot *shot, view *anchor, view before)
{
    const sr_thumbnail *thumbnail = shot->thumbnail;
    sr_match match = sr_match_thumbnails(anchor->shot->thumbnail, thumbnail);
    if (match.likeness < SR_ALIKE && anchor->shot != before.shot) {
        *anchor = before;
        match = sr_match_thumbnails(anchor->shot->thumbnail, thumbnail);
    }
    if (match.likeness < SR_ALIKE)
        return (view){shot, before.x, before.y};
    const view now = {shot, anchor->x + match.dx, anchor->y + match.dy};
    if (abs(match.dx) * SR_MATCH_REACH * 3 > thumbnail->width ||
        abs(match.dy) * SR_MATCH_REACH * 3 > thumbnail->height)
        *anchor = now;
    return now;
}

static bool cut_chain(grouping *work, sr_shot *first, const sr_shot *last)
{
    view anchor = {.shot = first}, before = anchor;
    for (sr_shot *shot = first + 1; shot <= last; shot++) {
        if (shot->chain != first->chain)
            continue;
        view now = locate(shot, &anchor, before);
        if ((float)abs(now.x) > widest_pan * (float)shot->thumbnail->width ||
            (float)abs(now.y) > widest_pan * (float)shot->thumbnail->height) {
            if (!gather(work, first, before.shot))
                return false;
            first = shot;
            first->difference = SR_PANNED;
            now = anchor = (view){.shot = first};
        }
        before = now;
    }
    return gather(work, first, last);
}

superres_status sr_card_group(sr_card *card, const sr_options *options,
                              const sr_card_listener *listener, superres_error *error)
{
    const int32_t count = card->shot_count;
    const sr_shard shard = options->batch.shard;
    const int32_t begin = (int32_t)((int64_t)count * (shard.number - 1) / shard.count);
    grouping work = {
        .card = card,
        .begin = begin,
        .end = (int32_t)((int64_t)count * shard.number / shard.count),
        .looked_to = begin > REACH ? begin - REACH : 0,
        .linked_to = begin,
        .threads = decoding_threads(card, options->context.memory_limit),
        .least_frames = options->batch.min_frames,
        .listener = listener,
    };
    card->groups = calloc((size_t)count + 1, sizeof *card->groups);
    bool gathered = card->groups != NULL;
    for (int32_t first = begin; first < work.end && gathered && !work.cancelled; first++) {
        if (chain_of(&work, first) != first)
            continue;
        int32_t last = first;
        for (int32_t i = first + 1; i < count && i <= last + REACH; i++)
            last = chain_of(&work, i) == first ? i : last;
        gathered = work.cancelled || cut_chain(&work, &card->shots[first], &card->shots[last]);
    }
    for (sr_shot *shot = card->shots; shot < card->shots + count; shot++) {
        free(shot->thumbnail);
        shot->thumbnail = NULL;
    }
    if (!gathered)
        return sr_refuse(error, SUPERRES_ERROR_MEMORY, "out of memory while finding bursts");
    return work.cancelled ? sr_refuse(error, SUPERRES_CANCELLED, "cancelled") : SUPERRES_OK;
}

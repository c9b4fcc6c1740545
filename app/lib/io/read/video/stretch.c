#include "io/read/video/stretch.h"

#include <stdlib.h>

#include "io/read/cursor.h"

enum {
    USUAL_FRAMES = 20,
    MARGIN = 6,        /* frames beyond the stretch, which tell of repeats and cuts at its ends */
    MOST_REPEATS = 16, /* of each frame, for which the search around a moment widens */
    SAMPLED_KEYS = 24,
    MOST_SEEN = 2 * SR_MAX_FRAMES
};

/* Pixels that are decoded in search of the best stretch: 30 s of HD, or 8 s of 4K. */
static const double SEARCHED_PIXELS = 2e9;
/* What a stretch loses, in the logarithm of its sharpness, if its ends are unlike its middle. */
static const float PRICE_OF_DRIFT = 2;

typedef struct {
    sr_clip *clip;
    const superres_listener *listener;
    int wanted;
    sr_stretch *stretch;
    int seen_count;
} search;

static sr_watch watch_for(const search *job, int frames)
{
    sr_watch watch;
    sr_watch_start(&watch, job->listener, frames);
    watch.activity = "choosing frames";
    return watch;
}

static superres_status look_through(search *job, int first, int last, superres_error *error)
{
    free(job->stretch->seen);
    job->stretch->seen = malloc((size_t)(last - first + 1) * sizeof(sr_glance));
    if (!job->stretch->seen)
        return sr_no_memory(error);
    sr_watch watch = watch_for(job, last - first + 1);
    return sr_glance_at(job->clip, first, last, &watch, job->stretch->seen, &job->seen_count,
                        error);
}

static int end_of_shot(const search *job, int at)
{
    do
        at++;
    while (at < job->seen_count && !job->stretch->seen[at].follows_cut);
    return at;
}

/* From `first` on, or as near to it as the shot from `begin` up to `end` allows. */
static void take(const search *job, int begin, int end, int first)
{
    sr_stretch *stretch = job->stretch;
    stretch->count = end - begin < job->wanted ? end - begin : job->wanted;
    stretch->taken = stretch->seen + sr_clamped(first, begin, end - stretch->count);
    stretch->is_cut = stretch->count < job->wanted && end - begin < job->seen_count;
}

static float merit_of(const sr_glance *first, int count)
{
    float sum = 0;
    for (int i = 0; i < count; i++)
        sum += first[i].sharpness;
    const sr_glance *middle = &first[count / 2];
    const float drift = sr_unlikeness(first, middle) + sr_unlikeness(middle, &first[count - 1]);
    return sum / (float)count - PRICE_OF_DRIFT * drift;
}

/* The most frames that any shot can give, and of such stretches the best. */
static void take_best(const search *job)
{
    sr_stretch *stretch = job->stretch;
    float best = 0;
    for (int begin = 0, end; begin < job->seen_count; begin = end) {
        end = end_of_shot(job, begin);
        const int count = end - begin < job->wanted ? end - begin : job->wanted;
        for (int first = begin; first + count <= end && count >= stretch->count; first++) {
            const float merit = merit_of(&stretch->seen[first], count);
            if (count > stretch->count || merit > best) {
                best = merit;
                take(job, begin, end, first);
            }
        }
    }
    stretch->is_best = stretch->count == job->wanted && stretch->count < job->seen_count;
}

/* A clip that is too long to decode is judged by some of its key frames. */
static superres_status find_sharpest_key(const search *job, int *sharpest, superres_error *error)
{
    sr_watch watch = watch_for(job, SAMPLED_KEYS);
    watch.activity = "sampling the clip";
    float best = -INFINITY;
    for (int i = 0, before = -1, count; i < SAMPLED_KEYS; i++) {
        const int key = sr_clip_key(job->clip, (int)((i + 0.5) * job->clip->count / SAMPLED_KEYS));
        sr_glance glance = {.sharpness = -INFINITY};
        if (key != before)
            SR_TRY(sr_glance_at(job->clip, key, key, &watch, &glance, &count, error));
        if (glance.sharpness > best) {
            best = glance.sharpness;
            *sharpest = key;
        }
        before = key;
    }
    return SUPERRES_OK;
}

static superres_status search_everywhere(search *job, bool from_start, superres_error *error)
{
    sr_clip *clip = job->clip;
    const double affordable = SEARCHED_PIXELS / clip->planes.width / clip->planes.height;
    int span = sr_clamped(affordable, 2 * job->wanted, MOST_SEEN), middle = 0;
    SR_TRY(
        sr_clip_list_frames(clip, 0, from_start ? span : SR_MAX_CLIP_FRAMES, job->listener, error));
    if (clip->count > span && !from_start && !clip->is_untimed) {
        SR_TRY(find_sharpest_key(job, &middle, error));
        span = sr_clamped(span / 2.0, 2 * job->wanted, span);
    }
    span = span < clip->count ? span : clip->count;
    const int first = sr_clamped(middle - span / 2.0, 0, clip->count - span);
    SR_TRY(look_through(job, first, first + span - 1, error));
    if (from_start && end_of_shot(job, 0) >= job->wanted)
        take(job, 0, job->wanted, 0);
    else
        take_best(job);
    job->stretch->is_limited = from_start && (span < clip->count || job->seen_count > job->wanted);
    return SUPERRES_OK;
}

static int widest_reach(const search *job)
{
    return sr_clamped((double)MOST_REPEATS * job->wanted, 0, MOST_SEEN / 2) + MARGIN;
}

/* Looks further while repeats, a cut or an end of the clip leave the stretch short. */
static superres_status search_around(search *job, int middle, superres_error *error)
{
    sr_stretch *stretch = job->stretch;
    for (int reach = job->wanted / 2 + MARGIN;;
         reach = sr_clamped(2.5 * reach, 0, widest_reach(job))) {
        const int first = sr_clamped(middle - reach, 0, middle);
        const int last = sr_clamped(middle + reach, middle, job->clip->count - 1);
        SR_TRY(look_through(job, first, last, error));
        int at = job->seen_count - 1;
        while (stretch->seen[at].index > middle)
            at--;
        stretch->seen[at].index = middle; /* in place of a frame that it repeats */
        int begin = at;
        while (begin > 0 && !stretch->seen[begin].follows_cut)
            begin--;
        const int end = end_of_shot(job, at);
        take(job, begin, end, at - job->wanted / 2);
        const bool is_open =
            (begin == 0 && first > 0) || (end == job->seen_count && last + 1 < job->clip->count);
        if (stretch->count == job->wanted || !is_open || reach >= widest_reach(job))
            return SUPERRES_OK;
    }
}

static superres_status find_moment(const search *job, double moment, superres_error *error)
{
    const sr_clip *clip = job->clip;
    double length = clip->seconds;
    if (length <= 0 || moment <= length)
        SR_TRY(sr_clip_list_frames(job->clip, moment, widest_reach(job), job->listener, error));
    if (length <= 0 && clip->is_all_known) /* a recording that was streamed states no length */
        length = sr_clip_seconds(clip, clip->count - 1) + (clip->rate > 0 ? 1 / clip->rate : 0);
    if (length > 0 && moment > length)
        return sr_fail(error, SUPERRES_ERROR_INPUT, "it has no moment %g s; it lasts %.2f s",
                       moment, length);
    int at = 0;
    while (at + 1 < clip->count &&
           sr_clip_seconds(clip, at) + sr_clip_seconds(clip, at + 1) < 2 * moment)
        at++;
    job->stretch->moment = at;
    return SUPERRES_OK;
}

superres_status sr_choose_stretch(sr_clip *clip, const superres_clip_options *options, int around,
                                  const superres_listener *listener, sr_stretch *stretch,
                                  superres_error *error)
{
    *stretch = (sr_stretch){.moment = -1};
    const int usual = options->whole ? SR_MAX_FRAMES : USUAL_FRAMES;
    search job = {clip, listener, options->frames ? options->frames : usual, stretch, 0};
    if (options->use_moment) {
        SR_TRY(find_moment(&job, options->moment, error));
        return search_around(&job, stretch->moment, error);
    }
    if (around >= 0)
        SR_TRY(sr_clip_list_frames(clip, 0, around + widest_reach(&job), listener, error));
    if (around >= 0 && around < clip->count)
        return search_around(&job, around, error);
    return search_everywhere(&job, job.wanted == SR_MAX_FRAMES, error);
}

#include "analysis/light/exposure.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/light/histogram.h"
#include "os/parallel.h"

typedef struct {
    sr_frame_state *state;
    const superres_frame_info *info;
    sr_histogram histogram;
    float key; /* to sort by */
} shot;

static int by_key(const void *one, const void *other)
{
    const float a = ((const shot *)one)->key, b = ((const shot *)other)->key;
    return (a > b) - (a < b);
}

static float ratio_if_known(float value, float base)
{
    return value > 0 && base > 0 ? value / base : 1;
}

static float tagged_ratio(const shot *frame, const shot *base)
{
    const superres_frame_info *a = frame->info, *b = base->info;
    return ratio_if_known(a->exposure_time, b->exposure_time) * ratio_if_known(a->iso, b->iso) /
           sr_square(ratio_if_known(a->f_number, b->f_number));
}

static bool are_near(float one, float other)
{
    return one < SR_SAME_EXPOSURE * other && other < SR_SAME_EXPOSURE * one;
}

/* Each frame is compared with one that is a little darker, since the ends of a wide bracket have
 * nothing in common. */
static void chain_exposures(shot *shots, int count, bool trusts_tags)
{
    for (int n = 0; n < count; n++)
        shots[n].key = shots[n].histogram.mean;
    qsort(shots, count, sizeof *shots, by_key);
    shots[0].state->exposure = 1;
    for (int n = 1, base = 0; n < count; n++) {
        const float tagged = tagged_ratio(&shots[n], &shots[base]);
        const float ratio =
            trusts_tags && shots[n].info->exposure_time > 0
                ? tagged
                : sr_exposure_ratio(&shots[n].histogram, &shots[base].histogram, tagged);
        shots[n].state->exposure = sr_clamp(
            shots[base].state->exposure * sr_clamp(ratio, 0x1p-14f, 0x1p14f), 0x1p-24f, 0x1p24f);
        if (!are_near(ratio, 1) || !shots[base].histogram.is_lit)
            base = n;
    }
}

static int form_groups(shot *shots, int count)
{
    for (int n = 0; n < count; n++)
        shots[n].key = shots[n].state->exposure;
    qsort(shots, count, sizeof *shots, by_key);
    int group = 0;
    for (int n = 0, first = 0; n < count; n++) {
        if (!are_near(shots[n].key, shots[first].key)) {
            first = n;
            group++;
        }
        shots[n].state->group = group;
        shots[n].state->exposure = shots[first].key;
    }
    return group + 1;
}

/* How bright a frame came out over another, beyond what their tags say. */
static float surprise(const shot *frame, const shot *base)
{
    return frame->state->exposure / base->state->exposure / tagged_ratio(frame, base);
}

/* A dark frame was not meant if it shows nothing, or if most frames keep to their tags and it falls
 * far short. A bracket without tags has no such majority, or no such gap. */
static bool is_too_dark(const shot *frame, const shot *typical, bool has_majority)
{
    const bool has_tags = frame->info->exposure_time > 0 && typical->info->exposure_time > 0;
    const float doubt = !frame->histogram.is_lit                    ? 1
                        : !has_majority                             ? INFINITY
                        : !has_tags                                 ? 4
                        : are_near(tagged_ratio(frame, typical), 1) ? 1
                                                                    : 2;
    return surprise(frame, typical) * powf(SR_DARK_SHORTFALL, doubt) < 1;
}

static void mark_dark_frames(shot *shots, int count)
{
    const shot first = shots[0];
    int unlit = 0, alike = 0;
    for (int n = 0; n < count; n++) {
        shots[n].key = shots[n].histogram.is_lit ? surprise(&shots[n], &first) : 0;
        unlit += !shots[n].histogram.is_lit;
    }
    if (unlit == count)
        return;
    qsort(shots, count, sizeof *shots, by_key);
    const shot *typical = &shots[(unlit + count) / 2];
    for (int n = unlit; n < count; n++)
        alike += are_near(shots[n].key, typical->key);
    for (int n = 0; n < count; n++)
        shots[n].state->seems_dark =
            is_too_dark(&shots[n], typical, 3 * alike >= 2 * (count - unlit));
}

typedef struct {
    const sr_engine *engine;
    sr_frame_state *frames;
    const sr_probes *probes;
    shot *shots;
} census;

static void describe_shot(void *user, int index)
{
    const census *c = user;
    const superres_frame_info *info = &sr_frame_of(c->engine, index)->info;
    sr_frame_state *frame = &c->frames[index];
    c->shots[index] =
        (shot){frame, info, sr_count_levels(info, c->probes->balance, c->probes, index), 0};
    frame->level = c->shots[index].histogram.mean;
    frame->blown = c->shots[index].histogram.blown;
}

superres_status sr_group_exposures(const sr_engine *engine, sr_frame_state *frames, int *groups,
                                   const sr_probes *probes, bool trusts_tags, superres_error *error)
{
    const int count = engine->source.count;
    shot *shots = malloc(count * sizeof *shots);
    if (!shots)
        return sr_fail(error, SUPERRES_ERROR_MEMORY, "no memory to compare the exposures");
    sr_parallel_for(count, describe_shot, &(census){engine, frames, probes, shots});
    chain_exposures(shots, count, trusts_tags);
    *groups = form_groups(shots, count);
    mark_dark_frames(shots, count);
    free(shots);
    return SUPERRES_OK;
}

#include "render/plan.h"

#include <float.h>
#include <math.h>

#include "engine/pattern.h"

/* What pass 1 found that costs rounds or memory. */
typedef struct {
    int used;
    bool restless;
    int streak_reach;
    float median_streak, short_streak, shortest_streak; /* pixels */
    float restoring;
    bool developed, is_bracket;
} burden;

static sr_schedule schedule_for(superres_quality quality)
{
    switch (quality) {
    case SUPERRES_QUALITY_FAST:
        return (sr_schedule){1,       4,    SR_FAST_LOWEST, SR_FAST_STRENGTH, SR_FAST_YIELDING,
                             FLT_MAX, false};
    case SUPERRES_QUALITY_BEST:
        return (sr_schedule){6,       4,    SR_NORMAL_LOWEST, SR_BEST_STRENGTH, SR_BEST_YIELDING,
                             FLT_MAX, false};
    default:
        return (sr_schedule){
            3, 4, SR_NORMAL_LOWEST, SR_NORMAL_STRENGTH, SR_NORMAL_YIELDING, FLT_MAX, false};
    }
}

/* None has seen developed frames that form a bracket. */
static const sr_network *network_for(sr_wishes wishes, burden found)
{
    if (wishes.purpose != SR_FOR_MERGE || wishes.quality == SUPERRES_QUALITY_FAST ||
        (found.developed && found.is_bracket))
        return NULL;
    return sr_network_for(found.developed, wishes.quality == SUPERRES_QUALITY_BEST);
}

static sr_plan plan_for(const sr_mosaic *mosaic, int frames, bool resident, sr_wishes wishes,
                        burden found)
{
    const bool merges = wishes.mode == SUPERRES_MODE_MERGE;
    const bool is_best = wishes.quality == SUPERRES_QUALITY_BEST;
    sr_plan plan = {
        .mode = wishes.mode,
        .frames = frames,
        .planes = mosaic->planes,
        .keeps_sums = frames > SR_BATCH || !resident || wishes.purpose == SR_FOR_SAMPLES,
        .trusts_all = sr_is_long_exposure(wishes.mode) && wishes.purpose != SR_FOR_MERGE,
        .follows_dense = merges && found.restless,
        .streak_reach = found.streak_reach,
        .median_streak = found.median_streak,
        .restoring = merges ? found.restoring : 0,
        .network = network_for(wishes, found),
        .is_developed = found.developed,
        .denoise = wishes.denoise,
        .cut = FLT_MAX};
    plan.softness =
        plan.restoring * sr_ramp(found.shortest_streak, 2 * SR_RESTORE_FROM, 6 * SR_RESTORE_FROM);
    /* The camera has sharpened developed frames, and that comes back with what is restored. A
     * network takes over the first part of what they get. */
    const float learned = plan.network && found.developed ? 1 / SR_LEARNED_SHARPEN : 0;
    const float ordinary = SR_DEVELOPED_SHARPEN * sr_max(wishes.sharpen - learned, 0);
    plan.learned_sharpen = learned > 0 ? sr_min(wishes.sharpen / learned, 1) : 0;
    plan.sharpen = sr_mix(ordinary, wishes.sharpen, found.developed ? plan.softness : 1);
    /* A lone frame is solved only for a network, or if its mosaic has no good demosaic. */
    const bool is_demosaic =
        found.used == 1 && !plan.network && (sr_is_bayer(mosaic) || mosaic->planes == 3);
    if (wishes.purpose == SR_FOR_FRAME || (wishes.purpose == SR_FOR_MERGE && is_demosaic))
        return plan;
    plan.round_count = (int)ceilf(SR_MOST_DESCENTS * sr_min(plan.restoring, 1));
    /* A first solve pays where much is read from the model. */
    const bool is_shaken = found.median_streak > SR_FINER_MODEL_FROM;
    if (merges && found.used > 1 &&
        (is_best || (is_shaken && wishes.quality == SUPERRES_QUALITY_NORMAL))) {
        sr_schedule first =
            schedule_for(is_best && is_shaken ? SUPERRES_QUALITY_NORMAL : SUPERRES_QUALITY_FAST);
        first.sweeps /= is_best ? 1 : 2;
        first.is_rough = !is_best;
        first.longest_streak = found.is_bracket ? FLT_MAX : found.short_streak;
        plan.rounds[plan.round_count++] = first;
    }
    plan.rounds[plan.round_count++] = schedule_for(wishes.quality);
    /* Compression blurs colour more than any fringe. */
    if (wishes.quality != SUPERRES_QUALITY_FAST && !found.developed)
        plan.fringe_share = sr_min(wishes.sharpen, 1);
    return plan;
}

/* The longest streak among that many of the sharpest frames. */
static float streak_of_sharpest(const sr_analysis *analysis, int enough)
{
    float longest = 0;
    for (int index = 0; index < analysis->count; index++) {
        const float own = analysis->frames[index].shake.length;
        int sharper = 0;
        for (int other = 0; other < analysis->count; other++)
            sharper +=
                sr_frame_counts(analysis, other) && analysis->frames[other].shake.length < own;
        longest = sharper < enough ? sr_max(longest, own) : longest;
    }
    return longest;
}

sr_plan sr_make_plan(const sr_engine *engine, const sr_analysis *analysis, sr_wishes wishes)
{
    burden found = {.used = sr_frames_used(analysis),
                    .restless = sr_restless_share(analysis) > 0,
                    .developed = sr_frame_of(engine, analysis->reference)->color.already_toned,
                    .is_bracket = analysis->range > 0};
    if (analysis->shake.found) {
        found.streak_reach = analysis->filters.reach;
        found.restoring = analysis->filters.restoring;
        found.median_streak = streak_of_sharpest(analysis, found.used / 2 + 1);
        found.shortest_streak = streak_of_sharpest(analysis, 1);
        /* Enough for a model: the others would add more errors than they take out noise. */
        found.short_streak = streak_of_sharpest(analysis, sr_imax(6, 2 * found.used / 5));
    }
    sr_plan plan =
        plan_for(&engine->mosaic, analysis->count, engine->store.resident, wishes, found);
    const float fair_light = 1e-5f; /* the merged variance of mid-grey */
    const float noisiness = sr_variance(sr_merged_noise(analysis), SR_MIDDLE_GREY) / fair_light;
    plan.noisiness = sr_clamp(noisiness, 0.1f, 100);
    /* The more say the prior has, the further it must carry what the cells tell. */
    for (int n = 0; n < plan.round_count; n++)
        plan.rounds[n].lowest *= powf(sr_clamp(noisiness, 0.02f, 1), -SR_NOISE_POWER);
    const float *balance = analysis->balance;
    if (wishes.cut_early)
        plan.cut = sr_min(balance[0], sr_min(balance[1], balance[2]));
    return plan;
}

sr_plan sr_largest_plan(const sr_mosaic *mosaic, int frames, bool resident, sr_wishes wishes)
{
    const burden calm = {.used = 2},
                 worst = {frames, true, SR_STREAK_REACH + 1, SR_STREAK_REACH, FLT_MAX, FLT_MAX, 1,
                          false,  false};
    wishes.sharpen = 1;
    return plan_for(mosaic, frames, resident, wishes, frames > 1 ? worst : calm);
}

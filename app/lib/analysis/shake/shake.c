#include "analysis/shake/shake.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/lens/softness.h"
#include "analysis/shake/crops.h"
#include "analysis/shake/streak_filters.h"
#include "analysis/shake/streak_fit.h"
#include "base/statistics.h"
#include "engine/pattern.h"
#include "os/parallel.h"

/* Frames that are fitted together, with the reference, and how many of them the zones that are
 * fitted side by side have in all. More would only take memory. */
enum { MOST_FRAMES = 32, FRAMES_AT_ONCE = 96 };

/* Pixels. A streak that comes out this long on small crops may be longer than they can show. */
static const float LONG_FROM = 7;

static const sr_streak SHARP = {1, {{0, 0, 1}}};

typedef struct {
    int side, crops, rounds;
} effort;

static const effort PROBE = {SR_PERIOD / 2, 6, 1}, SHORT = {SR_PERIOD / 2, SR_MOST_CROPS, 4},
                    LONG = {SR_PERIOD, 4, 6};

/* The work on one zone. */
typedef struct {
    sr_zone_crops zone;
    sr_spot spots[SR_MOST_CROPS];
    const effort *effort; /* of the next fit; NULL for none */
    bool lacks_memory;
    sr_streak fitted[MOST_FRAMES];  /* by the last fit */
    sr_streak streaks[MOST_FRAMES]; /* what is believed */
} bench;

typedef struct {
    int indices[MOST_FRAMES]; /* the first is the reference */
    int frame_count;
    float band;              /* cycles a pixel: below where the mosaic puts colour */
    float misfit_over_noise; /* in the calmest zone */
    bool all_long;           /* as the last zones were, so that small crops would tell nothing */
    int bench_count;
    bench benches[];
} survey;

static void fit_bench(void *user, int n)
{
    survey *s = user;
    bench *b = &s->benches[n];
    if (!b->effort)
        return;
    sr_choose_band(&b->zone, s->band);
    sr_measure_transfers(&b->zone);
    b->lacks_memory = !sr_fit_streaks(&b->zone, b->effort->rounds, b->fitted);
}

/* Cuts the crops for the first `count` benches, and fits them side by side. */
static superres_status fit_benches(sr_engine *engine, const sr_analysis *analysis, survey *s,
                                   int count, superres_error *error)
{
    for (bench *b = s->benches; b < s->benches + count; b++)
        if (b->effort) {
            b->zone.side = b->effort->side;
            b->zone.crop_count = b->effort->crops;
            b->zone.frame_count = s->frame_count;
            SR_TRY(sr_cut_crops(engine, analysis, s->indices, b->spots, &b->zone, error));
        }
    sr_parallel_for(count, fit_bench, s);
    for (const bench *b = s->benches; b < s->benches + count; b++)
        if (b->effort && b->lacks_memory)
            return sr_fail(error, SUPERRES_ERROR_MEMORY, "no memory to measure the frames' blur");
    return SUPERRES_OK;
}

static float longest_of(const sr_streak *streaks, int count)
{
    float longest = 0;
    for (int n = 0; n < count; n++)
        longest = sr_max(longest, sr_streak_length(&streaks[n]));
    return longest;
}

/* Whether frame `n` is more blurred than the sharpest, beyond what the crops' unrest could feign.
 */
static bool is_blurred(const sr_zone_crops *zone, const sr_streak *streaks, int n)
{
    float shortest = INFINITY;
    for (int other = 0; other < zone->frame_count; other++)
        if (streaks[other].count)
            shortest = sr_min(shortest, sr_streak_length(&streaks[other]));
    return sr_square(sr_streak_length(&streaks[n])) >
           sr_square(shortest) + sr_square(SR_SHAKEN_FROM) + SR_UNREST_BLUR * zone->unrest;
}

/* Blur that explains little is feigned by the pattern, or by what moved. */
static void believe_short(bench *b)
{
    for (int n = 0; n < b->zone.frame_count; n++)
        if (b->zone.is_explained || sr_streak_length(&b->fitted[n]) < SR_SHAKEN_FROM)
            b->streaks[n] = b->fitted[n];
}

static void believe_long(bench *b)
{
    /* Both fits mean the same sharp picture only if the reference is about that. */
    const bool replaces_all = sr_streak_length(&b->fitted[0]) > LONG_FROM / 2;
    for (int n = 0; n < b->zone.frame_count && b->zone.is_explained; n++)
        if (replaces_all || !b->streaks[n].count || sr_streak_length(&b->fitted[n]) > LONG_FROM)
            b->streaks[n] = b->fitted[n];
}

static void note_zone(sr_analysis *analysis, survey *s, const bench *b, int zone)
{
    for (int n = 0; n < s->frame_count; n++) {
        *sr_streak_of(&analysis->shake, s->indices[n], zone) = b->streaks[n];
        analysis->frames[s->indices[n]].shake.blurred_zones += is_blurred(&b->zone, b->streaks, n);
    }
    if (b->streaks[0].count) {
        s->misfit_over_noise = sr_min(s->misfit_over_noise, b->zone.misfit_over_noise);
        analysis->shake.bandwidth = sr_max(analysis->shake.bandwidth, b->zone.bandwidth);
    }
}

static superres_status fit_zones(sr_engine *engine, sr_analysis *analysis, survey *s, int first,
                                 int count, superres_error *error)
{
    const bool has_room = sr_imin(engine->mosaic.width, engine->mosaic.height) >= SR_PERIOD;
    for (int n = 0; n < count; n++) {
        bench *b = &s->benches[n];
        SR_TRY(sr_choose_spots(engine, analysis, first + n, b->spots, error));
        b->effort = s->all_long ? NULL : &SHORT;
        for (int frame = 0; frame < s->frame_count; frame++)
            b->streaks[frame].count = 0;
    }
    SR_TRY(fit_benches(engine, analysis, s, count, error));
    for (bench *b = s->benches; b < s->benches + count; b++) {
        if (b->effort)
            believe_short(b);
        const bool is_long = s->all_long || longest_of(b->fitted, s->frame_count) > LONG_FROM;
        b->effort = has_room && is_long ? &LONG : NULL;
    }
    SR_TRY(fit_benches(engine, analysis, s, count, error));
    int long_zones = 0;
    for (int n = 0; n < count; n++) {
        bench *b = &s->benches[n];
        if (b->effort)
            believe_long(b);
        note_zone(analysis, s, b, first + n);
        long_zones += b->effort && sr_streak_length(&b->streaks[0]) > LONG_FROM;
    }
    s->all_long = 2 * long_zones > count;
    return SUPERRES_OK;
}

static bool is_other(const sr_analysis *analysis, int index)
{
    return sr_frame_counts(analysis, index) && index != analysis->reference;
}

/* The reference, and the next of the other frames from `next` on. Returns where to go on. */
static int choose_frames(const sr_analysis *analysis, survey *s, int next)
{
    const int others = sr_frames_used(analysis) - 1;
    const int share = sr_ceil_div(others, sr_ceil_div(others, MOST_FRAMES - 1));
    s->indices[0] = analysis->reference;
    for (s->frame_count = 1; next < analysis->count && s->frame_count <= share; next++)
        if (is_other(analysis, next))
            s->indices[s->frame_count++] = next;
    while (next < analysis->count && !is_other(analysis, next))
        next++;
    return next;
}

static bool has_wider_aperture(const sr_engine *engine, const sr_analysis *analysis, int index)
{
    const float own = sr_frame_of(engine, index)->info.f_number;
    return own > 0 && own < 0.9f * sr_frame_of(engine, analysis->reference)->info.f_number;
}

/* A quick look at the reference's crispest spots. Defocus from a wider aperture may spare those. */
static superres_status suspect_shake(sr_engine *engine, const sr_analysis *analysis, survey *s,
                                     bool *suspected, superres_error *error)
{
    bench *b = s->benches;
    b->effort = &PROBE;
    for (int n = 0; n < SR_MOST_CROPS; n++)
        b->spots[n] = analysis->frames[analysis->reference].crisp[n];
    for (int next = 0; next < analysis->count && !*suspected;) {
        next = choose_frames(analysis, s, next);
        SR_TRY(fit_benches(engine, analysis, s, 1, error));
        for (int n = 0; n < s->frame_count; n++)
            *suspected |= is_blurred(&b->zone, b->fitted, n) ||
                          has_wider_aperture(engine, analysis, s->indices[n]);
    }
    return SUPERRES_OK;
}

static const sr_streak *nearest_known(const sr_shake *shake, int index, int zone, const bool *known)
{
    const sr_streak *nearest = &SHARP;
    const int columns = shake->across.count;
    for (int other = 0, least = INT_MAX; other < sr_zone_count(shake); other++) {
        const int x = other % columns - zone % columns, y = other / columns - zone / columns;
        if (known[other] && x * x + y * y < least) {
            least = x * x + y * y;
            nearest = sr_streak_of(shake, index, other);
        }
    }
    return nearest;
}

/* Fills the zones that told nothing, and gives the frame its length. */
static void complete_frame(sr_analysis *analysis, int index)
{
    enum { MOST_ZONES = SR_MOST_ZONES_ALONG * SR_MOST_ZONES_ALONG };
    const sr_shake *shake = &analysis->shake;
    const int zones = sr_zone_count(shake);
    bool known[MOST_ZONES];
    float lengths[MOST_ZONES];
    for (int zone = 0; zone < zones; zone++)
        known[zone] = sr_frame_counts(analysis, index) && sr_streak_of(shake, index, zone)->count;
    for (int zone = 0; zone < zones; zone++) {
        sr_streak *streak = sr_streak_of(shake, index, zone);
        if (!known[zone])
            *streak = *nearest_known(shake, index, zone, known);
        if (sr_streak_length(streak) < SR_SHARP_BELOW)
            *streak = SHARP;
        lengths[zone] = sr_streak_length(streak);
    }
    analysis->frames[index].shake.length = sr_quantile(lengths, zones, 0.5f);
}

/* Where all frames are blurred unlike, that passed for noise. What the streaks leave is nearer. */
static void correct_noise(sr_analysis *analysis, float misfit_over_noise)
{
    const float factor = sr_clamp(SR_SHAKEN_NOISE * misfit_over_noise, 0.1f, 1);
    for (int index = 0; index < analysis->count; index++) {
        analysis->frames[index].noise.scale *= factor;
        analysis->frames[index].noise.offset *= factor;
    }
}

static superres_status find_streaks(sr_engine *engine, sr_analysis *analysis, survey *s,
                                    superres_error *error)
{
    sr_shake *shake = &analysis->shake;
    const int zones = sr_zone_count(shake);
    bool suspected = false;
    SR_TRY(suspect_shake(engine, analysis, s, &suspected, error));
    if (!suspected)
        return SUPERRES_OK;
    for (int zone = 0; zone < zones; zone += s->bench_count)
        for (int next = 0; next < analysis->count;) {
            SR_TRY(sr_progress(&engine->listener, "measuring blur", (double)zone / zones, error));
            next = choose_frames(analysis, s, next);
            SR_TRY(
                fit_zones(engine, analysis, s, zone, sr_imin(s->bench_count, zones - zone), error));
        }
    int blurred = 0;
    for (int index = 0; index < analysis->count; index++) {
        sr_frame_shake *frame = &analysis->frames[index].shake;
        complete_frame(analysis, index);
        frame->is_shallow = frame->blurred_zones > 0 && has_wider_aperture(engine, analysis, index);
        blurred += 4 * frame->blurred_zones >= zones;
    }
    shake->found = blurred > 0;
    shake->is_common = 4 * blurred > sr_frames_used(analysis);
    shake->restores =
        shake->found && analysis->frames[analysis->reference].shake.length > SR_RESTORE_FROM;
    if (shake->restores && analysis->noise_measured)
        correct_noise(analysis, s->misfit_over_noise);
    return shake->found ? sr_make_streak_filters(engine, analysis, error) : SUPERRES_OK;
}

/* Crops are cut where the longest frame clips, which leaves too little of a wide bracket. */
static bool is_much_clipped(const sr_analysis *analysis)
{
    for (int index = 0; index < analysis->count; index++)
        if (sr_frame_counts(analysis, index) &&
            analysis->frames[index].blown > analysis->frames[analysis->reference].blown + 0.33f)
            return true;
    return false;
}

superres_status sr_find_shake(sr_engine *engine, sr_analysis *analysis, superres_error *error)
{
    const int frames = sr_imin(sr_frames_used(analysis), MOST_FRAMES);
    if (frames < 2 || sr_imin(engine->mosaic.width, engine->mosaic.height) < SR_PERIOD * 3 / 4 ||
        sr_are_equally_sharp(engine, analysis))
        return SUPERRES_OK;
    if (is_much_clipped(analysis))
        return SUPERRES_OK;
    const int zones = sr_zone_count(&analysis->shake);
    const int benches = sr_ceil_div(zones, sr_ceil_div(zones, FRAMES_AT_ONCE / frames));
    survey *s = malloc(sizeof *s + benches * (sizeof(bench) + frames * sizeof(sr_frame_crops)));
    if (!s)
        return sr_fail(error, SUPERRES_ERROR_MEMORY, "no memory to measure the frames' blur");
    s->bench_count = benches;
    for (int n = 0; n < benches; n++)
        s->benches[n].zone.frames = (sr_frame_crops *)(s->benches + benches) + n * frames;
    s->band = engine->mosaic.planes == 3 || sr_is_bayer(&engine->mosaic) ? SR_SHAKE_BAND : 0.22f;
    s->misfit_over_noise = INFINITY;
    s->all_long = false;
    analysis->shake.bandwidth = 0.05f;
    sr_enter_stage(&engine->device, SR_STAGE_SHAKE);
    const superres_status status = find_streaks(engine, analysis, s, error);
    /* No download may outlive its buffer. */
    const superres_status drained = sr_drain(&engine->device, status, error);
    free(s);
    return drained;
}

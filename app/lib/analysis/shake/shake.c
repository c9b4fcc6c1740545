#include "analysis/shake/shake.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/shake/crops.h"
#include "analysis/shake/streak_fit.h"
#include "analysis/shake/witness.h"
#include "base/statistics.h"
#include "os/parallel.h"

enum { MOST_ZONES = SR_MOST_ZONES_ALONG * SR_MOST_ZONES_ALONG };

/* Pixels. A streak that comes out this long on small crops may be longer than they can show. */
static const float LONG_FROM = 1.5f * SR_SHORT_REACH;

static const sr_streak SHARP = {1, {{0, 0, 1}}};

typedef struct {
    int side, crops, rounds;
} effort;

static const effort PROBE = {SR_PERIOD / 2, 6, 1}, SHORT = {SR_PERIOD / 2, SR_MOST_CROPS, 4},
                    LONG = {SR_PERIOD, 4, 6}, WITNESS = {SR_PERIOD / 2, SR_WITNESSES, 0};

/* One zone of at most SR_BATCH frames, which takes up to 10 MB on the host. */
typedef struct {
    const effort *effort; /* of its next fit; NULL for none */
    bool lacks_memory;
    sr_zone_crops zone;
    sr_streak streaks[SR_BATCH];
} desk;

typedef struct {
    sr_engine *engine;
    const sr_analysis *analysis;
    sr_spot spots[MOST_ZONES][SR_ZONE_SPOTS];
    int indices[SR_BATCH]; /* of the frames in hand; the first is the reference */
    float pixels[SR_BATCH * SR_PERIOD * SR_PERIOD];
    float longest[MOST_ZONES];          /* pixels, of any frame's streak */
    float misfit_over_noise, bandwidth; /* of the zone that is best in each */
    int desk_count;                     /* zones that are fitted side by side */
    desk desks[];                       /* their frames' crops follow */
} bench;

static bool is_other(const sr_analysis *analysis, int index)
{
    return sr_frame_counts(analysis, index) && index != analysis->reference;
}

/* Takes in hand the reference, and the next of the other frames from `*next` on, if any are left.
 */
static bool take_frames(bench *b, int *next)
{
    const sr_analysis *analysis = b->analysis;
    const int others = sr_frames_used(analysis) - 1;
    const int share = sr_ceil_div(others, sr_ceil_div(others, SR_BATCH - 1));
    int count = 0;
    b->indices[count++] = analysis->reference;
    for (; *next < analysis->count && count <= share; ++*next)
        if (is_other(analysis, *next))
            b->indices[count++] = *next;
    for (int n = 0; n < b->desk_count; n++)
        b->desks[n].zone.frame_count = count;
    return count > 1;
}

static superres_status cut(bench *b, desk *d, const sr_spot *spots, const effort *how,
                           superres_error *error)
{
    d->effort = how;
    d->zone.side = how->side;
    d->zone.crop_count = how->crops;
    return sr_cut_crops(b->engine, b->analysis, b->indices, spots, b->pixels, &d->zone, error);
}

static void fit_desk(void *desks, int n)
{
    desk *d = (desk *)desks + n;
    if (!d->effort)
        return;
    sr_measure_transfers(&d->zone);
    d->lacks_memory = !sr_fit_streaks(&d->zone, d->effort->rounds, d->streaks);
}

/* Those of the first `count` desks that have an effort. */
static superres_status fit(bench *b, int count, superres_error *error)
{
    if (count == 1) /* its frames are then fitted side by side instead */
        fit_desk(b->desks, 0);
    else
        sr_parallel_for(count, fit_desk, b->desks);
    for (int n = 0; n < count; n++)
        if (b->desks[n].lacks_memory)
            return sr_fail(error, SUPERRES_ERROR_MEMORY, "no memory to measure the frames' blur");
    return SUPERRES_OK;
}

static bool has_wider_aperture(const sr_engine *engine, const sr_analysis *analysis, int index)
{
    const float own = sr_frame_of(engine, index)->info.f_number;
    return own > 0 && own < 0.9f * sr_frame_of(engine, analysis->reference)->info.f_number;
}

/* How plainly, from 0 to 1, a frame is more blurred than the sharpest, by a quick look at the
 * reference's crispest spots. Defocus from a wider aperture may spare those. Frames that are
 * equally sharp on the whole, as in a focus series too, must differ there by twice the length. */
static superres_status suspect_shake(bench *b, float unevenness, float *suspicion,
                                     superres_error *error)
{
    desk *d = b->desks;
    *suspicion = 0;
    for (int next = 0; *suspicion < 1 && take_frames(b, &next);) {
        SR_TRY(cut(b, d, b->analysis->frames[b->analysis->reference].crisp, &PROBE, error));
        SR_TRY(fit(b, 1, error));
        float least = INFINITY, most = 0;
        for (int n = 0; n < d->zone.frame_count; n++) {
            const float squared = sr_square(sr_streak_length(&d->streaks[n]));
            least = d->streaks[n].count ? sr_min(least, squared) : least;
            most = has_wider_aperture(b->engine, b->analysis, b->indices[n])
                       ? INFINITY
                       : sr_max(most, squared);
        }
        const float feigned =
            sr_square(SR_SHAKEN_FROM) * (1 + d->zone.unrest / 2) * sr_mix(4, 1, unevenness);
        if (most > least)
            *suspicion = sr_max(*suspicion, sr_ramp(most - least, feigned, 3 * feigned));
    }
    return SUPERRES_OK;
}

static bool is_mostly_clipped(const sr_zone_crops *zone)
{
    float unclipped = 0;
    for (int c = 0; c < zone->crop_count; c++)
        unclipped += zone->frames[0].crops[c].unclipped;
    return 2 * unclipped < (float)zone->crop_count;
}

/* Blur that explains little is feigned by the pattern, or by what moved; its zone tells nothing.
 * Returns whether larger crops are needed. */
static bool believe_short(const bench *b, desk *d, int zone)
{
    const sr_mosaic *m = &b->engine->mosaic;
    const bool tells = !is_mostly_clipped(&d->zone);
    float longest = 0;
    for (int n = 0; n < d->zone.frame_count; n++) {
        const float length = sr_streak_length(&d->streaks[n]);
        longest = sr_max(longest, length);
        *sr_streak_of(&b->analysis->places.shake, b->indices[n], zone) =
            tells && (d->zone.is_explained || length < SR_SHAKEN_FROM) ? d->streaks[n]
                                                                       : (sr_streak){0};
    }
    return tells && longest > LONG_FROM && sr_imin(m->width, m->height) >= SR_PERIOD;
}

/* Both fits mean the same sharp picture only if the reference is about that. */
static void believe_long(const bench *b, const desk *d, int zone)
{
    const bool replaces_all = sr_streak_length(&d->streaks[0]) > SR_SHORT_REACH / 2.0f;
    for (int n = 0; n < d->zone.frame_count && d->zone.is_explained; n++) {
        sr_streak *streak = sr_streak_of(&b->analysis->places.shake, b->indices[n], zone);
        if (replaces_all || !streak->count || sr_streak_length(&d->streaks[n]) > LONG_FROM)
            *streak = d->streaks[n];
    }
}

static superres_status fit_zones(bench *b, int first, int count, superres_error *error)
{
    for (int n = 0; n < count; n++)
        SR_TRY(cut(b, &b->desks[n], b->spots[first + n], &SHORT, error));
    SR_TRY(fit(b, count, error));
    for (int n = 0; n < count; n++) {
        b->desks[n].effort = NULL;
        if (believe_short(b, &b->desks[n], first + n))
            SR_TRY(cut(b, &b->desks[n], b->spots[first + n], &LONG, error));
    }
    SR_TRY(fit(b, count, error));
    for (int n = 0; n < count; n++) {
        const desk *d = &b->desks[n];
        if (d->effort)
            believe_long(b, d, first + n);
        if (sr_streak_of(&b->analysis->places.shake, b->indices[0], first + n)->count) {
            b->misfit_over_noise = sr_min(b->misfit_over_noise, d->zone.misfit_over_noise);
            b->bandwidth = sr_max(b->bandwidth, d->zone.bandwidth);
        }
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

/* The nearest zone that told stands in for each that did not. */
static void fill_untold_zones(bench *b, int index)
{
    const sr_analysis *analysis = b->analysis;
    const sr_shake *shake = &analysis->places.shake;
    bool known[MOST_ZONES];
    for (int zone = 0; zone < sr_zone_count(shake); zone++)
        known[zone] = sr_frame_counts(analysis, index) && sr_streak_of(shake, index, zone)->count;
    for (int zone = 0; zone < sr_zone_count(shake); zone++) {
        sr_streak *streak = sr_streak_of(shake, index, zone);
        if (!known[zone])
            *streak = *nearest_known(shake, index, zone, known);
        b->longest[zone] = sr_max(b->longest[zone], sr_streak_length(streak));
    }
}

/* Tries the streaks on each zone's witnesses. In a focus series some frame is much sharper than the
 * reference in one part, and much softer in another. */
static superres_status hear_witnesses(bench *b, sr_trial *trial, bool *refocused,
                                      superres_error *error)
{
    const sr_shake *shake = &b->analysis->places.shake;
    desk *d = b->desks;
    const int zones = sr_zone_count(shake), quorum = sr_imax(zones * SR_WITNESSES / 10, 2);
    for (int next = 0; take_frames(b, &next);) {
        int sharper[SR_BATCH] = {0}, softer[SR_BATCH] = {0};
        for (int zone = 0; zone < zones; zone++) {
            SR_TRY(cut(b, d, b->spots[zone] + SR_MOST_CROPS, &WITNESS, error));
            for (int n = 0; n < d->zone.frame_count; n++) {
                d->streaks[n] = *sr_streak_of(shake, b->indices[n], zone);
                for (int crop = 0; crop < SR_WITNESSES; crop++) {
                    const int focus = sr_compare_focus(&d->zone, n, crop);
                    sharper[n] += focus > 0;
                    softer[n] += focus < 0;
                }
                *refocused |= sr_imin(sharper[n], softer[n]) >= quorum;
            }
            sr_try_streaks(&d->zone, d->streaks, trial);
        }
    }
    return SUPERRES_OK;
}

/* Gives the rest of its weight to a point. */
static void keep_share(sr_streak *streak, float share)
{
    streak->count = share > 0 ? streak->count : 0;
    for (int n = 0; n < streak->count; n++)
        streak->dots[n].weight *= share;
    if (share < 1)
        streak->dots[streak->count++] = (sr_dot){0, 0, 1 - share};
}

/* A streak grows with the exposure, so that of a bracket's short frame is believed only as far as
 * the zone's longest streak bears it out. Its noise easily feigns one. */
static float plausible_share(const bench *b, int index, int zone)
{
    const sr_analysis *analysis = b->analysis;
    const float plausible =
        2 * b->longest[zone] * analysis->frames[index].exposure / analysis->longest;
    const float length = sr_streak_length(sr_streak_of(&analysis->places.shake, index, zone));
    return length > plausible ? sr_square(plausible / length) : 1;
}

static superres_status find_streaks(bench *b, float unevenness, sr_shake *shake,
                                    superres_error *error)
{
    const sr_analysis *analysis = b->analysis;
    const int zones = sr_zone_count(shake);
    float suspicion;
    SR_TRY(suspect_shake(b, unevenness, &suspicion, error));
    if (suspicion == 0)
        return SUPERRES_OK;
    for (int zone = 0; zone < zones; zone++)
        SR_TRY(sr_choose_spots(b->engine, analysis, zone, b->spots[zone], error));
    for (int zone = 0; zone < zones; zone += b->desk_count) {
        SR_TRY(sr_progress(&b->engine->listener, "measuring blur", (double)zone / zones, error));
        for (int next = 0; take_frames(b, &next);)
            SR_TRY(fit_zones(b, zone, sr_imin(b->desk_count, zones - zone), error));
    }
    for (int index = 0; index < analysis->count; index++)
        fill_untold_zones(b, index);
    sr_trial trial = {0};
    SR_TRY(hear_witnesses(b, &trial, &shake->is_refocused, error));

    shake->share = shake->is_refocused ? 0 : suspicion * sr_merit(trial);
    shake->found = shake->share > 0;
    shake->bandwidth = b->bandwidth;
    for (int index = 0; index < analysis->count; index++)
        for (int zone = 0; zone < zones; zone++)
            keep_share(sr_streak_of(shake, index, zone),
                       shake->share * plausible_share(b, index, zone));
    return SUPERRES_OK;
}

sr_frame_shake sr_shake_of_frame(const sr_engine *engine, const sr_analysis *analysis,
                                 const sr_shake *shake, int index)
{
    const int zones = sr_zone_count(shake);
    float lengths[MOST_ZONES] = {0}, longest = 0;
    for (int zone = 0; zone < zones && shake->found; zone++) {
        lengths[zone] = sr_streak_length(sr_streak_of(shake, index, zone));
        longest = sr_max(longest, lengths[zone]);
    }
    return (sr_frame_shake){.length = sr_quantile(lengths, zones, 0.5f),
                            .is_shallow = longest > SR_SHAKEN_FROM &&
                                          has_wider_aperture(engine, analysis, index)};
}

/* 0 where the survey shows all frames to be equally sharp, and 1 where they differ or it cannot
 * tell. */
static float unevenness_of(const sr_engine *engine, const sr_analysis *analysis)
{
    /* Of a sample's variance, what the second differences of the grey picture keep. */
    const float kept = 0.075f, *gains = analysis->white_balance;
    const float level = analysis->frames[analysis->reference].level;
    const sr_noise noise =
        sr_balanced_noise(analysis, analysis->reference, (gains[0] + 2 * gains[1] + gains[2]) / 4);
    const float sure =
        SR_SURE_CURVATURE * kept * sr_variance(noise, level) / (4 * (level + SR_GREY_OFFSET));
    float unevenness = 0;
    for (int axis = 0; axis < 2; axis++) {
        float least = INFINITY, most = 1e-20f;
        for (int index = 0; index < analysis->count; index++) {
            const sr_frame_state *frame = &analysis->frames[index];
            if (!sr_frame_counts(analysis, index))
                continue;
            if (frame->exposure != 1 || has_wider_aperture(engine, analysis, index))
                return 1;
            least = sr_min(least, frame->curvature[axis]);
            most = sr_max(most, frame->curvature[axis]);
        }
        unevenness += sr_ramp(most / sure, 1, 0.8f) +
                      sr_ramp(least / most, SR_EQUALLY_SHARP, 0.92f * SR_EQUALLY_SHARP);
    }
    return sr_min(unevenness, 1);
}

superres_status sr_find_shake(sr_engine *engine, const sr_analysis *analysis, sr_shake *shake,
                              float *true_noise, superres_error *error)
{
    const int frames = sr_imin(sr_frames_used(analysis), SR_BATCH);
    *shake = analysis->places.shake;
    *true_noise = 1;
    if (frames < 2 || sr_imin(engine->mosaic.width, engine->mosaic.height) < SR_PERIOD * 3 / 4)
        return SUPERRES_OK;
    const float unevenness = unevenness_of(engine, analysis);
    /* The output's bands are not there yet, so their share of the budget is free. */
    const size_t desk_bytes = sizeof(desk) + frames * sizeof(sr_frame_crops);
    const int zones = sr_zone_count(shake);
    const int most = sr_iclamp((int)(engine->band_limit / desk_bytes), 1, sr_thread_count());
    const int desks = sr_ceil_div(zones, sr_ceil_div(zones, most));
    bench *b = calloc(1, sizeof *b + desks * desk_bytes);
    if (!b)
        return sr_fail(error, SUPERRES_ERROR_MEMORY, "no memory to measure the frames' blur");
    b->engine = engine;
    b->analysis = analysis;
    b->desk_count = desks;
    for (int n = 0; n < desks; n++)
        b->desks[n].zone.frames = (sr_frame_crops *)(b->desks + desks) + (size_t)n * frames;
    b->misfit_over_noise = INFINITY;
    b->bandwidth = 0.05f;
    sr_enter_stage(&engine->device, SR_STAGE_SHAKE);
    const superres_status status = find_streaks(b, unevenness, shake, error);
    /* Where all frames are blurred unlike, that passed for noise. What the streaks leave is nearer.
     */
    if (shake->found && analysis->noise_measured)
        *true_noise =
            powf(sr_clamp(SR_SHAKEN_NOISE * b->misfit_over_noise, 0.1f, 1),
                 sr_ramp(sr_shake_of_frame(engine, analysis, shake, analysis->reference).length,
                         SR_SHAKEN_FROM, 2 * SR_SHAKEN_FROM));
    free(b);
    return status;
}

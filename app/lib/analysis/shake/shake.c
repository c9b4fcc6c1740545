#include "analysis/shake/shake.h"

#include <math.h>

#include "analysis/shake/bench.h"
#include "analysis/shake/streak_fit.h"
#include "analysis/shake/witness.h"
#include "analysis/shake/zones.h"
#include "base/statistics.h"

/* Pixels. A streak that comes out this long on small crops may be longer than they can show. */
static const float LONG_FROM = 1.5f * SR_SHORT_REACH;

static const sr_effort PROBE = {SR_PERIOD / 2, 6, 1}, SHORT = {SR_PERIOD / 2, SR_MOST_CROPS, 4},
                       LONG = {SR_PERIOD, SR_LONG_CROPS, 6},
                       WITNESS = {SR_PERIOD / 2, SR_WITNESSES, 0};

/* What a zone's witnesses say of the frames in hand. */
typedef struct {
    sr_trial trial;
    int sharper[SR_BATCH], softer[SR_BATCH]; /* by far, than the reference */
} testimony;

typedef struct {
    sr_engine *engine;
    const sr_analysis *analysis;
    sr_bench bench;
    sr_spot spots[SR_MOST_ZONES][SR_ZONE_SPOTS];
    testimony heard[SR_MOST_ZONES];
    float longest[SR_MOST_ZONES];       /* pixels, of any frame's streak */
    float misfit_over_noise, bandwidth; /* of the zone that is best in each */
} search;

static sr_streak *streak_in_hand(const search *s, int n, int zone)
{
    return sr_streak_of(&s->analysis->places.shake, s->bench.cutter.indices[n], zone);
}

/* Gives the desks the zones from `first` on. Returns how many have one. */
static int assign(search *s, int first, const sr_effort *effort)
{
    const int count =
        sr_imin(s->bench.desk_count, sr_zone_count(&s->analysis->places.shake) - first);
    for (int n = 0; n < count; n++) {
        sr_desk *d = &s->bench.desks[n];
        d->zone = first + n;
        d->spots = s->spots[d->zone] + (effort == &WITNESS ? SR_MOST_CROPS : 0);
        d->effort = effort;
    }
    return count;
}

static void fit(void *unused, sr_desk *d)
{
    sr_measure_transfers(&d->crops);
    d->lacks_memory = !sr_fit_streaks(&d->crops, d->effort->rounds, d->streaks);
}

static bool has_wider_aperture(const sr_engine *engine, const sr_analysis *analysis, int index)
{
    const float own = sr_frame_of(engine, index)->info.f_number;
    return own > 0 && own < 0.9f * sr_frame_of(engine, analysis->reference)->info.f_number;
}

/* How plainly, from 0 to 1, a frame is more blurred than the sharpest, by a quick look at the
 * reference's crispest spots. Defocus from a wider aperture may spare those. Frames that are
 * equally sharp on the whole, as in a focus series too, must differ there by twice the length, and
 * in a way that streaks explain. */
static superres_status suspect_shake(search *s, float unevenness, float *suspicion,
                                     superres_error *error)
{
    sr_desk *d = s->bench.desks;
    d->spots = s->analysis->frames[s->analysis->reference].crisp;
    d->effort = &PROBE;
    *suspicion = 0;
    for (int next = 0; *suspicion < 1 && sr_take_next_frames(&s->bench, &next);) {
        SR_TRY(sr_work_at_desks(&s->bench, 1, fit, NULL, error));
        float least = INFINITY, most = 0;
        for (int n = 0; n < d->crops.frame_count; n++) {
            const float squared = sr_square(sr_streak_length(&d->streaks[n]));
            least = d->streaks[n].count ? sr_min(least, squared) : least;
            most = has_wider_aperture(s->engine, s->analysis, s->bench.cutter.indices[n])
                       ? INFINITY
                       : sr_max(most, squared);
        }
        const float feigned =
            sr_square(SR_SHAKEN_FROM) * (1 + d->crops.unrest / 2) * sr_mix(4, 1, unevenness);
        const float credit = d->crops.is_explained ? 1 : unevenness;
        if (most > least)
            *suspicion = sr_max(*suspicion, credit * sr_ramp(most - least, feigned, 3 * feigned));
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
static bool believe_short(const search *s, const sr_desk *d)
{
    const sr_mosaic *m = &s->engine->mosaic;
    const bool tells = !is_mostly_clipped(&d->crops);
    float longest = 0;
    for (int n = 0; n < d->crops.frame_count; n++) {
        const float length = sr_streak_length(&d->streaks[n]);
        longest = sr_max(longest, length);
        *streak_in_hand(s, n, d->zone) = tells && (d->crops.is_explained || length < SR_SHAKEN_FROM)
                                             ? d->streaks[n]
                                             : (sr_streak){0};
    }
    return tells && longest > LONG_FROM && sr_imin(m->width, m->height) >= SR_PERIOD;
}

/* Both fits mean the same sharp picture only if the reference is about that. */
static void believe_long(const search *s, const sr_desk *d)
{
    const bool replaces_all = sr_streak_length(&d->streaks[0]) > SR_SHORT_REACH / 2.0f;
    for (int n = 0; n < d->crops.frame_count && d->crops.is_explained; n++) {
        sr_streak *streak = streak_in_hand(s, n, d->zone);
        if (replaces_all || !streak->count || sr_streak_length(&d->streaks[n]) > LONG_FROM)
            *streak = d->streaks[n];
    }
}

static superres_status fit_zones(search *s, int first, superres_error *error)
{
    const int count = assign(s, first, &SHORT);
    sr_desk *const desks = s->bench.desks;
    SR_TRY(sr_work_at_desks(&s->bench, count, fit, NULL, error));
    for (sr_desk *d = desks; d < desks + count; d++)
        d->effort = believe_short(s, d) ? &LONG : NULL;
    SR_TRY(sr_work_at_desks(&s->bench, count, fit, NULL, error));
    for (const sr_desk *d = desks; d < desks + count; d++) {
        if (d->effort)
            believe_long(s, d);
        if (streak_in_hand(s, 0, d->zone)->count) {
            s->misfit_over_noise = sr_min(s->misfit_over_noise, d->crops.misfit_over_noise);
            s->bandwidth = sr_max(s->bandwidth, d->crops.bandwidth);
        }
    }
    return SUPERRES_OK;
}

static void hear_zone(void *user, sr_desk *d)
{
    search *s = user;
    testimony *t = &s->heard[d->zone];
    *t = (testimony){0};
    for (int n = 0; n < d->crops.frame_count; n++) {
        d->streaks[n] = *streak_in_hand(s, n, d->zone);
        for (int crop = 0; crop < SR_WITNESSES; crop++) {
            const int focus = sr_compare_focus(&d->crops, n, crop);
            t->sharper[n] += focus > 0;
            t->softer[n] += focus < 0;
        }
    }
    sr_try_streaks(&d->crops, d->streaks, &t->trial);
}

/* Tries the streaks on each zone's witnesses. In a focus series some frame is much sharper than the
 * reference in one part, and much softer in another. */
static superres_status hear_witnesses(search *s, sr_trial *trial, bool *refocused,
                                      superres_error *error)
{
    const int zones = sr_zone_count(&s->analysis->places.shake);
    const int quorum = sr_imax(zones * SR_WITNESSES / 10, 2);
    for (int next = 0; sr_take_next_frames(&s->bench, &next);) {
        for (int zone = 0; zone < zones; zone += s->bench.desk_count)
            SR_TRY(sr_work_at_desks(&s->bench, assign(s, zone, &WITNESS), hear_zone, s, error));
        testimony all = {0};
        for (const testimony *t = s->heard; t < s->heard + zones; t++) {
            sr_join_trials(trial, t->trial);
            for (int n = 0; n < SR_BATCH; n++) {
                all.sharper[n] += t->sharper[n];
                all.softer[n] += t->softer[n];
                *refocused |= sr_imin(all.sharper[n], all.softer[n]) >= quorum;
            }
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
static float plausible_share(const search *s, int index, int zone)
{
    const sr_analysis *analysis = s->analysis;
    const float plausible =
        2 * s->longest[zone] * analysis->frames[index].exposure / analysis->longest;
    const float length = sr_streak_length(sr_streak_of(&analysis->places.shake, index, zone));
    return length > plausible ? sr_square(plausible / length) : 1;
}

/* A large subject that moves can win streaks a narrow majority. Undoing one that the reference
 * lacks leaves dark rims, so a streak of the reference needs a wide one. */
static float earned_share(const search *s, sr_trial trial)
{
    const sr_shake *shake = &s->analysis->places.shake;
    const int reference = s->analysis->reference, zones = sr_zone_count(shake);
    float own = 0;
    for (int zone = 0; zone < zones; zone++)
        own += sr_streak_length(sr_streak_of(shake, reference, zone)) *
               sqrtf(plausible_share(s, reference, zone)) / (float)zones;
    return sr_ramp(sr_merit(trial), sr_ramp(own, SR_RESTORE_FROM, 2 * SR_RESTORE_FROM) / 2, 1);
}

static superres_status find_streaks(search *s, float unevenness, sr_errand *errand, sr_shake *shake,
                                    superres_error *error)
{
    const sr_analysis *analysis = s->analysis;
    const int zones = sr_zone_count(shake);
    float suspicion;
    s->bench.errand = unevenness == 0 ? errand : NULL; /* no longer wait is likely */
    SR_TRY(suspect_shake(s, unevenness, &suspicion, error));
    if (suspicion == 0)
        return SUPERRES_OK;
    sr_forget_streaks(shake, analysis->count);
    for (int zone = 0; zone < zones; zone += s->bench.desk_count) {
        SR_TRY(sr_progress(&s->engine->listener, "measuring blur", (double)zone / zones, error));
        SR_TRY(sr_find_spots(&s->bench, zone, assign(s, zone, NULL), s->spots, error));
        s->bench.errand = errand;
        for (int next = 0; sr_take_next_frames(&s->bench, &next);)
            SR_TRY(fit_zones(s, zone, error));
    }
    sr_complete_streaks(shake, analysis->count);
    for (int index = 0; index < analysis->count; index++)
        for (int zone = 0; zone < zones; zone++)
            s->longest[zone] =
                sr_max(s->longest[zone], sr_streak_length(sr_streak_of(shake, index, zone)));
    sr_trial trial = {0};
    SR_TRY(hear_witnesses(s, &trial, &shake->is_refocused, error));

    shake->share = shake->is_refocused ? 0 : suspicion * earned_share(s, trial);
    shake->found = shake->share > 0;
    shake->bandwidth = s->bandwidth;
    for (int index = 0; index < analysis->count; index++)
        for (int zone = 0; zone < zones; zone++)
            keep_share(sr_streak_of(shake, index, zone),
                       shake->share * plausible_share(s, index, zone));
    return SUPERRES_OK;
}

sr_frame_shake sr_shake_of_frame(const sr_engine *engine, const sr_analysis *analysis,
                                 const sr_shake *shake, int index)
{
    const int zones = sr_zone_count(shake);
    float lengths[SR_MOST_ZONES] = {0}, longest = 0;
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

static bool is_large_enough(const sr_mosaic *m)
{
    return sr_imin(m->width, m->height) >= SR_PERIOD * 3 / 4;
}

size_t sr_shake_scratch_bytes(const sr_mosaic *mosaic, int frames)
{
    return frames > 1 && is_large_enough(mosaic) ? sr_bench_bytes(frames) : 0;
}

superres_status sr_find_shake(sr_engine *engine, const sr_analysis *analysis, sr_errand *errand,
                              sr_shake *shake, float *true_noise, superres_error *error)
{
    *shake = analysis->places.shake;
    *true_noise = 1;
    if (sr_frames_used(analysis) < 2 || !is_large_enough(&engine->mosaic))
        return SUPERRES_OK;
    search s = {
        .engine = engine, .analysis = analysis, .misfit_over_noise = INFINITY, .bandwidth = 0.05f};
    sr_enter_stage(&engine->device, SR_STAGE_SHAKE);
    SR_TRY(sr_set_up_bench(engine, analysis, &s.bench, error));
    SR_TRY(find_streaks(&s, unevenness_of(engine, analysis), errand, shake, error));
    /* Where all frames are blurred unlike, that passed for noise. What the streaks leave is nearer.
     */
    if (shake->found && analysis->noise_measured)
        *true_noise =
            powf(sr_clamp(SR_SHAKEN_NOISE * s.misfit_over_noise, 0.1f, 1),
                 sr_ramp(sr_shake_of_frame(engine, analysis, shake, analysis->reference).length,
                         SR_SHAKEN_FROM, 2 * SR_SHAKEN_FROM));
    return SUPERRES_OK;
}

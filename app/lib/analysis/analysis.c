#include "analysis/analysis.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/lens/fringes.h"
#include "analysis/lens/softness.h"
#include "analysis/light/banding.h"
#include "analysis/light/clipping.h"
#include "analysis/light/outline.h"
#include "analysis/light/reference.h"
#include "analysis/light/relighting.h"
#include "analysis/light/response.h"
#include "analysis/light/survey.h"
#include "analysis/motion/align.h"
#include "analysis/motion/pair.h"
#include "analysis/motion/tracks.h"
#include "analysis/sensor/defects.h"
#include "analysis/sensor/noise.h"
#include "analysis/shake/shake.h"
#include "analysis/shake/streak_filters.h"
#include "analysis/sky/sky.h"
#include "analysis/sky/tripod.h"

sr_places sr_lay_out_analysis(const sr_mosaic *m, int frames, sr_arena *arena, size_t *host_bytes)
{
    sr_places p = {
        .count = frames,
        .defects.stride = sr_ceil_div(m->width, 32),
        .flow = {NULL, sr_ceil_div(m->width, SR_NODE_STEP) + 3,
                 sr_ceil_div(m->height, SR_NODE_STEP) + 3},
        .tracks = sr_track_grid(m, 0),
        .bands = {NULL, m->height / SR_BAND_STEP, (float)SR_BAND_PARTS / (float)m->width}};
    const size_t flow_bytes =
        sizeof(sr_node) * (frames + SR_FRINGE_FLOWS) * p.flow.columns * p.flow.rows;
    const size_t gains = (size_t)(frames + 1) * p.bands.count * SR_BAND_PARTS;
    p.flow.nodes = sr_arena_take(arena, flow_bytes);
    p.tracks.blocks =
        sr_arena_take(arena, sizeof(sr_track) * frames * p.tracks.columns * p.tracks.rows);
    p.bands.gains = sr_arena_take(arena, gains * sizeof(float));
    p.band_readings = sr_arena_take(arena, gains * sizeof(sr_band_reading));
    p.defects.words = sr_arena_take(arena, sizeof(uint32_t) * p.defects.stride * m->height);
    *host_bytes = flow_bytes + sr_lay_out_shake(&p.shake, m, frames, arena);
    return p;
}

size_t sr_analysis_scratch_bytes(const sr_mosaic *mosaic, int frames, int batch)
{
    const size_t steps[] = {sr_survey_bytes(mosaic, frames), sr_align_bytes(mosaic, batch),
                            sr_sky_scratch_bytes(mosaic), sr_tracks_scratch_bytes(mosaic, batch),
                            sr_shake_scratch_bytes(mosaic, frames)};
    size_t most = 0;
    for (size_t n = 0; n < sizeof steps / sizeof *steps; n++)
        most = sr_larger(most, steps[n]);
    return most;
}

superres_status sr_analysis_open(sr_engine *engine, sr_analysis *analysis, sr_arena *lasting,
                                 superres_error *error)
{
    const int count = engine->source.count;
    size_t host_bytes;
    sr_places *p = &analysis->places;
    *p = sr_lay_out_analysis(&engine->mosaic, count, lasting, &host_bytes);
    p->frames = calloc(count, sizeof *p->frames);
    p->nodes = (sr_node *)sr_borrow_findings(engine, host_bytes);
    p->restless = calloc((size_t)count * p->flow.rows, sizeof *p->restless);
    p->outline = calloc(SR_OUTLINE_SPOTS, sizeof *p->outline);
    p->enabled = calloc(count, sizeof *p->enabled);
    p->reaches = calloc(count, sizeof *p->reaches);
    if (!p->reaches || !p->frames || !p->nodes || !p->restless || !p->outline || !p->enabled)
        return sr_fail(error, SUPERRES_ERROR_MEMORY, "no memory for a burst of %d frames", count);
    p->shake.streaks =
        (sr_streak *)((char *)p->nodes + host_bytes) - (size_t)count * sr_zone_count(&p->shake);
    for (int index = 0; index < count; index++)
        p->enabled[index] = true;
    sr_forget_analysis(engine, analysis);
    return SUPERRES_OK;
}

void sr_analysis_close(sr_analysis *analysis)
{
    free(analysis->places.frames);
    free(analysis->places.restless);
    free(analysis->places.outline);
    free(analysis->places.enabled);
    free(analysis->places.reaches);
}

void sr_forget_analysis(sr_engine *engine, sr_analysis *analysis)
{
    const sr_places p = analysis->places;
    *analysis = (sr_analysis){.places = p,
                              .count = p.count,
                              .frames = p.frames,
                              .flow = p.flow,
                              .host_flow = {p.nodes, p.flow.columns, p.flow.rows},
                              .tracks = p.tracks,
                              .shake = p.shake,
                              .headroom = 1,
                              .longest = 1};
    for (int index = 0; index < p.count; index++) {
        p.frames[index] = (sr_frame_state){
            .enabled = p.enabled[index], .exposure = 1, .white = 1, .level = SR_MIDDLE_GREY};
        sr_store_set_levels(&engine->store, index, &(sr_levels){0});
    }
    sr_store_mend(&engine->store, analysis->defects);
}

/* Lets all frames count, or those that are enabled. */
static void count_frames(sr_analysis *analysis, bool all)
{
    float headroom = analysis->frames[analysis->reference].white, shortest = 1, longest = 1;
    for (int index = 0; index < analysis->count; index++) {
        sr_frame_state *frame = &analysis->frames[index];
        frame->enabled = all || analysis->places.enabled[index];
        if (!sr_frame_shows_scene(analysis, index) || frame->exposure == 1)
            continue;
        headroom = sr_max(headroom, sr_ceiling_of(analysis, index));
        longest = sr_max(longest, frame->exposure / frame->motion.gain);
        shortest = sr_min(shortest, frame->exposure / frame->motion.gain);
    }
    analysis->headroom = headroom;
    analysis->longest = longest;
    analysis->range = log2f(longest / shortest);
}

/* Exposures and balances are then relative to this frame. */
static void adopt_reference(const sr_engine *engine, sr_analysis *analysis, int reference)
{
    const sr_frame_state chosen = analysis->frames[reference];
    analysis->reference = reference;
    for (int index = 0; index < analysis->count; index++) {
        sr_frame_state *frame = &analysis->frames[index];
        frame->exposure /= chosen.exposure;
        frame->too_dark = frame->seems_dark && frame->group < chosen.group;
    }
    for (int color = 0; color < 3; color++) {
        analysis->white_balance[color] = sr_shot_gain(engine, reference, color);
        analysis->balance[color] =
            analysis->white_balance[color] * (SR_MIDDLE_GREY / sr_max(chosen.level, 1e-4f));
    }
}

/* The sharpest frame may itself be the stray one. */
static bool is_reference_outnumbered(const sr_analysis *analysis)
{
    int unrelated = 0;
    for (int index = 0; index < analysis->count; index++) {
        const sr_frame_state *frame = &analysis->frames[index];
        unrelated += frame->enabled && frame->unrelated && !frame->too_dark;
    }
    return unrelated > sr_frames_used(analysis);
}

void sr_enable_frame(sr_engine *engine, sr_analysis *analysis, sr_request request, int index,
                     bool enabled)
{
    analysis->frames[index].enabled = analysis->places.enabled[index] = enabled;
    analysis->known &= ~(unsigned)(SR_FIND_BURST | SR_FIND_OUTLINE);
    if (request.reference == SUPERRES_AUTO &&
        (sr_best_reference(analysis, false) != analysis->reference ||
         is_reference_outnumbered(analysis)))
        sr_forget_analysis(engine, analysis);
}

/* A response is measured roughly so that the frames can be aligned, and well once they are. */
static superres_status align(sr_engine *engine, sr_analysis *analysis, sr_request request,
                             superres_error *error)
{
    const bool needs_response = sr_needs_response(engine, analysis);
    for (int round = 0; round <= needs_response; round++) {
        if (needs_response) {
            SR_TRY(sr_measure_response(engine, analysis, round > 0, analysis->frames, error));
            adopt_reference(engine, analysis, analysis->reference);
        }
        SR_TRY(sr_align_frames(engine, analysis, request, analysis->frames, error));
    }
    SR_TRY(sr_realign_frames(engine, analysis, request, analysis->frames, error));
    count_frames(analysis, true);
    SR_TRY(sr_find_tripod(engine, analysis, request.mode, &analysis->on_tripod, error));
    if (analysis->on_tripod)
        sr_hold_still(engine, analysis, request.mode, analysis->frames, analysis->host_flow);
    return SUPERRES_OK;
}

typedef struct {
    sr_engine *engine;
    const sr_analysis *analysis;
} tracking;

static superres_status track(void *user, superres_error *error)
{
    const tracking *t = user;
    return sr_track_frames(t->engine, t->analysis, error);
}

/* Neither needs the other, so a GPU can find the tracks while the host fits the streaks. */
static superres_status find_tracks_and_blur(sr_engine *engine, sr_analysis *analysis, bool tracks,
                                            superres_error *error)
{
    float true_noise = 1;
    sr_errand errand = {tracks ? track : NULL, &(tracking){engine, analysis}};
    if (analysis->sky == 0)
        SR_TRY(sr_find_shake(engine, analysis, &errand, &analysis->shake, &true_noise, error));
    SR_TRY(sr_do_errand(&errand, error));
    if (tracks)
        SR_TRY(sr_read_back_flow(engine, analysis, analysis->frames, error));
    for (int index = 0; index < analysis->count; index++) {
        sr_frame_state *frame = &analysis->frames[index];
        frame->shake = sr_shake_of_frame(engine, analysis, &analysis->shake, index);
        frame->noise =
            (sr_noise){true_noise * frame->noise.scale, true_noise * frame->noise.offset};
    }
    return sr_measure_blur(engine, analysis, &analysis->lens_blur, error);
}

/* Starts from nothing. All frames take part, so switching one off and on changes none of this. */
static superres_status measure(sr_engine *engine, sr_analysis *analysis, sr_request request,
                               superres_error *error)
{
    const bool is_long = sr_is_long_exposure(request.mode);
    sr_forget_analysis(engine, analysis);
    SR_TRY(sr_survey_frames(engine, is_long, analysis->frames, &analysis->groups, error));
    adopt_reference(engine, analysis,
                    request.reference == SUPERRES_AUTO ? sr_best_reference(analysis, false)
                                                       : request.reference);
    count_frames(analysis, true);
    SR_TRY(sr_map_defects(engine, analysis, &analysis->defects, error));
    sr_store_mend(&engine->store, analysis->defects);
    SR_TRY(align(engine, analysis, request, error));
    count_frames(analysis, true);
    if (!analysis->on_tripod)
        SR_TRY(sr_even_out_bands(engine, analysis, &analysis->banding, error));
    SR_TRY(sr_measure_relighting(engine, analysis, &analysis->relit, error));
    sr_noise noise;
    SR_TRY(sr_estimate_noise(engine, analysis, &noise, &analysis->noise_measured, error));
    for (int index = 0; index < analysis->count; index++)
        analysis->frames[index].noise = sr_noise_of_frame(engine, analysis, noise, index);
    /* Stars that move against the ground make it, or themselves, restless. */
    if (!analysis->on_tripod && sr_restless_share(analysis) > SR_LEAST_STARS / 2)
        SR_TRY(
            sr_part_sky(engine, analysis, request.mode, analysis->frames, &analysis->sky, error));
    if (analysis->sky > 0) {
        SR_TRY(sr_read_back_flow(engine, analysis, analysis->frames, error));
        /* Bands were read along a flow that has proved wrong. */
        analysis->banding = (sr_banding){.row_noise = analysis->banding.row_noise};
    }
    /* A long exposure keeps to the smooth flow. */
    SR_TRY(
        find_tracks_and_blur(engine, analysis, !is_long && sr_restless_share(analysis) > 0, error));
    count_frames(analysis, false);
    analysis->known = SR_FIND_REFERENCE | SR_FIND_MOTION;
    return SUPERRES_OK;
}

static superres_status find_motion(sr_engine *engine, sr_analysis *analysis, sr_request request,
                                   superres_error *error)
{
    SR_TRY(measure(engine, analysis, request, error));
    if (request.reference != SUPERRES_AUTO || !is_reference_outnumbered(analysis))
        return SUPERRES_OK;
    const int used = sr_frames_used(analysis);
    sr_request other = request;
    other.reference = sr_best_reference(analysis, true);
    SR_TRY(measure(engine, analysis, other, error));
    return sr_frames_used(analysis) < used ? measure(engine, analysis, request, error)
                                           : SUPERRES_OK;
}

static superres_status find_missing(sr_engine *engine, sr_analysis *analysis, sr_request request,
                                    unsigned topics, superres_error *error)
{
    if (topics & SR_FIND_BURST && !(analysis->known & SR_FIND_MOTION))
        SR_TRY(find_motion(engine, analysis, request, error));
    if (!(analysis->known & SR_FIND_REFERENCE))
        adopt_reference(engine, analysis, request.reference);
    const unsigned missing = topics & ~analysis->known;
    if (missing & SR_FIND_BURST)
        count_frames(analysis, false);
    if (missing & SR_FIND_BURST && analysis->shake.found)
        SR_TRY(sr_make_streak_filters(engine, analysis, &analysis->filters, error));
    if (missing & SR_FIND_OUTLINE)
        SR_TRY(sr_outline_merge(engine, analysis, &analysis->outline, error));
    if (missing & SR_FIND_CLIPPING)
        SR_TRY(sr_find_early_clipping(engine, analysis, &analysis->clips_early, error));
    if (missing & SR_FIND_FRINGES)
        SR_TRY(sr_measure_fringes(engine, analysis, &analysis->fringe_share, error));
    return SUPERRES_OK;
}

superres_status sr_analyze(sr_engine *engine, sr_analysis *analysis, sr_request request,
                           unsigned topics, superres_error *error)
{
    if (request.reference == SUPERRES_AUTO || analysis->known & SR_FIND_MOTION)
        topics |= SR_FIND_BURST;
    const superres_status status = find_missing(engine, analysis, request, topics, error);
    if (status == SUPERRES_OK)
        analysis->known |= topics | SR_FIND_REFERENCE;
    else
        sr_forget_analysis(engine, analysis);
    return status;
}

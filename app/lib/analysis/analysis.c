#include "analysis/analysis.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/lens/fringes.h"
#include "analysis/lens/softness.h"
#include "analysis/light/banding.h"
#include "analysis/light/clipping.h"
#include "analysis/light/outline.h"
#include "analysis/light/reference.h"
#include "analysis/light/response.h"
#include "analysis/light/survey.h"
#include "analysis/motion/align.h"
#include "analysis/motion/pair.h"
#include "analysis/motion/tracks.h"
#include "analysis/sensor/defects.h"
#include "analysis/sensor/noise.h"
#include "analysis/shake/shake.h"
#include "analysis/sky/tripod.h"

size_t sr_lay_out_analysis(sr_analysis *analysis, const sr_mosaic *m, int frames, sr_arena *arena)
{
    sr_flow *flow = &analysis->flow;
    flow->columns = sr_ceil_div(m->width, SR_NODE_STEP) + 3;
    flow->rows = sr_ceil_div(m->height, SR_NODE_STEP) + 3;
    const size_t flow_bytes =
        sizeof(sr_node) * (frames + SR_FRINGE_FLOWS) * flow->columns * flow->rows;
    flow->nodes = sr_arena_take(arena, flow_bytes);
    analysis->tracks = sr_track_grid(m, 0);
    analysis->tracks.blocks = sr_arena_take(
        arena, sizeof(sr_track) * frames * analysis->tracks.columns * analysis->tracks.rows);
    analysis->bands.count = m->height / SR_BAND_STEP;
    const size_t bands = analysis->bands.count * (frames + 1);
    analysis->bands.gains = sr_arena_take(arena, bands * sizeof(float));
    analysis->band_readings = sr_arena_take(arena, bands * sizeof(sr_band_reading));
    analysis->defects.stride = sr_ceil_div(m->width, 32);
    analysis->defects.words =
        sr_arena_take(arena, sizeof(uint32_t) * analysis->defects.stride * m->height);
    return flow_bytes + sr_lay_out_shake(&analysis->shake, m, frames, arena);
}

size_t sr_analysis_scratch_bytes(const sr_mosaic *mosaic, int frames, int batch)
{
    return sr_larger(sr_survey_bytes(mosaic, frames),
                     sr_larger(sr_align_bytes(mosaic, batch), sr_tracks_scratch_bytes(mosaic)));
}

superres_status sr_analysis_open(sr_engine *engine, sr_analysis *analysis, sr_arena *lasting,
                                 superres_error *error)
{
    const int count = engine->source.count;
    const size_t host_bytes = sr_lay_out_analysis(analysis, &engine->mosaic, count, lasting);
    analysis->host_flow = analysis->flow;
    analysis->host_flow.nodes = malloc(host_bytes);
    analysis->frames = calloc(count, sizeof *analysis->frames);
    if (!analysis->frames || !analysis->host_flow.nodes)
        return sr_fail(error, SUPERRES_ERROR_MEMORY, "no memory for a burst of %d frames", count);
    analysis->shake.streaks = (sr_streak *)((char *)analysis->host_flow.nodes + host_bytes) -
                              (size_t)count * sr_zone_count(&analysis->shake);
    analysis->count = count;
    for (int index = 0; index < count; index++)
        analysis->frames[index].enabled = true;
    sr_forget_analysis(engine, analysis);
    return SUPERRES_OK;
}

void sr_analysis_close(sr_analysis *analysis)
{
    free(analysis->frames);
    free(analysis->host_flow.nodes);
    free(analysis->outline);
}

void sr_forget_analysis(sr_engine *engine, sr_analysis *analysis)
{
    for (int index = 0; index < analysis->count; index++) {
        analysis->frames[index] = (sr_frame_state){.enabled = analysis->frames[index].enabled,
                                                   .exposure = 1,
                                                   .white = 1,
                                                   .level = SR_MIDDLE_GREY};
        sr_store_set_levels(&engine->store, index, &(sr_levels){0});
    }
    sr_store_mend(&engine->store, (sr_defect_map){0});
    analysis->known = 0;
    analysis->on_tripod = false;
    analysis->shake.found = false;
    analysis->has_sky = analysis->has_defects = analysis->has_bands = analysis->has_fringes =
        analysis->clips_early = false;
    analysis->headroom = analysis->longest = 1;
    analysis->range = 0;
}

void sr_enable_frame(sr_engine *engine, sr_analysis *analysis, sr_request request, int index,
                     bool enabled)
{
    const bool adds_exposure = enabled && !analysis->frames[index].too_dark &&
                               sr_anchor_of(analysis, analysis->frames[index].group) < 0;
    analysis->frames[index].enabled = enabled;
    const bool changes_reference =
        enabled ? request.reference == SUPERRES_AUTO && sr_best_reference(analysis, false) == index
                : index == analysis->reference;
    if (changes_reference || adds_exposure || !(analysis->known & SR_FIND_MOTION))
        sr_forget_analysis(engine, analysis);
    analysis->known &= ~(unsigned)(SR_FIND_BURST | SR_FIND_OUTLINE);
}

/* A frame that is all but white lifts no shadows. */
static void find_range(sr_analysis *analysis)
{
    float shortest = 1;
    analysis->headroom = analysis->frames[analysis->reference].white;
    analysis->longest = 1;
    for (int index = 0; index < analysis->count; index++) {
        const sr_frame_state *frame = &analysis->frames[index];
        if (!sr_frame_counts(analysis, index) || frame->exposure == 1 || frame->blown > 0.98f)
            continue;
        analysis->headroom = sr_max(analysis->headroom, sr_ceiling_of(analysis, index));
        analysis->longest = sr_max(analysis->longest, frame->exposure / frame->motion.gain);
        shortest = sr_min(shortest, frame->exposure / frame->motion.gain);
    }
    analysis->range = log2f(analysis->longest / shortest);
}

/* A response is measured roughly so that the frames can be aligned, and well once they are. */
static superres_status align_to(sr_engine *engine, sr_analysis *analysis, int reference,
                                superres_quality quality, superres_error *error)
{
    for (int index = 0; index < analysis->count; index++)
        analysis->frames[index].unrelated = false;
    sr_adopt_reference(engine, analysis, reference);
    if (!analysis->has_defects)
        SR_TRY(sr_map_defects(engine, analysis, error));
    if (!sr_needs_response(engine, analysis))
        return sr_align_frames(engine, analysis, quality, error);
    for (int round = 0; round < 2; round++) {
        SR_TRY(sr_measure_response(engine, analysis, round > 0, error));
        sr_adopt_reference(engine, analysis, reference);
        SR_TRY(sr_align_frames(engine, analysis, quality, error));
    }
    return SUPERRES_OK;
}

static int count_unrelated(const sr_analysis *analysis)
{
    int count = 0;
    for (const sr_frame_state *frame = analysis->frames; frame < analysis->frames + analysis->count;
         frame++)
        count += frame->enabled && frame->unrelated && !frame->too_dark;
    return count;
}

static superres_status find_motion(sr_engine *engine, sr_analysis *analysis, sr_request request,
                                   superres_error *error)
{
    const bool automatic = request.reference == SUPERRES_AUTO;
    sr_forget_analysis(engine, analysis);
    analysis->is_stiff = sr_is_long_exposure(request.mode);
    sr_take_mean_balance(engine, analysis);
    SR_TRY(sr_survey_frames(engine, analysis, sr_is_long_exposure(request.mode), error));
    const int first = automatic ? sr_best_reference(analysis, false) : request.reference;
    SR_TRY(align_to(engine, analysis, first, request.quality, error));
    const int used = sr_frames_used(analysis);
    if (automatic && count_unrelated(analysis) > used) {
        /* The sharpest frame may itself be the stray one. */
        SR_TRY(
            align_to(engine, analysis, sr_best_reference(analysis, true), request.quality, error));
        if (sr_frames_used(analysis) < used)
            SR_TRY(align_to(engine, analysis, first, request.quality, error));
    }
    SR_TRY(sr_realign_frames(engine, analysis, request.quality, error));
    find_range(analysis);
    SR_TRY(sr_find_tripod(engine, analysis, request.mode, error));
    analysis->known |= SR_FIND_MOTION | SR_FIND_REFERENCE;
    return SUPERRES_OK;
}

/* All that depends on which of the aligned frames count. */
static superres_status find_rest(sr_engine *engine, sr_analysis *analysis, superres_mode mode,
                                 superres_error *error)
{
    analysis->has_bands = analysis->shake.found = false;
    find_range(analysis);
    if (!analysis->on_tripod)
        SR_TRY(sr_even_out_bands(engine, analysis, error));
    SR_TRY(sr_estimate_noise(engine, analysis, error));

    /* A long exposure keeps to the smooth flow. */
    if (!(analysis->known & SR_FIND_TRACKS) && !sr_is_long_exposure(mode) &&
        sr_restless_share(analysis) > 0) {
        SR_TRY(sr_track_frames(engine, analysis, error));
        analysis->known |= SR_FIND_TRACKS;
    }
    if (!analysis->has_sky)
        SR_TRY(sr_find_shake(engine, analysis, error));
    return sr_measure_blur(engine, analysis, error);
}

static superres_status find_missing(sr_engine *engine, sr_analysis *analysis, sr_request request,
                                    unsigned topics, superres_error *error)
{
    if (topics & SR_FIND_BURST && !(analysis->known & SR_FIND_MOTION))
        SR_TRY(find_motion(engine, analysis, request, error));
    if (!(analysis->known & SR_FIND_REFERENCE))
        sr_adopt_reference(engine, analysis, request.reference);
    const unsigned missing = topics & ~analysis->known;
    if (missing & SR_FIND_BURST)
        SR_TRY(find_rest(engine, analysis, request.mode, error));
    if (missing & SR_FIND_OUTLINE)
        SR_TRY(sr_outline_merge(engine, analysis, error));
    if (missing & SR_FIND_CLIPPING)
        SR_TRY(sr_find_early_clipping(engine, analysis, error));
    if (missing & SR_FIND_FRINGES)
        SR_TRY(sr_measure_fringes(engine, analysis, error));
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

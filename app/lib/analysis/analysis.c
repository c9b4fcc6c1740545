#include "analysis/analysis.h"

#include <stdlib.h>

#include "analysis/align.h"
#include "analysis/banding.h"
#include "analysis/clipping.h"
#include "analysis/defects.h"
#include "analysis/fringes.h"
#include "analysis/noise.h"
#include "analysis/outline.h"
#include "analysis/shake.h"
#include "analysis/softness.h"
#include "analysis/survey.h"
#include "analysis/tracks.h"
#include "analysis/tripod.h"
#include "color/transform.h"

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
    for (int index = 0; index < analysis->count; index++)
        analysis->frames[index] =
            (sr_frame_state){.enabled = analysis->frames[index].enabled, .exposure = 1};
    sr_store_mend(&engine->store, (sr_defect_map){0});
    free(analysis->outline);
    analysis->outline = NULL;
    analysis->known = 0;
    analysis->on_tripod = false;
    analysis->shake.found = false;
    analysis->has_defects = analysis->has_bands = analysis->has_fringes = analysis->clips_early =
        false;
    analysis->headroom = analysis->longest = 1;
    analysis->range = 0;
}

static void take_white_balance(sr_engine *engine, sr_analysis *analysis, int index)
{
    float neutral[3];
    sr_shot_neutral(sr_frame_of(engine, index), neutral);
    for (int color = 0; color < 3; color++)
        analysis->white_balance[color] = analysis->balance[color] =
            sr_clamp(neutral[SUPERRES_GREEN] / neutral[color], 0.125f, 8);
}

static void adopt_reference(sr_engine *engine, sr_analysis *analysis, int reference)
{
    analysis->reference = reference;
    const float exposure = analysis->frames[reference].exposure;
    for (int index = 0; index < analysis->count; index++)
        analysis->frames[index].exposure /= exposure;
    take_white_balance(engine, analysis, reference);
    for (int color = 0; color < 3; color++)
        analysis->balance[color] *=
            SR_MIDDLE_GREY / sr_max(analysis->frames[reference].level, 1e-4f);
}

/* The sharpest of the darkest frames, which hold the highlights; of near equals, the first. */
static int best_reference(const sr_analysis *analysis, int passed_over)
{
    int best = -1;
    for (int index = 0; index < analysis->count; index++) {
        const sr_frame_state *frame = &analysis->frames[index];
        if (!frame->enabled || index == passed_over)
            continue;
        if (best < 0 || frame->group < analysis->frames[best].group ||
            (frame->group == analysis->frames[best].group &&
             frame->sharpness > 1.03f * analysis->frames[best].sharpness))
            best = index;
    }
    return best;
}

static void find_range(sr_analysis *analysis)
{
    analysis->headroom = analysis->longest = 1;
    for (int index = 0; index < analysis->count; index++) {
        const sr_frame_state *frame = &analysis->frames[index];
        if (sr_frame_counts(analysis, index) && frame->exposure != 1) {
            analysis->headroom = sr_max(analysis->headroom, frame->motion.gain / frame->exposure);
            analysis->longest = sr_max(analysis->longest, frame->exposure / frame->motion.gain);
        }
    }
    analysis->range = sr_log2(analysis->headroom * analysis->longest);
}

/* Where alignment found a group's exposure to be off, its frames were cut at the wrong brightness.
 * Corrects the exposures, and tells whether there were any. */
static bool correct_exposures(sr_analysis *analysis)
{
    bool corrected = false;
    for (int group = 0; group < analysis->count; group++) {
        int first;
        if (group == analysis->frames[analysis->reference].group ||
            sr_spread_frames(analysis, group, 1, &first) == 0)
            continue;
        const float gain = analysis->frames[first].motion.gain;
        for (int index = 0; index < analysis->count && sr_abs(gain - 1) > 0.02f; index++)
            if (analysis->frames[index].group == group) {
                analysis->frames[index].exposure /= gain;
                corrected = true;
            }
    }
    return corrected;
}

static int count_enabled(const sr_analysis *analysis, int *first)
{
    int count = 0;
    for (int index = analysis->count - 1; index >= 0; index--)
        if (analysis->frames[index].enabled) {
            count++;
            *first = index;
        }
    return count;
}

static superres_status analyze_burst(sr_engine *engine, sr_analysis *analysis, sr_request request,
                                     superres_error *error)
{
    const bool automatic = request.reference == SUPERRES_AUTO;
    int first = 0;
    const int enabled = count_enabled(analysis, &first);
    take_white_balance(engine, analysis, first);
    SR_TRY(sr_survey_frames(engine, analysis, error));
    adopt_reference(engine, analysis, automatic ? best_reference(analysis, -1) : request.reference);
    SR_TRY(sr_map_defects(engine, analysis, error));
    SR_TRY(sr_align_frames(engine, analysis, request.quality, error));
    if (automatic && enabled > 2 && sr_frames_used(analysis) == 1) {
        /* The sharpest frame was itself the stray one. */
        adopt_reference(engine, analysis, best_reference(analysis, analysis->reference));
        SR_TRY(sr_align_frames(engine, analysis, request.quality, error));
    }
    for (int round = 0; round < 2 && correct_exposures(analysis); round++)
        SR_TRY(sr_align_frames(engine, analysis, request.quality, error));
    SR_TRY(sr_realign_frames(engine, analysis, request.quality, error));
    find_range(analysis);
    SR_TRY(sr_find_tripod(engine, analysis, request.mode, error));
    if (!analysis->on_tripod)
        SR_TRY(sr_even_out_bands(engine, analysis, error));
    SR_TRY(sr_estimate_noise(engine, analysis, error));
    SR_TRY(sr_find_shake(engine, analysis, error));
    SR_TRY(sr_track_frames(engine, analysis, error));
    return sr_measure_blur(engine, analysis, error);
}

static superres_status find_missing(sr_engine *engine, sr_analysis *analysis, sr_request request,
                                    unsigned topics, superres_error *error)
{
    if (topics & ~analysis->known & SR_FIND_BURST) {
        sr_forget_analysis(engine, analysis);
        SR_TRY(analyze_burst(engine, analysis, request, error));
    } else if (!(analysis->known & SR_FIND_REFERENCE)) {
        analysis->reference = request.reference;
        take_white_balance(engine, analysis, request.reference);
    }
    const unsigned missing = topics & ~analysis->known;
    if (missing & SR_FIND_OUTLINE)
        SR_TRY(sr_outline_reference(engine, analysis, error));
    if (missing & SR_FIND_CLIPPING)
        SR_TRY(sr_find_early_clipping(engine, analysis, error));
    if (missing & SR_FIND_FRINGES)
        SR_TRY(sr_measure_fringes(engine, analysis, error));
    return SUPERRES_OK;
}

superres_status sr_analyze(sr_engine *engine, sr_analysis *analysis, sr_request request,
                           unsigned topics, superres_error *error)
{
    if (request.reference == SUPERRES_AUTO)
        topics |= SR_FIND_BURST;
    const superres_status status = find_missing(engine, analysis, request, topics, error);
    if (status == SUPERRES_OK)
        analysis->known |= topics | SR_FIND_REFERENCE;
    else
        sr_forget_analysis(engine, analysis);
    return status;
}

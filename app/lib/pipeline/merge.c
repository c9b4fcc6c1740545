#include "pipeline/merge.h"

#include <stdlib.h>

#include "pipeline/finish.h"
#include "pipeline/needs.h"
#include "pipeline/report.h"
#include "render/shares.h"

static size_t shading_bytes(const sr_shading *shading)
{
    return sizeof(float) * 3 * shading->columns * shading->rows;
}

superres_status sr_merge_open(sr_merge *merge, uint64_t device_budget, uint64_t host_budget,
                              superres_error *error)
{
    sr_engine *engine = &merge->engine;
    const int count = engine->source.count;
    size_t shading = sizeof merge->lens.lens.gains;
    for (int index = 0; index < count; index++)
        shading = sr_larger(shading, shading_bytes(&sr_frame_of(engine, index)->shading));
    const sr_needs needs = sr_needs_of(&engine->mosaic, count, merge->settings.quality,
                                       engine->device.backend->is_host,
                                       sr_round_up((int)shading, 256) + sizeof(sr_tone_curves));
    SR_TRY(sr_plan_memory(engine, &needs, device_budget, host_budget, error));
    sr_arena lasting = {.memory = engine->lasting};
    SR_TRY(sr_analysis_open(engine, &merge->analysis, &lasting, error));
    merge->shading = sr_arena_take(&lasting, shading);
    merge->tone = sr_arena_take(&lasting, sizeof(sr_tone_curves));
    merge->shares = calloc(count, 2 * sizeof *merge->shares);
    if (!merge->shares)
        return sr_fail(error, SUPERRES_ERROR_MEMORY, "no memory for a burst of %d frames", count);
    merge->sampled_shares = merge->shares + count;
    return SUPERRES_OK;
}

void sr_merge_close(sr_merge *merge)
{
    sr_analysis_close(&merge->analysis);
    sr_engine_close(&merge->engine);
    free(merge->shares);
}

/* Each takes those before it along. */
typedef enum { DROP_NOTHING, DROP_SOLVED, DROP_SHARES, DROP_ANALYSIS } loss;

static void drop(sr_merge *merge, loss lost)
{
    if (lost >= DROP_SOLVED)
        merge->solved = (sr_solved){0};
    if (lost >= DROP_SHARES)
        merge->shares_known = merge->shares_sampled = false;
    if (lost >= DROP_ANALYSIS)
        sr_forget_analysis(&merge->engine, &merge->analysis);
}

/* Which setting drops what. The rest only change how the solved picture is developed. */
static loss loss_by(const sr_merge *merge, const superres_settings *now)
{
    const superres_settings *before = &merge->settings;
    const bool same_reference =
        now->reference == before->reference ||
        (merge->analysis.known & SR_FIND_MOTION && now->reference == merge->analysis.reference);
    if (!same_reference || now->quality != before->quality)
        return DROP_ANALYSIS;
    if (now->mode != before->mode)
        return sr_is_long_exposure(now->mode) || sr_is_long_exposure(before->mode) ? DROP_ANALYSIS
                                                                                   : DROP_SHARES;
    return now->denoise != before->denoise ? DROP_SOLVED : DROP_NOTHING;
}

void sr_merge_configure(sr_merge *merge, const superres_settings *settings)
{
    drop(merge, loss_by(merge, settings));
    merge->settings = *settings;
}

static sr_request request_of(const sr_merge *merge)
{
    return (sr_request){merge->settings.reference, merge->settings.quality, merge->settings.mode};
}

void sr_merge_enable(sr_merge *merge, int index, bool enabled)
{
    sr_enable_frame(&merge->engine, &merge->analysis, request_of(merge), index, enabled);
    drop(merge, DROP_SHARES);
}

superres_status sr_merge_analyze(sr_merge *merge, unsigned topics, superres_error *error)
{
    const unsigned known = merge->analysis.known;
    SR_TRY(sr_analyze(&merge->engine, &merge->analysis, request_of(merge), topics, error));
    if (merge->analysis.known & ~known & SR_FIND_BURST)
        sr_tell_findings(&merge->engine, &merge->analysis);
    return SUPERRES_OK;
}

sr_pass sr_merge_pass(sr_merge *merge)
{
    const superres_settings *s = &merge->settings;
    return (sr_pass){&merge->engine, &merge->analysis, {s->quality, s->mode, s->denoise, false}, 0};
}

superres_status sr_merge_measure_shares(sr_merge *merge, superres_error *error)
{
    SR_TRY(sr_merge_analyze(merge, SR_FIND_BURST, error));
    const sr_pass pass = sr_merge_pass(merge);
    if (!merge->shares_known)
        SR_TRY(sr_measure_shares(&pass, merge->shares, error));
    merge->shares_known = true;
    return SUPERRES_OK;
}

superres_status sr_merge_sample_shares(sr_merge *merge, superres_error *error)
{
    SR_TRY(sr_merge_analyze(merge, SR_FIND_BURST, error));
    const sr_pass pass = sr_merge_pass(merge);
    if (!merge->shares_sampled)
        SR_TRY(sr_sample_shares(&pass, merge->sampled_shares, error));
    merge->shares_sampled = true;
    return SUPERRES_OK;
}

superres_status sr_merge_prepare(sr_merge *merge, sr_painting *painting, superres_error *error)
{
    const sr_analysis *analysis = &merge->analysis;
    const sr_pass pass = sr_merge_pass(merge);
    const sr_topic topic = painting->subject == SR_PAINT_FRAME ? SR_FIND_REFERENCE : SR_FIND_BURST;
    SR_TRY(sr_merge_finish(merge, topic, painting, error));
    const float automatic = painting->color.is_camera ? 0 : 1;
    painting->sharpen = merge->settings.sharpen < 0 ? automatic : merge->settings.sharpen;
    const bool developed = painting->sharpen > 0 || !painting->color.is_camera;
    if (developed && painting->subject != SR_PAINT_LAYER && analysis->range == 0) {
        SR_TRY(sr_merge_analyze(merge, SR_FIND_CLIPPING, error));
        painting->cut_early = analysis->clips_early;
    }
    if (painting->subject != SR_PAINT_MERGE)
        painting->sharpen = 0;
    if (painting->sharpen > 0 && !sr_is_demosaic(&pass) &&
        pass.method.quality != SUPERRES_QUALITY_FAST)
        SR_TRY(sr_merge_analyze(merge, SR_FIND_FRINGES, error));
    painting->solved = &merge->solved;
    return SUPERRES_OK;
}

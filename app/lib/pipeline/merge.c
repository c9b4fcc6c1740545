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

static sr_wishes wishes_of(const superres_settings *settings, sr_purpose purpose)
{
    return (sr_wishes){purpose, settings->quality, settings->mode, settings->denoise, 0, false};
}

superres_status sr_merge_open(sr_merge *merge, uint64_t device_budget, uint64_t host_budget,
                              superres_error *error)
{
    sr_engine *engine = &merge->engine;
    const int count = engine->source.count;
    size_t shading = sizeof merge->lens.lens.gains;
    for (int index = 0; index < count; index++)
        shading = sr_larger(shading, shading_bytes(&sr_frame_of(engine, index)->shading));
    const sr_needs needs = sr_needs_of(
        &engine->mosaic, count, wishes_of(&merge->settings, SR_FOR_MERGE),
        engine->device.backend->is_host, sr_round_up((int)shading, 256) + sizeof(sr_tone_curves));
    SR_TRY(sr_take_memory(engine, &needs, device_budget, host_budget, error));
    sr_arena lasting = {.memory = engine->lasting};
    SR_TRY(sr_analysis_open(engine, &merge->analysis, &lasting, error));
    merge->shading = sr_arena_take(&lasting, shading);
    merge->tone = sr_arena_take(&lasting, sizeof(sr_tone_curves));
    merge->measured.of_frame = calloc(count, 2 * sizeof(float));
    if (!merge->measured.of_frame)
        return sr_fail(error, SUPERRES_ERROR_MEMORY, "no memory for a burst of %d frames", count);
    merge->sampled.of_frame = merge->measured.of_frame + count;
    return SUPERRES_OK;
}

void sr_merge_close(sr_merge *merge)
{
    sr_analysis_close(&merge->analysis);
    sr_engine_close(&merge->engine);
    free(merge->measured.of_frame);
}

/* Each takes those before it along. */
typedef enum { DROP_NOTHING, DROP_SOLVED, DROP_SHARES, DROP_ANALYSIS } loss;

static void drop(sr_merge *merge, loss lost)
{
    if (lost >= DROP_SOLVED)
        merge->solved = (sr_solved){0};
    if (lost >= DROP_SHARES)
        merge->measured.known = merge->sampled.known = false;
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

static sr_pass pass_for(sr_merge *merge, sr_wishes wishes)
{
    return (sr_pass){&merge->engine, &merge->analysis,
                     sr_make_plan(&merge->engine, &merge->analysis, wishes), 0};
}

superres_status sr_merge_weigh(sr_merge *merge, sr_shares *shares, superres_error *error)
{
    SR_TRY(sr_merge_analyze(merge, SR_FIND_BURST, error));
    sr_wishes wishes = wishes_of(&merge->settings, SR_FOR_LAYER);
    wishes.quality = SUPERRES_QUALITY_FAST;
    const sr_pass pass = pass_for(merge, wishes);
    if (!shares->known)
        SR_TRY((shares == &merge->sampled ? sr_sample_shares
                                          : sr_measure_shares)(&pass, shares->of_frame, error));
    shares->known = true;
    return SUPERRES_OK;
}

static sr_purpose purpose_of(const sr_painting *painting)
{
    if (painting->subject == SR_PAINT_LAYER)
        return painting->layer == SUPERRES_LAYER_SAMPLES ? SR_FOR_SAMPLES : SR_FOR_LAYER;
    return painting->subject == SR_PAINT_MERGE ? SR_FOR_MERGE : SR_FOR_FRAME;
}

superres_status sr_merge_plan(sr_merge *merge, sr_purpose purpose, bool in_camera_color,
                              sr_pass *pass, superres_error *error)
{
    const float automatic = in_camera_color ? 0 : 1;
    const float sharpen = merge->settings.sharpen < 0 ? automatic : merge->settings.sharpen;
    const bool is_picture = purpose == SR_FOR_MERGE || purpose == SR_FOR_FRAME;
    sr_wishes wishes = wishes_of(&merge->settings, purpose);
    wishes.sharpen = purpose == SR_FOR_MERGE ? sharpen : 0;
    if (purpose != SR_FOR_FRAME)
        SR_TRY(sr_merge_analyze(merge, SR_FIND_BURST, error));
    if (is_picture && (sharpen > 0 || !in_camera_color) && merge->analysis.range == 0) {
        SR_TRY(sr_merge_analyze(merge, SR_FIND_CLIPPING, error));
        wishes.cut_early = merge->analysis.clips_early;
    }
    *pass = pass_for(merge, wishes);
    return pass->plan.fringe_share > 0 ? sr_merge_analyze(merge, SR_FIND_FRINGES, error)
                                       : SUPERRES_OK;
}

superres_status sr_merge_prepare(sr_merge *merge, sr_painting *painting, sr_pass *pass,
                                 superres_error *error)
{
    const sr_topic topic = painting->subject == SR_PAINT_FRAME ? SR_FIND_REFERENCE : SR_FIND_BURST;
    SR_TRY(sr_merge_finish(merge, topic, painting, error));
    painting->solved = &merge->solved;
    return sr_merge_plan(merge, purpose_of(painting), painting->color.is_camera, pass, error);
}

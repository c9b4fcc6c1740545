/* A burst's life, settings and reports. burst_render.c has its pictures. */
#include "api/burst.h"

#include <stdlib.h>
#include <string.h>

#include "api/burst_state.h"
#include "api/context.h"
#include "api/settings.h"
#include "io/frames.h"
#include "pipeline/finish.h"
#include "pipeline/report.h"

superres_status sr_check_frame_index(const superres_burst *burst, int32_t index,
                                     superres_error *error)
{
    if (index >= 0 && index < burst->merge.engine.source.count)
        return SUPERRES_OK;
    return sr_fail(error, SUPERRES_ERROR_ARGUMENT, "there is no frame %d among the %d", index,
                   burst->merge.engine.source.count);
}

/* The reference, or while that is unknown the last one, which at first is frame 0. */
static int shaping_frame(const superres_burst *burst, const superres_settings *settings)
{
    const sr_merge *merge = &burst->merge;
    if (settings->reference != SUPERRES_AUTO)
        return settings->reference;
    const bool is_chosen =
        merge->settings.reference == SUPERRES_AUTO && merge->analysis.known & SR_FIND_REFERENCE;
    return is_chosen ? merge->analysis.reference : burst->last_reference;
}

static superres_status geometry_of(const superres_burst *burst, const superres_settings *settings,
                                   bool upright, sr_geometry *geometry, superres_error *error)
{
    return sr_geometry_for(sr_frame_of(&burst->merge.engine, shaping_frame(burst, settings)),
                           settings, upright, geometry, error);
}

superres_status sr_burst_geometry(superres_burst *burst, bool upright, sr_geometry *geometry,
                                  superres_error *error)
{
    sr_merge *merge = &burst->merge;
    if (merge->settings.reference == SUPERRES_AUTO) {
        SR_TRY(sr_drain(&merge->engine.device, sr_merge_analyze(merge, SR_FIND_REFERENCE, error),
                        error));
        burst->last_reference = merge->analysis.reference;
    }
    SR_TRY(geometry_of(burst, &merge->settings, upright, geometry, error));
    const sr_lens *lens = sr_merge_lens(merge, shaping_frame(burst, &merge->settings));
    if (lens)
        geometry->warp = lens->warp;
    return SUPERRES_OK;
}

static bool frames_differ_in_shape(const sr_engine *engine)
{
    const sr_frame *first = sr_frame_of(engine, 0);
    for (int index = 1; index < engine->source.count; index++) {
        const sr_frame *frame = sr_frame_of(engine, index);
        if (frame->info.orientation != first->info.orientation ||
            memcmp(&frame->crop, &first->crop, sizeof frame->crop) != 0)
            return true;
    }
    return false;
}

static superres_status check_settings(const superres_burst *burst,
                                      const superres_settings *settings, superres_error *error)
{
    const sr_merge *merge = &burst->merge;
    SR_TRY(superres_settings_check(settings, error));
    if (settings->reference != SUPERRES_AUTO) {
        SR_TRY(sr_check_frame_index(burst, settings->reference, error));
        if (merge->analysis.frames && !merge->analysis.frames[settings->reference].enabled)
            return sr_fail(error, SUPERRES_ERROR_ARGUMENT,
                           "frame %d is switched off, so it cannot be the reference",
                           settings->reference);
    }
    return SUPERRES_OK;
}

static superres_status check_crop(const superres_burst *burst, const superres_settings *settings,
                                  superres_error *error)
{
    sr_geometry geometry;
    return geometry_of(burst, settings, true, &geometry, error);
}

/* Callers ask for the size first, so where that depends on the reference it is chosen at once. */
static superres_status settle_shape(superres_burst *burst, superres_error *error)
{
    sr_geometry geometry;
    return frames_differ_in_shape(&burst->merge.engine)
               ? sr_burst_geometry(burst, true, &geometry, error)
               : check_crop(burst, &burst->merge.settings, error);
}

superres_status superres_burst_create(superres_context *context, superres_frames *frames,
                                      const superres_settings *settings,
                                      const superres_listener *listener, superres_burst **created,
                                      superres_error *error)
{
    *created = NULL;
    SR_TRY(superres_frames_check(frames, error));
    SR_TRY(superres_frames_decode(frames, context->memory_limit, false, error));
    superres_burst *burst = calloc(1, sizeof *burst);
    if (!burst)
        return sr_fail(error, SUPERRES_ERROR_MEMORY, "no memory for a burst");
    burst->frames = frames;
    sr_merge *merge = &burst->merge;
    merge->settings = sr_whole_settings(settings);
    superres_status status = sr_engine_open(&merge->engine, context->backend, &context->workspace,
                                            sr_frames_source(frames), listener, error);
    if (status == SUPERRES_OK)
        status = check_settings(burst, &merge->settings, error);
    if (status == SUPERRES_OK)
        status = sr_merge_open(merge, context->device_budget, context->host_budget, error);
    if (status == SUPERRES_OK)
        status = settle_shape(burst, error);
    if (status == SUPERRES_OK)
        *created = burst;
    else
        superres_burst_destroy(burst);
    return status;
}

void superres_burst_destroy(superres_burst *burst)
{
    if (burst)
        sr_merge_close(&burst->merge);
    free(burst);
}

const superres_frames *sr_burst_frames(const superres_burst *burst)
{
    return burst->frames;
}

superres_status superres_burst_configure(superres_burst *burst, const superres_settings *given,
                                         superres_error *error)
{
    const superres_settings settings = sr_whole_settings(given);
    SR_TRY(check_settings(burst, &settings, error));
    SR_TRY(check_crop(burst, &settings, error));
    sr_merge_configure(&burst->merge, &settings);
    return SUPERRES_OK;
}

void superres_burst_settings(const superres_burst *burst, superres_settings *settings)
{
    sr_copy_sized(settings, &burst->merge.settings);
}

superres_status superres_burst_enable_frame(superres_burst *burst, int32_t index, bool enabled,
                                            superres_error *error)
{
    sr_merge *merge = &burst->merge;
    SR_TRY(sr_check_frame_index(burst, index, error));
    if (merge->analysis.frames[index].enabled == enabled)
        return SUPERRES_OK;
    int others = 0;
    for (int other = 0; other < merge->engine.source.count; other++)
        others += other != index && merge->analysis.frames[other].enabled;
    if (!enabled && (others == 0 || index == merge->settings.reference))
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT, "%s cannot be switched off",
                       others == 0 ? "the last frame" : "the reference");
    sr_merge_enable(merge, index, enabled);
    return SUPERRES_OK;
}

void superres_burst_size(const superres_burst *burst, int32_t *width, int32_t *height)
{
    sr_geometry geometry;
    geometry_of(burst, &burst->merge.settings, true, &geometry, NULL);
    *width = geometry.width;
    *height = geometry.height;
}

superres_status superres_burst_report(superres_burst *burst, superres_report *report,
                                      superres_error *error)
{
    sr_merge *merge = &burst->merge;
    SR_TRY(sr_drain(&merge->engine.device, sr_merge_weigh(merge, &merge->sampled, error), error));
    const superres_report whole =
        sr_report_burst(&merge->engine, &merge->analysis, merge->sampled.of_frame);
    sr_copy_sized(report, &whole);
    return SUPERRES_OK;
}

superres_status superres_burst_plan(superres_burst *burst, superres_plan *plan,
                                    superres_error *error)
{
    sr_pass pass;
    SR_TRY(
        sr_drain(&burst->merge.engine.device,
                 sr_merge_plan(&burst->merge, SR_FOR_MERGE,
                               burst->merge.settings.color == SUPERRES_COLOR_CAMERA, &pass, error),
                 error));
    const superres_plan whole = sr_report_plan(pass.analysis, &pass.plan);
    sr_copy_sized(plan, &whole);
    return SUPERRES_OK;
}

superres_status superres_burst_frame_report(superres_burst *burst, int32_t index,
                                            superres_frame_report *report, superres_error *error)
{
    sr_merge *merge = &burst->merge;
    SR_TRY(sr_check_frame_index(burst, index, error));
    SR_TRY(sr_drain(&merge->engine.device, sr_merge_weigh(merge, &merge->measured, error), error));
    superres_frame_report whole = sr_report_frame(&merge->engine, &merge->analysis, index);
    whole.share = merge->measured.of_frame[index];
    sr_copy_sized(report, &whole);
    return SUPERRES_OK;
}

superres_status superres_burst_frame_worth(superres_burst *burst, int32_t index,
                                           superres_frame_worth *worth, superres_error *error)
{
    sr_merge *merge = &burst->merge;
    SR_TRY(sr_check_frame_index(burst, index, error));
    SR_TRY(sr_drain(&merge->engine.device, sr_merge_weigh(merge, &merge->sampled, error), error));
    const superres_frame_worth whole =
        sr_report_worth(&merge->engine, &merge->analysis, index, merge->sampled.of_frame[index]);
    sr_copy_sized(worth, &whole);
    return SUPERRES_OK;
}

superres_status superres_burst_frame_streak(superres_burst *burst, int32_t index, float across,
                                            float down, superres_streak *streak,
                                            superres_error *error)
{
    _Static_assert(SUPERRES_STREAK_SIDE > 2 * SR_STREAK_REACH + 1, "room for any streak");
    sr_merge *merge = &burst->merge;
    const sr_mosaic *m = &merge->engine.mosaic;
    SR_TRY(sr_check_frame_index(burst, index, error));
    SR_TRY(sr_drain(&merge->engine.device, sr_merge_analyze(merge, SR_FIND_BURST, error), error));
    superres_streak whole = {.size = sizeof whole};
    sr_draw_streak(&merge->analysis.shake, index, across * (float)m->width, down * (float)m->height,
                   SUPERRES_STREAK_SIDE, whole.weights);
    sr_copy_sized(streak, &whole);
    return SUPERRES_OK;
}

void superres_burst_costs(const superres_burst *burst, superres_costs *costs)
{
    const sr_engine *engine = &burst->merge.engine;
    superres_costs whole = {.size = sizeof whole, .peak_device_bytes = engine->device_bytes};
    whole.peak_host_bytes = engine->source.held_bytes + engine->store.ring.bytes +
                            engine->outgoing.bytes +
                            (engine->device.backend->shares_memory ? engine->device_bytes : 0);
    sr_describe_costs(&engine->device, &whole);
    sr_copy_sized(costs, &whole);
}

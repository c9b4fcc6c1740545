#include "render/weigh.h"

#include <math.h>
#include <string.h>

#include "engine/pattern.h"
#include "render/composite.h"
#include "render/plate.h"
#include "render/restore.h"
#include "render/take.h"
#include "render/unshake.h"

/* Fills the excess of the batch's frames from `slot` on. */
static void compare(const sr_pass *pass, const sr_region *region, const int *indices, int count,
                    int slot)
{
    sr_engine *engine = pass->engine;
    sr_compare_args args = {.taken = sr_taken_frames(region, count),
                            .reference = region->view.rgb,
                            .excess = region->excess,
                            .guide = region->guide,
                            .cut = region->cut,
                            .red_weight = 0.5f / sr_share_of_color(&engine->mosaic, SUPERRES_RED),
                            .green_weight = 1 / sr_share_of_color(&engine->mosaic, SUPERRES_GREEN)};
    args.excess.origin = sr_at(&region->excess, 0, 0, SR_EXCESS_PLANES * slot);
    memcpy(args.balance, pass->analysis->balance, sizeof args.balance);
    for (int n = 0; n < count; n++)
        args.ceilings[n] = sr_common_ceiling(pass->analysis, indices[n]);
    sr_launch(&engine->device, SR_KERNEL_compare, &args,
              sr_extent(region->area.width, region->area.height, 1),
              12 + count * (4 * engine->mosaic.planes + 3));
}

/* Many frames that fall between each other and agree need the reference only as a rough guide. */
static bool is_well_sampled(const sr_pass *pass)
{
    const sr_analysis *analysis = pass->analysis;
    float moved = 0;
    for (int index = 0; index < analysis->count; index++) {
        const sr_motion *motion = &analysis->frames[index].motion;
        moved += sr_frame_counts(analysis, index) && hypotf(motion->dx[0], motion->dy[0]) > 0.5f
                     ? 1.0f
                     : 0.0f;
    }
    return pass->method.mode == SUPERRES_MODE_MERGE &&
           pass->method.quality != SUPERRES_QUALITY_BEST && moved >= SR_CLEAN_FRAMES &&
           !sr_burst_is_restless(analysis) && !analysis->shake.found;
}

superres_status sr_begin_weighing(const sr_pass *pass, const sr_region *region,
                                  superres_error *error)
{
    sr_engine *engine = pass->engine;
    const sr_analysis *analysis = pass->analysis;
    /* A draft leaves the surround as it was. */
    if (!region->shake.drafted) {
        sr_view view = region->surround;
        view.is_rough = is_well_sampled(pass);
        SR_TRY(sr_demosaic(engine, analysis, &view, analysis->reference, region->cut, error));
        SR_TRY(sr_make_composite(pass, region, error));
    }
    if (region->shake.restoring.area.width)
        SR_TRY(sr_restore_model(pass, region, error));
    if (region->shifting.area.width && !region->rehearses && !region->shake.drafted)
        sr_guide_by_reference(pass, &region->shifting,
                              sr_part_of_view(&region->surround, region->shifting.area).rgb);
    return pass->method.mode == SUPERRES_MODE_MEDIAN ? sr_make_plate(pass, region, error)
                                                     : SUPERRES_OK;
}

/* The blur that streaks do not account for. Frames of one burst differ by a fifth in sharpness
 * without having been shaken. */
static float blur_of(const sr_analysis *analysis, int index)
{
    const sr_frame_state *frame = &analysis->frames[index];
    if (frame->shake.is_shallow)
        return SR_SHALLOW_DOUBT;
    return analysis->shake.found
               ? 0
               : 8 * sr_square(sr_max(0.8f / sr_max(frame->sharpness, 0.05f) - 1, 0));
}

superres_status sr_weigh_frames(const sr_pass *pass, const sr_region *region, const int *indices,
                                int *count, superres_error *error)
{
    const sr_analysis *analysis = pass->analysis;
    sr_enter_stage(&pass->engine->device, SR_STAGE_REJECT);
    SR_TRY(sr_take_frames(pass, region, indices, count, error));
    if (analysis->shake.found)
        sr_unshake_frames(pass, region, indices, *count);
    compare(pass, region, indices, *count, 0);

    const superres_mode mode = pass->method.mode;
    const sr_planes dense = region->shifting.dense;
    const float strictness =
        pass->engine->mosaic.planes == 3 && sr_burst_is_restless(analysis) && !analysis->shake.found
            ? SR_RGB_STRICTNESS
            : 1;
    sr_reject_args args = {.excess = region->excess,
                           .guide = region->guide,
                           .masks = region->masks,
                           .weights = region->weights,
                           .suited = SR_SUITED_LEVEL * analysis->balance[SUPERRES_GREEN],
                           .shortest_share = 1 / analysis->longest,
                           .reference_noise = sr_mixed_noise(analysis, analysis->reference),
                           .slack = SR_SLACK * SR_SLACK,
                           .dense = dense.origin ? dense : (sr_planes){region->guide.origin, 0, 0},
                           .is_dense = dense.origin != NULL};
    for (int n = 0; n < *count; n++) {
        const bool trusted = sr_is_long_exposure(mode) ||
                             (mode == SUPERRES_MODE_MERGE && indices[n] == analysis->reference);
        args.frames[n] = (sr_frame_trust){sr_mixed_noise(analysis, indices[n]),
                                          blur_of(analysis, indices[n]), trusted ? 0 : strictness};
    }
    const superres_rect patches = {0, 0, region->area.width / SR_PATCH,
                                   region->area.height / SR_PATCH};
    sr_launch(&pass->engine->device, SR_KERNEL_reject, &args,
              sr_range_of(sr_grown(patches, -SR_REJECT_REACH), *count), 24);
    if (analysis->shake.found)
        sr_discount_frames(pass, region, *count);
    return SUPERRES_OK;
}

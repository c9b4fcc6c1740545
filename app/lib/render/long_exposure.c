#include "render/long_exposure.h"

#include <math.h>

sr_piling sr_lay_out_piling(sr_arena *arena, superres_rect area)
{
    sr_piling p = {.warping = sr_lay_out_warping(arena, area)};
    p.pile = sr_arena_cover(arena, sr_all_points(area, 1), SR_PILE_PLANES);
    p.verdict = sr_arena_cover(arena, sr_all_points(area, 1), SR_VERDICT_PLANES);
    p.warping.solved = sr_moved(p.pile, 0, 0, SR_PILE_SOLVED);
    return p;
}

static void appraise(const sr_pass *pass, const sr_piling *piling, superres_rect pixels)
{
    const sr_analysis *analysis = pass->analysis;
    const float frames = (float)sr_frames_used(analysis);
    sr_appraise_pile_args args = {.pile = piling->pile,
                                  .verdict = piling->verdict,
                                  .chance_unrest = 1 + 2 / sqrtf(frames),
                                  .frames = frames};
    if (pass->plan.mode == SUPERRES_MODE_MAX)
        args.chance_peak = sqrtf(2 * logf(frames));
    for (int color = 0; color < 3; color++)
        args.noise[color] =
            sr_balanced_noise(analysis, analysis->reference, analysis->balance[color]);
    for (int index = 0; index < analysis->count; index++)
        args.frame_weight +=
            sr_frame_counts(analysis, index) ? analysis->frames[index].exposure / frames : 0;
    sr_launch(&pass->engine->device, SR_KERNEL_appraise_pile, &args, sr_range_of(pixels, 1), 76);
}

superres_status sr_expose_long(const sr_pass *pass, sr_scope scope, const sr_piling *piling,
                               sr_planes roots, superres_error *error)
{
    sr_device *device = &pass->engine->device;
    const superres_rect blended = sr_wanted_points(scope, 1, 0);
    const superres_rect judged = sr_grown(blended, SR_BLEND_REACH);
    const superres_rect appraised = sr_grown(judged, SR_TRAIL_REACH);
    const superres_rect piled = sr_grown(appraised, SR_APPRAISE_REACH),
                        read = sr_grown(piled, SR_PILE_REACH);
    const sr_begin_pile_args ends = {roots, piling->pile, piling->verdict,
                                     sr_pedestal(pass->analysis), 0};
    const sr_pile_frame_args frame = {piling->warping.warped, piling->pile};
    sr_enter_stage(device, SR_STAGE_BIN);
    sr_launch(device, SR_KERNEL_begin_pile, &ends, sr_range_of(read, 1), 96);
    for (int index = 0; index < pass->analysis->count; index++) {
        if (!sr_frame_counts(pass->analysis, index))
            continue;
        SR_TRY(sr_warp_part(pass, &piling->warping, index, read, error));
        sr_enter_stage(device, SR_STAGE_BIN);
        sr_launch(device, SR_KERNEL_pile_frame, &frame, sr_range_of(piled, 1), 100);
    }
    appraise(pass, piling, appraised);
    if (pass->plan.mode == SUPERRES_MODE_MAX)
        sr_launch(device, SR_KERNEL_add_trails, &ends, sr_range_of(judged, 1), 60);
    sr_launch(device, SR_KERNEL_blend_pile, &ends, sr_range_of(blended, 3), 44);
    return SUPERRES_OK;
}

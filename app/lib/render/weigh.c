#include "render/weigh.h"

#include <string.h>

#include "engine/pattern.h"

sr_weighing sr_lay_out_weighing(sr_arena *arena, superres_rect area, int frames)
{
    const superres_rect patches = sr_patches_of(area);
    sr_weighing w;
    w.excess = sr_arena_cover(arena, patches, SR_EXCESS_PLANES * frames);
    w.guide = sr_arena_cover(arena, patches, SR_GUIDE_PLANES);
    w.masks = sr_arena_cover(arena, patches, frames);
    w.weights = sr_arena_cover(arena, patches, frames);
    return w;
}

static void compare(const sr_pass *pass, const sr_batch *batch, sr_taken taken,
                    const sr_model *model, const sr_weighing *w)
{
    const sr_mosaic *mosaic = &pass->engine->mosaic;
    sr_compare_args args = {.taken = taken,
                            .reference = model->rgb,
                            .excess = w->excess,
                            .guide = w->guide,
                            .cut = pass->plan.cut,
                            .red_weight = 0.5f / sr_share_of_color(mosaic, SUPERRES_RED),
                            .green_weight = 1 / sr_share_of_color(mosaic, SUPERRES_GREEN)};
    memcpy(args.balance, pass->analysis->balance, sizeof args.balance);
    for (int slot = 0; slot < batch->count; slot++)
        args.ceilings[slot] = sr_common_ceiling(pass->analysis, batch->indices[slot]);
    sr_launch(&pass->engine->device, SR_KERNEL_compare, &args,
              sr_extent(taken.width, taken.height, 1),
              12 + batch->count * (4 * mosaic->planes + 3));
}

/* The blur that no streak accounts for. Frames of one burst differ by a fifth in sharpness without
 * having been shaken. */
static float blur_of(const sr_frame_state *frame, bool has_streak)
{
    if (frame->shake.is_shallow)
        return SR_SHALLOW_DOUBT;
    return has_streak ? 0 : 8 * sr_square(sr_max(0.8f / sr_max(frame->sharpness, 0.05f) - 1, 0));
}

/* Where branches move, so do twigs that are too thin for the grey picture to show it. Aliasing
 * alone makes up to 2% of a very sharp picture restless, and a shaken reference far more. */
static float suspicion_of(const sr_pass *pass)
{
    const float restless =
        pass->plan.mode == SUPERRES_MODE_MERGE ? sr_restless_share(pass->analysis) : 0;
    return sr_ramp(restless, 0.02f, 0.08f) * (1 - pass->plan.restoring);
}

void sr_weigh_frames(const sr_pass *pass, const sr_batch *batch, const sr_samples *samples,
                     const sr_model *model, const sr_weighing *w)
{
    const sr_analysis *analysis = pass->analysis;
    sr_enter_stage(&pass->engine->device, SR_STAGE_REJECT);
    compare(pass, batch, samples->taken, model, w);

    const sr_planes unused = {w->guide.origin, 0, 0};
    sr_reject_args args = {.excess = w->excess,
                           .guide = w->guide,
                           .masks = w->masks,
                           .weights = w->weights,
                           .suited = SR_SUITED_LEVEL * analysis->balance[SUPERRES_GREEN],
                           .shortest_share = 1 / analysis->longest,
                           .reference_noise = sr_mixed_noise(analysis, analysis->reference),
                           .slack = SR_SLACK * SR_SLACK,
                           .row_noise = analysis->banding.row_noise,
                           .suspicion = suspicion_of(pass),
                           .dense = samples->dense.origin ? samples->dense : unused,
                           .is_dense = samples->dense.origin != NULL,
                           .worth = samples->streaked ? samples->worth : unused,
                           .streaked = samples->streaked};
    /* RGB frames alias less, and are sharpened as they are merged, which shows every misfit. */
    args.wariness = pass->plan.planes == 3 ? 1 - pass->plan.restoring : 0;
    const float strictness = sr_mix(1, SR_RGB_STRICTNESS, args.wariness);
    for (int slot = 0; slot < batch->count; slot++) {
        const int index = batch->indices[slot];
        /* The median may outvote the reference. */
        const bool trusted = pass->plan.trusts_all || (index == analysis->reference &&
                                                       pass->plan.mode != SUPERRES_MODE_MEDIAN);
        args.frames[slot] =
            (sr_frame_trust){sr_mixed_noise(analysis, index),
                             blur_of(&analysis->frames[index], samples->streaked >> slot & 1),
                             trusted ? 0 : strictness};
    }
    sr_launch(&pass->engine->device, SR_KERNEL_reject, &args,
              sr_range_of(sr_grown(sr_patches_of(model->area), -SR_REJECT_REACH), batch->count),
              24);
}

#include "render/composite.h"

#include <string.h>

/* `before` is the frame whose noise the view has so far. */
static superres_status add_exposure(const sr_pass *pass, const sr_warping *warping,
                                    const sr_model *model, int index, int before, bool whitens,
                                    superres_error *error)
{
    const sr_analysis *analysis = pass->analysis;
    const superres_rect area = model->area;
    const superres_rect part = {area.x - warping->area.x, 0, area.width, area.height};
    SR_TRY(sr_warp_part(pass, warping, index, sr_grown(part, SR_COMPOSITE_REACH), error));
    const bool is_shorter = analysis->frames[index].exposure < 1;
    sr_rate_exposure_args args = {.view = model->rgb,
                                  .other = sr_planes_from(warping->warped, part.x, 0, 0),
                                  .view_noise = sr_mixed_noise(analysis, before),
                                  .other_noise = sr_mixed_noise(analysis, index),
                                  .reference_noise = sr_mixed_noise(analysis, analysis->reference),
                                  .per_weight = 1 / analysis->frames[index].exposure,
                                  /* Compression leaves a dark frame blotches, and no colour. */
                                  .allowed = pass->plan.is_developed ? 0.5f : SR_COMPOSITE_NOISE,
                                  .is_shorter = is_shorter,
                                  .whitens = whitens};
    for (int color = 0; color < 3; color++)
        args.ceilings[color] = analysis->balance[color] *
                               sr_ceiling_of(analysis, is_shorter ? analysis->reference : index);
    sr_device *device = &pass->engine->device;
    sr_launch(device, SR_KERNEL_rate_exposure, &args, sr_extent(area.width, area.height, 1), 32);
    sr_launch(device, SR_KERNEL_blend_exposure, &args, sr_extent(area.width, area.height, 1), 40);
    return SUPERRES_OK;
}

/* From the shortest exposure to the longest, so that each brightness ends up with the longest frame
 * that holds it, and each long frame is compared with its neighbour. */
superres_status sr_make_composite(const sr_pass *pass, const sr_warping *warping,
                                  const sr_model *model, superres_error *error)
{
    const sr_analysis *analysis = pass->analysis;
    int before = analysis->reference;
    bool is_first = true;
    for (int group = 0; group < analysis->groups; group++) {
        const int index = sr_anchor_of(analysis, group);
        if (index < 0 || index == analysis->reference)
            continue;
        const bool is_shorter = analysis->frames[index].exposure < 1;
        SR_TRY(add_exposure(pass, warping, model, index, before, is_first && is_shorter, error));
        before = is_shorter ? before : index;
        is_first = false;
    }
    return SUPERRES_OK;
}

void sr_hand_over_colors(const sr_pass *pass, const sr_batch *batch, const sr_model *model,
                         sr_planes weights)
{
    const sr_analysis *analysis = pass->analysis;
    if (analysis->relit == 0)
        return;
    sr_hand_over_args args = {.model = model->rgb,
                              .weights = weights,
                              .share = analysis->relit,
                              .frame_count = batch->count};
    memcpy(args.balance, analysis->balance, sizeof args.balance);
    for (int slot = 0; slot < batch->count; slot++) {
        const float ceiling = sr_ceiling_of(analysis, batch->indices[slot]);
        args.per_ceiling[slot] = ceiling * SR_SAME_EXPOSURE < analysis->headroom ? 1 / ceiling : 0;
    }
    sr_launch(&pass->engine->device, SR_KERNEL_hand_over, &args,
              sr_range_of(sr_grown(sr_patches_of(model->area), -SR_REJECT_REACH), 1),
              12 * SR_PATCH * SR_PATCH + 8 * batch->count);
}

#include "render/layers.h"

#include <math.h>

#include "render/loop.h"

superres_status sr_draw_layer(const sr_pass *pass, const sr_region *region, superres_layer layer,
                              int frame, superres_error *error)
{
    const sr_analysis *analysis = pass->analysis;
    const sr_round *last = sr_last_round(pass, region);
    sr_show_layer_args args = {.to = last->model.rgb,
                               .flow = analysis->flow,
                               .dense = last->shifting.dense,
                               .layer = (int32_t)layer,
                               .frame = frame,
                               .left = last->model.area.x,
                               .top = last->model.area.y};
    if (layer == SUPERRES_LAYER_FLOW || layer == SUPERRES_LAYER_MASK) {
        sr_batch batch = {1, {frame}, {{0}}};
        SR_TRY(sr_prepare_model(pass, region, error));
        SR_TRY(sr_weigh_batch(pass, last, &batch, error));
        args.pose = sr_pose_of(&analysis->frames[frame].motion, &pass->engine->mosaic);
        args.from = last->weighing.masks;
    } else if (layer == SUPERRES_LAYER_SAMPLES) {
        SR_TRY(sr_prepare_model(pass, region, error));
        SR_TRY(sr_gather(pass, last, false, error));
        args.from = last->binning.sums;
    } else {
        SR_TRY(sr_run_loop(pass, region, error));
        args.from = layer == SUPERRES_LAYER_STEERING ? last->solving.prior : last->solving.roots;
        for (int color = 0; color < 3; color++)
            args.clipped_roots[color] = sqrtf(
                0.97f * analysis->headroom * analysis->balance[color] + sr_pedestal(analysis));
    }
    sr_enter_stage(&pass->engine->device, SR_STAGE_DEVELOP);
    sr_launch(&pass->engine->device, SR_KERNEL_show_layer, &args,
              sr_range_of(sr_wanted_points(region->finishing.sharpened, 1, 0), 3), 8);
    return SUPERRES_OK;
}

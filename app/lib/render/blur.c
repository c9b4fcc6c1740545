#include "render/blur.h"

sr_blurring sr_lay_out_blurring(sr_arena *arena, superres_rect area, int rim, int density,
                                int frames)
{
    const superres_rect points =
        sr_points_of(sr_blurred_pixels(area, rim), (superres_rect){0}, density);
    sr_blurring b = {.rim = rim};
    b.blurred = sr_arena_cover(arena, points, 3);
    b.change = sr_arena_cover(arena, points, 3);
    b.trust = sr_arena_cover(arena, sr_all_points(area, 1), 1);
    b.worth = sr_arena_cover(arena, sr_patches_of(area), frames);
    return b;
}

bool sr_has_streak(const sr_pass *pass, int index)
{
    return pass->plan.streak_reach > 0 && pass->analysis->frames[index].shake.reach > 0;
}

sr_sight sr_blur_model(const sr_pass *pass, int index, const sr_model *model,
                       const sr_blurring *blurring)
{
    const sr_analysis *analysis = pass->analysis;
    if (!sr_has_streak(pass, index))
        return sr_sight_of(model);
    /* A long streak leaves nothing finer than the pixels. */
    const sr_sight sharp = analysis->frames[index].shake.reach <= SR_SHORT_REACH
                               ? sr_sight_of(model)
                               : (sr_sight){model->rgb, 1};
    const sr_convolve_args args = {.filter =
                                       sr_streak_filter(&analysis->shake, index, sharp.density),
                                   .from = sharp.rgb,
                                   .to = blurring->blurred,
                                   .rest = blurring->change,
                                   .left = model->area.x,
                                   .top = model->area.y};
    const superres_rect pixels = sr_blurred_pixels(model->area, blurring->rim);
    sr_enter_stage(&pass->engine->device, SR_STAGE_SHAKE);
    sr_launch(&pass->engine->device, SR_KERNEL_convolve, &args,
              sr_range_of(sr_points_of(pixels, (superres_rect){0}, sharp.density), 1), 36);
    return (sr_sight){blurring->blurred, sharp.density};
}

void sr_unshake_frame(const sr_pass *pass, int index, int density, const sr_model *model,
                      const sr_blurring *blurring, sr_taken taken, int slot)
{
    sr_device *device = &pass->engine->device;
    const sr_analysis *analysis = pass->analysis;
    const float green = analysis->balance[SUPERRES_GREEN];
    /* A solve takes the noise out of the model, but not the blotches that descents leave. */
    const float noisy =
        model->fine.origin ? sr_mix(sr_square(SR_SOLVED_ERROR), 1, pass->plan.restoring) : 1;
    const sr_unshake_args args = {
        .taken = taken,
        .change = blurring->change,
        .model = model->rgb,
        .trust = blurring->trust,
        .noise = sr_balanced_noise(analysis, index, green),
        .reference_noise = sr_balanced_noise(analysis, analysis->reference, green),
        .frame = slot,
        .density = density,
        .bright_noise = noisy * SR_CHANGE_NOISE,
        .tint_noise = noisy * SR_CHANGE_TINT_NOISE,
        /* A camera's tone curve is only roughly undone, so its darks would fall too far. */
        .darkest = pass->plan.is_developed ? SR_RESTORE_DARKEST : -1,
        .doubt = SR_CHANGE_DOUBT};
    sr_enter_stage(device, SR_STAGE_SHAKE);
    sr_launch(device, SR_KERNEL_unshake, &args, sr_extent(taken.width, taken.height, 1),
              10 + 8 * taken.planes + 12 * density * density);
    const sr_discount_args discount = {blurring->trust,
                                       sr_planes_from(blurring->worth, 0, 0, slot)};
    sr_launch(device, SR_KERNEL_discount, &discount, sr_range_of(sr_patches_of(model->area), 1),
              68);
}

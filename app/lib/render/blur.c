#include "render/blur.h"

/* The pixels with `rim` more, in whole runs. */
static superres_rect blurred_pixels(superres_rect area, int rim)
{
    const int runs = sr_round_up(rim, SR_NODE_STEP);
    return (superres_rect){-runs, -rim, area.width + 2 * runs, area.height + 2 * rim};
}

sr_blurring sr_lay_out_blurring(sr_arena *arena, superres_rect area, int rim, int frames)
{
    sr_blurring b = {.rim = rim};
    b.blurred = sr_arena_cover(arena, blurred_pixels(area, rim), 3);
    b.change = sr_arena_cover(arena, blurred_pixels(area, rim), 3);
    b.doubts = sr_arena_planes(arena, area.width, area.height / SR_PATCH, 0, frames);
    b.worth = sr_arena_cover(arena, sr_patches_of(area), frames);
    return b;
}

static bool has_streak(const sr_pass *pass, int index)
{
    return pass->plan.streak_reach > 0 && pass->analysis->filters.reaches[index] > 0;
}

bool sr_is_smeared(const sr_pass *pass, int index)
{
    return has_streak(pass, index) && pass->analysis->filters.reaches[index] > SR_SHORT_REACH;
}

sr_convolve_args sr_under_streak(const sr_pass *pass, int index, const sr_model *model,
                                 sr_planes from)
{
    return (sr_convolve_args){.filter = sr_streak_filter(&pass->analysis->shake, index, 1),
                              .from = from,
                              .left = model->area.x,
                              .top = model->area.y};
}

static void blur(const sr_pass *pass, int index, const sr_model *model, const sr_blurring *blurring,
                 int rim)
{
    sr_convolve_args args = sr_under_streak(pass, index, model, model->rgb);
    args.to = blurring->blurred;
    args.rest = blurring->change;
    sr_enter_stage(&pass->engine->device, SR_STAGE_SHAKE);
    sr_launch(&pass->engine->device, SR_KERNEL_convolve, &args,
              sr_range_of(blurred_pixels(model->area, rim), 1), 36);
}

sr_sight sr_blur_model(const sr_pass *pass, int index, const sr_model *model,
                       const sr_blurring *blurring)
{
    if (!has_streak(pass, index))
        return sr_sight_of(model);
    blur(pass, index, model, blurring, blurring->rim);
    return (sr_sight){blurring->blurred, 1};
}

static sr_unshaking unshaking_of(const sr_pass *pass, const sr_model *model,
                                 const sr_blurring *blurring, sr_taken taken)
{
    /* A solve takes the noise out of the model, but not the blotches that descents leave. */
    const float noisy =
        model->fine.origin ? sr_mix(sr_square(SR_SOLVED_ERROR), 1, pass->plan.restoring) : 1;
    /* Darks would fall too far where a camera's tone curve is only roughly undone, or the model was
     * itself restored; but thin dark lines need to. */
    const float rough =
        pass->plan.is_developed ? 1 : sr_max(pass->plan.softness, 0.8f * pass->plan.restoring);
    return (sr_unshaking){
        .taken = taken,
        .model = model->rgb,
        .doubts = blurring->doubts,
        .reference_noise = sr_green_noise(pass->analysis, pass->analysis->reference),
        .bright_noise = noisy * SR_CHANGE_NOISE,
        .tint_noise = noisy * SR_CHANGE_TINT_NOISE,
        .doubt = SR_CHANGE_DOUBT * sr_mix(1, SR_RESTORED_DOUBT, pass->plan.restoring),
        .darkest = sr_mix(-1, SR_RESTORE_DARKEST, rough)};
}

void sr_unshake_frames(const sr_pass *pass, sr_slots slots, const sr_model *model,
                       const sr_blurring *blurring, sr_taken taken)
{
    sr_device *device = &pass->engine->device;
    const sr_analysis *analysis = pass->analysis;
    const int rows = taken.height / SR_PATCH;
    sr_unshake_finely_args fine = {.common = unshaking_of(pass, model, blurring, taken),
                                   .fine = model->fine,
                                   .left = model->area.x,
                                   .top = model->area.y};
    for (int slot = slots.first; slot < slots.end; slot++) {
        const int index = slots.batch->indices[slot];
        if (!has_streak(pass, index))
            continue;
        sr_enter_stage(device, SR_STAGE_SHAKE);
        if (model->fine.origin && !sr_is_smeared(pass, index)) {
            fine.filters[fine.count] = sr_streak_filter(&analysis->shake, index, 2);
            fine.noises[fine.count] = sr_green_noise(analysis, index);
            fine.slots[fine.count++] = slot;
            continue;
        }
        if (!sr_is_smeared(pass, index))
            blur(pass, index, model, blurring, SR_PLACE_REACH);
        const sr_unshake_args args = {fine.common, blurring->change,
                                      sr_green_noise(analysis, index), slot, 0};
        sr_launch(device, SR_KERNEL_unshake, &args, sr_extent(taken.width, rows, 1),
                  SR_PATCH * (27 + 8 * taken.planes));
    }
    if (fine.count > 0)
        sr_launch(device, SR_KERNEL_unshake_finely, &fine,
                  sr_extent(taken.width, rows * fine.count, 1),
                  SR_PATCH * (3 + 8 * taken.planes + 60.0 / fine.count));
}

uint32_t sr_discount_frames(const sr_pass *pass, const sr_batch *batch, const sr_model *model,
                            const sr_blurring *blurring)
{
    uint32_t streaked = 0;
    for (int slot = 0; slot < batch->count; slot++)
        streaked |= (uint32_t)has_streak(pass, batch->indices[slot]) << slot;
    const sr_discount_args args = {blurring->doubts, blurring->worth};
    if (streaked)
        sr_launch(&pass->engine->device, SR_KERNEL_discount, &args,
                  sr_range_of(sr_patches_of(model->area), batch->count), 20);
    return streaked;
}

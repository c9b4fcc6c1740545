#include "render/restore.h"

#include "render/take.h"

superres_rect sr_restored_area(superres_rect area)
{
    return sr_grown(area, SR_NODE_STEP);
}

sr_planes sr_lay_out_around_places(sr_arena *arena, int width, int height)
{
    const superres_rect all = sr_around_places((superres_rect){0, 0, width, height});
    const sr_planes planes = sr_arena_planes(arena, all.width, all.height, 0, 3);
    return planes.origin ? sr_planes_from(planes, -all.x, -all.y, 0) : planes;
}

static int rim_of(sr_workload workload)
{
    return sr_imax(workload.streak_reach, SR_INVERSE_REACH);
}

void sr_lay_out_restoring(sr_workload workload, sr_arena *arena, sr_region *region)
{
    sr_restoring *r = &region->shake.restoring;
    r->area = sr_restored_area(region->area);
    const int width = r->area.width, height = r->area.height;
    const size_t used = arena->used;
    r->taken = sr_lay_out_taken(arena, width, height, workload.planes, 1);
    r->blurred = sr_lay_out_around_places(arena, width, height);
    r->residual = sr_arena_planes(arena, width, height, rim_of(workload), 1);
    r->descent = sr_arena_planes(arena, width, height, rim_of(workload), 1);
    r->floor = sr_arena_planes(arena, width, height, rim_of(workload), 1);
    arena->used = used;
}

/* Adds what the frame asks of the model to the descent. */
static superres_status add_frame(const sr_pass *pass, const sr_restoring *r, sr_planes model,
                                 int index, float cut, superres_error *error)
{
    sr_device *device = &pass->engine->device;
    const sr_analysis *analysis = pass->analysis;
    const superres_rect pixels = {0, 0, r->area.width, r->area.height};
    const sr_region wide = {.area = r->area, .surround.area = r->area, .taken = r->taken};
    int one = 1;
    SR_TRY(sr_take_frames(pass, &wide, &index, &one, error));

    sr_enter_stage(device, SR_STAGE_SHAKE);
    sr_convolve_args streak = {.filter = sr_streak_filter(&analysis->shake, index, 1),
                               .from = model,
                               .to = r->blurred,
                               .left = r->area.x,
                               .top = r->area.y,
                               .gain = 1,
                               .planes = 1};
    sr_launch(device, SR_KERNEL_convolve, &streak, sr_range_of(sr_around_places(pixels), 1), 24);

    sr_find_residual_args args = {
        .taken = r->taken,
        .blurred = r->blurred,
        .model = model,
        .residual = r->residual,
        .noise = sr_balanced_noise(analysis, index, analysis->balance[SUPERRES_GREEN]),
        .tolerance = SR_RESTORE_TOLERANCE};
    for (int color = 0; color < 3; color++)
        args.ceilings[color] = sr_min(0.98f * analysis->balance[color], cut);
    sr_launch(device, SR_KERNEL_find_residual, &args, sr_range_of(pixels, 1),
              22 + 4 * r->taken.planes);

    streak.from = r->residual;
    streak.to = r->descent;
    streak.gain = sr_relative_precision(analysis, index);
    sr_launch(device, SR_KERNEL_correlate, &streak, sr_range_of(pixels, 1), 12);
    return sr_poll(pass, error);
}

superres_status sr_restore_model(const sr_pass *pass, const sr_region *region,
                                 superres_error *error)
{
    sr_device *device = &pass->engine->device;
    const sr_analysis *analysis = pass->analysis;
    const sr_restoring *r = &region->shake.restoring;
    const superres_rect pixels = {0, 0, r->area.width, r->area.height};
    const sr_planes model = sr_part_of_view(&region->surround, r->area).rgb;
    const sr_begin_descent_args begin = {
        .model = model,
        .descent = r->descent,
        .residual = r->residual,
        .noise =
            sr_balanced_noise(analysis, analysis->reference, analysis->balance[SUPERRES_GREEN]),
        .floor = r->floor,
        .darkest = SR_RESTORE_DARKEST,
        .width = pixels.width,
        .height = pixels.height,
        .stiffness = SR_RESTORE_STIFFNESS,
        .edge = SR_RESTORE_EDGE};
    const sr_convolve_args step = {.filter = sr_inverse_filter(&analysis->shake),
                                   .from = r->descent,
                                   .to = model,
                                   .left = r->area.x,
                                   .top = r->area.y,
                                   .gain = 1,
                                   .planes = 3};
    const sr_convolve_args limit = {.filter = sr_band_filter(&analysis->shake),
                                    .from = model,
                                    .to = r->blurred,
                                    .left = r->area.x,
                                    .top = r->area.y,
                                    .gain = 1};
    const sr_end_descent_args end = {r->blurred, r->floor, model};
    sr_enter_stage(device, SR_STAGE_SHAKE);
    for (int round = 0; round < (int)SR_RESTORE_ROUNDS; round++) {
        sr_launch(device, SR_KERNEL_begin_descent, &begin,
                  sr_range_of(sr_grown(pixels, rim_of(sr_workload_of(pass))), 1), 20);
        for (int index = 0; index < analysis->count; index++)
            if (sr_frame_counts(analysis, index))
                SR_TRY(add_frame(pass, r, model, index, region->cut, error));
        sr_launch(device, SR_KERNEL_correlate, &step, sr_range_of(pixels, 1), 28);
        sr_launch(device, SR_KERNEL_convolve, &limit, sr_range_of(pixels, 1), 24);
        sr_launch(device, SR_KERNEL_end_descent, &end, sr_range_of(pixels, 1), 28);
    }
    return SUPERRES_OK;
}

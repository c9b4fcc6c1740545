#include "render/descent.h"

#include "render/blur.h"

sr_descent sr_lay_out_descent(sr_arena *arena, superres_rect area, int streak_reach)
{
    sr_descent d = {.rim = sr_imax(streak_reach, SR_INVERSE_REACH)};
    d.residual = sr_arena_planes(arena, area.width, area.height, d.rim, SR_RESIDUAL_PLANES);
    d.descent = sr_arena_planes(arena, area.width, area.height, d.rim, 1);
    d.floor = sr_arena_planes(arena, area.width, area.height, d.rim, 6);
    return d;
}

static void launch(const sr_pass *pass, sr_kernel kernel, const void *args, const sr_model *model,
                   int rim, double bytes_per_pixel)
{
    sr_enter_stage(&pass->engine->device, SR_STAGE_SHAKE);
    sr_launch(&pass->engine->device, kernel, args,
              sr_range_of(sr_grown(sr_all_points(model->area, 1), rim), 1), bytes_per_pixel);
}

void sr_begin_descending(const sr_pass *pass, const sr_model *model, const sr_descent *d)
{
    const sr_analysis *analysis = pass->analysis;
    const sr_begin_descent_args args = {.model = model->rgb,
                                        .descent = d->descent,
                                        .residual = d->residual,
                                        .noise = sr_green_noise(analysis, analysis->reference),
                                        .floor = d->floor,
                                        .darkest = SR_RESTORE_DARKEST,
                                        .width = model->area.width,
                                        .height = model->area.height,
                                        .stiffness = SR_RESTORE_STIFFNESS,
                                        .edge = SR_RESTORE_EDGE};
    launch(pass, SR_KERNEL_begin_descent, &args, model, d->rim, 28);
}

static void drop_changes(const sr_pass *pass, int index, const sr_model *model, const sr_descent *d)
{
    const sr_analysis *analysis = pass->analysis;
    const sr_planes residual = sr_planes_from(d->residual, 0, 0, SR_FRAME_RESIDUAL);
    const sr_cross_residuals_args cross = {
        sr_under_streak(pass, analysis->reference, model, residual),
        sr_under_streak(pass, index, model,
                        sr_planes_from(d->residual, 0, 0, SR_REFERENCE_RESIDUAL)),
        sr_planes_from(d->residual, 0, 0, SR_SCENE_CHANGE)};
    const sr_noise own = sr_green_noise(analysis, index),
                   reference = sr_green_noise(analysis, analysis->reference);
    const sr_drop_changes_args drop = {
        .change = cross.change,
        .model = model->rgb,
        .residual = residual,
        .noise = {SR_RESTORE_NOISE * (own.scale + reference.scale),
                  SR_RESTORE_NOISE * (own.offset + reference.offset)},
        .tolerance = SR_RESTORE_TOLERANCE};
    launch(pass, SR_KERNEL_cross_residuals, &cross, model, 0, 12);
    launch(pass, SR_KERNEL_drop_changes, &drop, model, 0, 16);
}

void sr_carry_back(const sr_pass *pass, int index, sr_taken taken, sr_planes seen,
                   const sr_model *model, const sr_descent *d)
{
    const sr_analysis *analysis = pass->analysis;
    const bool is_reference = index == analysis->reference;
    sr_find_residual_args args = {
        .taken = taken,
        .blurred = seen,
        .residual = sr_planes_from(d->residual, 0, 0,
                                   is_reference ? SR_REFERENCE_RESIDUAL : SR_FRAME_RESIDUAL)};
    for (int color = 0; color < 3; color++)
        args.ceilings[color] = sr_min(0.98f * analysis->balance[color], pass->plan.cut);
    launch(pass, SR_KERNEL_find_residual, &args, model, 0, 18 + 4 * taken.planes);
    if (!is_reference)
        drop_changes(pass, index, model, d);
    sr_correlate_args back = sr_under_streak(pass, index, model, args.residual);
    back.to = d->descent;
    back.gain = sr_relative_precision(analysis, index);
    launch(pass, SR_KERNEL_correlate, &back, model, 0, 12);
}

void sr_descend(const sr_pass *pass, const sr_model *model, const sr_descent *d, sr_planes spare)
{
    const sr_correlate_args step = {.filter = sr_inverse_filter(&pass->analysis->shake),
                                    .from = d->descent,
                                    .to = model->rgb,
                                    .left = model->area.x,
                                    .top = model->area.y,
                                    .gain = 1,
                                    .shares = sr_planes_from(d->floor, 0, 0, 3)};
    const sr_convolve_args limit = {.filter = sr_band_filter(&pass->analysis->shake),
                                    .from = model->rgb,
                                    .to = spare,
                                    .left = model->area.x,
                                    .top = model->area.y};
    const sr_end_descent_args end = {spare, d->floor, model->rgb};
    launch(pass, SR_KERNEL_correlate, &step, model, 0, 28);
    launch(pass, SR_KERNEL_convolve, &limit, model, 0, 24);
    launch(pass, SR_KERNEL_end_descent, &end, model, 0, 28);
}

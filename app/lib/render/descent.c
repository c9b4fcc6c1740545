#include "render/descent.h"

sr_descent sr_lay_out_descent(sr_arena *arena, superres_rect area, int streak_reach)
{
    sr_descent d = {.rim = sr_imax(streak_reach, SR_INVERSE_REACH)};
    d.residual = sr_arena_planes(arena, area.width, area.height, d.rim, 1);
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
    const sr_begin_descent_args args = {
        .model = model->rgb,
        .descent = d->descent,
        .residual = d->residual,
        .noise =
            sr_balanced_noise(analysis, analysis->reference, analysis->balance[SUPERRES_GREEN]),
        .floor = d->floor,
        .darkest = SR_RESTORE_DARKEST,
        .width = model->area.width,
        .height = model->area.height,
        .stiffness = SR_RESTORE_STIFFNESS,
        .edge = SR_RESTORE_EDGE};
    launch(pass, SR_KERNEL_begin_descent, &args, model, d->rim, 20);
}

void sr_carry_back(const sr_pass *pass, int index, sr_taken taken, sr_planes seen,
                   const sr_model *model, const sr_descent *d)
{
    const sr_analysis *analysis = pass->analysis;
    sr_find_residual_args args = {
        .taken = taken,
        .blurred = seen,
        .model = model->rgb,
        .residual = d->residual,
        .noise = sr_balanced_noise(analysis, index, analysis->balance[SUPERRES_GREEN]),
        .flow = analysis->flow,
        .frame = index,
        .left = model->area.x,
        .top = model->area.y,
        .tolerance = SR_RESTORE_TOLERANCE,
        .restless_tolerance = SR_RESTLESS_TOLERANCE};
    for (int color = 0; color < 3; color++)
        args.ceilings[color] = sr_min(0.98f * analysis->balance[color], pass->plan.cut);
    launch(pass, SR_KERNEL_find_residual, &args, model, 0, 22 + 4 * taken.planes);
    const sr_correlate_args back = {.filter = sr_streak_filter(&analysis->shake, index, 1),
                                    .from = d->residual,
                                    .to = d->descent,
                                    .left = model->area.x,
                                    .top = model->area.y,
                                    .gain = sr_relative_precision(analysis, index)};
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

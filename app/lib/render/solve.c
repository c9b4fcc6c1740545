#include "render/solve.h"

#include <math.h>

enum { VECTOR = 8 };

/* Cells around the wanted part that are kept up to date. What lies beyond stays as it started, and
 * its pull fades to a few counts of 65535 on the way in. */
static int live_rim(sr_schedule schedule)
{
    return 4 + sr_imax(sr_sweep_count(schedule), 12);
}

int sr_solve_reach(sr_schedule schedule)
{
    return (live_rim(schedule) + VECTOR + SR_STEER_REACH + SR_START_REACH + 2) / 2;
}

/* The points to update when the steps still to come read `reach` further; a little wider, so that
 * strips start and end on whole vectors. */
static superres_rect live_points(sr_scope scope, sr_schedule schedule, int reach)
{
    const superres_rect least = sr_wanted_points(scope, 2, sr_imin(reach, live_rim(schedule)));
    return sr_rect_between(sr_round_down(least.x - SR_STRIP_RIM, VECTOR) + SR_STRIP_RIM, least.y,
                           sr_round_up(least.x + least.width + SR_STRIP_RIM, VECTOR) - SR_STRIP_RIM,
                           least.y + least.height);
}

static superres_rect started_points(sr_scope scope, sr_schedule schedule)
{
    return sr_grown(live_points(scope, schedule, live_rim(schedule)), SR_STEER_REACH + 1);
}

sr_stride sr_next_stride(sr_schedule schedule, sr_stride before)
{
    const float middle = (SR_HIGHEST_EIGENVALUE + schedule.lowest) / 2;
    const float half_width = middle - schedule.lowest;
    if (before.step == 0)
        return (sr_stride){1 / middle, 0, half_width / middle};
    const float rho = 1 / (2 * middle / half_width - before.rho);
    return (sr_stride){2 * rho / half_width, rho * before.rho, rho};
}

/* The cells' weights already carry the noise, so the prior need hardly follow it; a soft lens
 * leaves less fine detail to lose. The first steering
 * sees a blurred start, so it trusts less what it sees. */
static sr_steering steering_for(const sr_pass *pass, sr_schedule schedule, bool first)
{
    const sr_analysis *analysis = pass->analysis;
    const float noise = pass->plan.noisiness;
    const float denoise = sr_max(pass->plan.denoise, 1); /* less is left to sr_restore_grain */
    /* In the dark, a prior that yields readily would keep outliers of the noise as specks;
     * one that yields less can be weaker, which keeps faint texture. */
    const float eased = 1 - SR_DARK_EASING * sr_ramp(log2f(noise), SR_DARK_FROM, 2 * SR_DARK_FROM);
    const float softness =
        sr_clamp(analysis->lens_blur / SR_USUAL_BLUR, SR_LEAST_SOFTNESS, SR_MOST_SOFTNESS);
    /* With few samples, the prior already has most of the say. */
    const float density = sr_min(SR_DENSITY * sqrtf((float)sr_frames_used(analysis)), 1);
    const float for_burst = schedule.strength * denoise * softness * density;
    const float in_this_light = for_burst * eased * powf(noise, -SR_NOISE_POWER);
    return (sr_steering){
        .strength = in_this_light * (first ? SR_FIRST_STRENGTH : 1),
        .yielding = schedule.yielding * eased,
        .edge_floor = SR_EDGE_FLOOR * powf(noise, SR_EDGE_FLOOR_POWER),
        .edge_power = first ? SR_FIRST_EDGE_POWER : SR_EDGE_POWER,
        .doubt =
            first ? 0 : 1 / (pass->plan.is_developed ? SR_DEVELOPED_STRAIN : SR_STRAIN_DOUBLES),
        .chroma = SR_CHROMA};
}

void sr_pack_cells(const sr_pass *pass, sr_schedule schedule, sr_planes cells, const sr_solving *s)
{
    const sr_bound_args args = {cells, s->readings, s->bounds, sr_pedestal(pass->analysis), 0};
    sr_enter_stage(&pass->engine->device, SR_STAGE_STEER);
    sr_launch(&pass->engine->device, SR_KERNEL_bound, &args,
              sr_range_of(sr_grown(started_points(s->scope, schedule), SR_STRIP_RIM), 1), 40);
}

superres_status sr_solve(const sr_pass *pass, sr_schedule schedule, const sr_model *model,
                         const sr_solving *s, superres_error *error)
{
    sr_device *device = &pass->engine->device;
    const sr_analysis *analysis = pass->analysis;
    const float pedestal = sr_pedestal(analysis);
    const sr_noise noise = sr_balanced_noise(analysis, analysis->reference, analysis->balance[1]);
    const bool notches = pass->plan.is_developed;
    const bool odd = (sr_sweep_count(schedule) + notches) % 2;
    sr_sweep_args args = {.readings = s->readings,
                          .prior = s->prior,
                          .bounds = s->bounds,
                          .roots = odd ? s->previous : s->roots,
                          .next = odd ? s->roots : s->previous,
                          .pedestal = pedestal,
                          .least_root = SR_LEAST_ROOT * sqrtf(pedestal)};
    args.previous = args.roots;
    sr_stride stride = {0};
    int reach = sr_sweep_count(schedule) * SR_SWEEP_REACH + schedule.steerings * SR_STEER_REACH +
                SR_NOTCH_REACH;
    const superres_rect swept =
        live_points(s->scope, schedule, reach - SR_STEER_REACH - SR_SWEEP_REACH);
    const sr_start_args start = {.reference = model->rgb,
                                 .readings = s->readings,
                                 .roots = args.roots,
                                 .next = args.next,
                                 .x0 = swept.x,
                                 .y0 = swept.y,
                                 .x1 = swept.x + swept.width,
                                 .y1 = swept.y + swept.height,
                                 .pedestal = pedestal,
                                 .doubt =
                                     SR_START_DOUBT / (sr_variance(noise, SR_MIDDLE_GREY) + 1e-4f)};
    sr_launch(device, SR_KERNEL_start, &start, sr_range_of(started_points(s->scope, schedule), 1),
              27);
    for (int steering = 0; steering < schedule.steerings; steering++) {
        const sr_steer_args steer = {args.roots,  s->prior,
                                     s->readings, steering_for(pass, schedule, steering == 0),
                                     pedestal,    0};
        reach -= SR_STEER_REACH;
        sr_enter_stage(device, SR_STAGE_STEER);
        sr_launch(device, SR_KERNEL_steer, &steer,
                  sr_range_of(sr_grown(live_points(s->scope, schedule, reach), 1), 1), 32);
        /* What stays far off once the picture has formed is a glint or a faulty site. */
        args.suspicion = 1 / (steering == 0 ? SR_FIRST_OUTLIER : SR_OUTLIER);
        sr_enter_stage(device, SR_STAGE_SOLVE);
        for (int sweep = 0; sweep < schedule.sweeps; sweep++) {
            SR_TRY(sr_poll(pass, error));
            reach -= SR_SWEEP_REACH;
            stride = sr_next_stride(schedule, stride);
            args.step = stride.step;
            args.momentum = stride.momentum;
            sr_launch(device, SR_KERNEL_sweep, &args,
                      sr_range_of(live_points(s->scope, schedule, reach), 1), 60);
            const sr_planes newest = args.next;
            args.next = args.previous = args.roots;
            args.roots = newest;
        }
    }
    const sr_notch_args notch = {args.roots, args.next, args.least_root, 0};
    if (notches)
        sr_launch(device, SR_KERNEL_notch, &notch, sr_range_of(sr_wanted_points(s->scope, 2, 0), 3),
                  8);
    return SUPERRES_OK;
}

#include "render/solve.h"

#include <math.h>

#include "render/schedule.h"

/* High enough that noise about black stays within the roots' range. A bracket's black
 * comes from its longest frames. */
float sr_pedestal(const sr_analysis *analysis)
{
    const sr_noise noise = sr_balanced_noise(analysis, analysis->reference, analysis->balance[1]);
    return (SR_PEDESTAL + SR_PEDESTAL_NOISE * sqrtf(noise.offset)) / analysis->longest;
}

/* The points to update when the steps still to come read `reach` further; a little wider, so that
 * strips start and end on whole vectors. */
static superres_rect live_points(const sr_region *region, int reach)
{
    enum { VECTOR = 8 };
    const superres_rect least =
        sr_wanted_points(region, 2, sr_imin(reach, region->solve_rim - VECTOR));
    return sr_rect_between(sr_round_down(least.x - SR_STRIP_RIM, VECTOR) + SR_STRIP_RIM, least.y,
                           sr_round_up(least.x + least.width + SR_STRIP_RIM, VECTOR) - SR_STRIP_RIM,
                           least.y + least.height);
}

static void start(const sr_pass *pass, const sr_region *region, const sr_sweep_args *sweep,
                  int reach)
{
    sr_engine *engine = pass->engine;
    const sr_analysis *analysis = pass->analysis;
    const sr_noise noise = sr_balanced_noise(analysis, analysis->reference, analysis->balance[1]);
    const sr_start_args args = {
        region->view.rgb, region->readings,
        sweep->roots,     sweep->next,
        sweep->pedestal,  SR_START_DOUBT / (sr_variance(noise, SR_MIDDLE_GREY) + 1e-4f)};
    const sr_bound_args bound = {region->cells, region->readings, region->bounds, sweep->pedestal,
                                 0};
    const superres_rect started = sr_grown(live_points(region, reach), SR_STEER_REACH + 1);
    sr_enter_stage(&engine->device, SR_STAGE_STEER);
    sr_launch(&engine->device, SR_KERNEL_bound, &bound,
              sr_range_of(sr_grown(started, SR_STRIP_RIM), 1), 40);
    sr_launch(&engine->device, SR_KERNEL_start, &args, sr_range_of(started, 1), 39);
}

float sr_noisiness(const sr_analysis *analysis)
{
    const float fair_light = 1e-5f; /* the merged variance of mid-grey */
    return sr_clamp(sr_variance(sr_merged_noise(analysis), SR_MIDDLE_GREY) / fair_light, 0.1f, 100);
}

/* The cells' weights already carry the noise, so the prior need hardly follow it; a soft lens
 * leaves less fine detail to lose. The first round
 * sees a blurred start, so it trusts less what it sees. */
static sr_steering steering_for(const sr_pass *pass, const sr_schedule *plan, int round)
{
    const sr_analysis *analysis = pass->analysis;
    const float noise = sr_noisiness(analysis);
    const float denoise = sr_max(pass->method.denoise, 1); /* less is left to sr_restore_grain */
    /* In the dark, a prior that yields readily would keep outliers of the noise as specks;
     * one that yields less can be weaker, which keeps faint texture. */
    const float darkness = sr_ramp(log2f(noise), SR_DARK_FROM, SR_DARK_SURE);
    const float softness =
        sr_clamp(analysis->lens_blur / SR_USUAL_BLUR, SR_LEAST_SOFTNESS, SR_MOST_SOFTNESS);
    /* With few samples, the prior already has most of the say. */
    const float density = sr_min(SR_DENSITY * sqrtf((float)sr_frames_used(analysis)), 1);
    const bool first = round == 0;
    const float for_burst = plan->strength * denoise * softness * density;
    const float in_this_light =
        for_burst * (1 - SR_DARK_STRENGTH * darkness) * powf(noise, -SR_NOISE_POWER);
    return (sr_steering){.strength = in_this_light * (first ? SR_FIRST_STRENGTH : 1),
                         .yielding = plan->yielding * (first ? SR_FIRST_YIELDING : 1) *
                                     (1 - SR_DARK_YIELDING * darkness),
                         .edge_floor = SR_EDGE_FLOOR * powf(noise, SR_EDGE_FLOOR_POWER),
                         .edge_power = first ? SR_FIRST_EDGE_POWER : SR_EDGE_POWER,
                         .chroma = plan->chroma * (first ? SR_FIRST_CHROMA : 1)};
}

static void steer(const sr_pass *pass, const sr_region *region, sr_planes roots,
                  sr_steering steering, int reach)
{
    const sr_steer_args args = {roots, region->prior, steering};
    sr_enter_stage(&pass->engine->device, SR_STAGE_STEER);
    sr_launch(&pass->engine->device, SR_KERNEL_steer, &args,
              sr_range_of(sr_grown(live_points(region, reach), 1), 1), 20);
}

static sr_schedule plan_solve(const sr_pass *pass, bool restless)
{
    const sr_analysis *analysis = pass->analysis;
    const float noise = sr_noisiness(analysis);
    superres_quality quality = pass->method.quality;
    /* Where it is calm but most frames are shaken, further sweeps would only fit what is left of
     * the streaks. */
    if (quality == SUPERRES_QUALITY_BEST && !restless && analysis->shake.found &&
        analysis->shake.is_common)
        quality = SUPERRES_QUALITY_NORMAL;
    sr_schedule plan = sr_schedule_for(quality, sr_frames_used(analysis), noise, restless);
    if (restless) {
        plan.strength *= noise < SR_CLEAN_NOISE ? SR_RESTLESS_STRENGTH : 1;
        plan.chroma *= SR_RESTLESS_CHROMA;
    }
    return plan;
}

superres_status sr_solve(const sr_pass *pass, const sr_region *region, superres_error *error)
{
    /* In a restless scene some parts have few frames, and some samples lie astray. Those would
     * leave specks of colour. */
    const bool restless = sr_restless_share(pass->analysis) > SR_CALM_SHARE;
    const sr_schedule plan = plan_solve(pass, restless);
    const float wariness = restless ? SR_RESTLESS_WARINESS : 1;
    const int total = plan.rounds * plan.sweeps;
    sr_sweep_args args = {.readings = region->readings,
                          .prior = region->prior,
                          .bounds = region->bounds,
                          .roots = total % 2 ? region->previous : region->roots,
                          .next = total % 2 ? region->roots : region->previous,
                          .pedestal = sr_pedestal(pass->analysis)};
    args.least_root = SR_LEAST_ROOT * sqrtf(args.pedestal);
    args.previous = args.roots;
    int reach = total * SR_SWEEP_REACH + plan.rounds * SR_STEER_REACH + region->solved_rim;
    start(pass, region, &args, reach - SR_STEER_REACH);
    for (int round = 0; round < plan.rounds; round++) {
        reach -= SR_STEER_REACH;
        steer(pass, region, args.roots, steering_for(pass, &plan, round), reach);
        /* What stays far off once the picture has formed is a glint or a faulty site. */
        args.suspicion = round == 0 ? wariness / SR_FIRST_OUTLIER : wariness / SR_OUTLIER;
        sr_enter_stage(&pass->engine->device, SR_STAGE_SOLVE);
        for (int sweep = 0; sweep < plan.sweeps; sweep++) {
            SR_TRY(sr_poll(pass, error));
            reach -= SR_SWEEP_REACH;
            args.step = plan.steps[round * plan.sweeps + sweep];
            args.momentum = plan.momenta[round * plan.sweeps + sweep];
            sr_launch(&pass->engine->device, SR_KERNEL_sweep, &args,
                      sr_range_of(live_points(region, reach), 1), 60);
            const sr_planes newest = args.next;
            args.next = args.previous = args.roots;
            args.roots = newest;
        }
    }
    return SUPERRES_OK;
}

#include "pipeline/solve.h"

#include <math.h>

#include "pipeline/lens.h"
#include "pipeline/noise.h"

/* Each round fits the prior anew and then sweeps. Stopping early smooths as a prior does, so every
 * schedule has strengths of its own. docs/quality.md tells how they were found. */
typedef struct {
    int rounds, sweeps;
    float lowest; /* the least eigenvalue that the sweeps are aimed at; the greatest is 1 */
    float strength, yielding, chroma;
} schedule;

static const schedule schedules[] = {[SUPERRES_QUALITY_FAST] = {1, 4, 0.05f, 720, 0.8f, 17},
                                     [SUPERRES_QUALITY_NORMAL] = {3, 4, 0.024f, 370, 0.875f, 17},
                                     [SUPERRES_QUALITY_BEST] = {6, 6, 0.018f, 320, 0.77f, 15.5f}};

/* Chebyshev's recurrence. It runs on through the rounds, which change the prior only a little. */
typedef struct {
    float middle, half_width, rho;
} recurrence;

static recurrence begin_recurrence(float lowest)
{
    const float highest = 1.05f; /* rounding and the roots' curvature add a little */
    return (recurrence){(highest + lowest) / 2, (highest - lowest) / 2, 0};
}

static void next_coefficients(recurrence *r, sr_sweep_args *args)
{
    const float before = r->rho;
    r->rho = before > 0 ? 1 / (2 * r->middle / r->half_width - before) : r->half_width / r->middle;
    args->momentum = r->rho * before;
    args->step = before > 0 ? 2 * r->rho / r->half_width : 1 / r->middle;
}

/* High enough that noise about black stays within the roots' range. */
float sr_pedestal(const sr_merge *merge)
{
    const sr_noise noise = sr_balanced_noise(merge, merge->reference, merge->balance[1]);
    return 5e-4f + 1.2f * sqrtf(noise.offset);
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

static void start(sr_merge *merge, const sr_region *region, const sr_sweep_args *sweep)
{
    const sr_noise noise = sr_balanced_noise(merge, merge->reference, merge->balance[1]);
    const sr_start_args args = {
        region->reference, region->cells,   sweep->roots,
        sweep->previous,   sweep->pedestal, 0.005f / (sr_variance(noise, SR_MIDDLE_GREY) + 1e-4f)};
    const int rim = sr_round_up(region->solve_rim + SR_STEER_REACH + 1, 2);
    sr_enter_stage(&merge->device, SR_STAGE_STEER);
    sr_launch(&merge->device, SR_KERNEL_start, &args,
              sr_range_of(sr_wanted_points(region, 2, rim), 3), 17);
    const sr_bound_args bound = {region->cells, region->bounds};
    sr_launch(&merge->device, SR_KERNEL_bound, &bound,
              sr_range_of(live_points(region, region->solve_rim), 1), 16);
}

/* The cells' weights already carry the noise, so the prior need hardly follow it; a soft lens
 * leaves less fine detail to lose. The first round
 * sees a blurred start, so it trusts less what it sees. */
static sr_steering steering_for(const sr_merge *merge, const schedule *plan, int round)
{
    const float fair_light = 1e-5f; /* the merged variance of mid-grey */
    const float noise =
        sr_clamp(sr_variance(sr_merged_noise(merge), SR_MIDDLE_GREY) / fair_light, 0.1f, 100);
    const float denoise = sr_max(merge->settings.denoise, 0.02f);
    /* In the dark, a prior that yields readily would keep outliers of the noise as specks;
     * one that yields less can be weaker, which keeps faint texture. */
    const float darkness = sr_ramp(log2f(noise), 2.5f, 5.5f);
    const float softness = sr_clamp(sr_softness(merge), 0.8f, 1.5f);
    /* With few samples, the prior already has most of the say. */
    const float density = sr_min(0.4f * sqrtf((float)sr_frames_used(merge)), 1);
    const bool first = round == 0;
    return (sr_steering){.strength = plan->strength * denoise * softness * density *
                                     (1 - 0.3f * darkness) * powf(noise, -0.18f) *
                                     (first ? 0.53f : 1),
                         .yielding = plan->yielding * (first ? 0.95f : 1) * (1 - 0.35f * darkness),
                         .edge_floor = 6.4e-6f * powf(noise, 0.7f),
                         .edge_power = first ? 0.76f : 1.14f,
                         .chroma = plan->chroma * (first ? 1.3f : 1)};
}

static void steer(sr_merge *merge, const sr_region *region, sr_planes roots, sr_steering steering,
                  int reach)
{
    const sr_steer_args args = {roots, region->prior, steering};
    sr_enter_stage(&merge->device, SR_STAGE_STEER);
    sr_launch(&merge->device, SR_KERNEL_steer, &args,
              sr_range_of(sr_grown(live_points(region, reach), 1), 1), 20);
}

superres_status sr_solve(sr_merge *merge, const sr_region *region, superres_error *error)
{
    const schedule *plan = &schedules[merge->settings.quality];
    const int total = plan->rounds * plan->sweeps;
    sr_sweep_args args = {.cells = region->cells,
                          .prior = region->prior,
                          .bounds = region->bounds,
                          .roots = total % 2 ? region->previous : region->roots,
                          .previous = total % 2 ? region->roots : region->previous,
                          .pedestal = sr_pedestal(merge)};
    args.least_root = SR_LEAST_ROOT * sqrtf(args.pedestal);
    start(merge, region, &args);

    recurrence coefficients = begin_recurrence(plan->lowest);
    int reach = total * SR_SWEEP_REACH + plan->rounds * SR_STEER_REACH + SR_SHARPEN_REACH + 1;
    for (int round = 0; round < plan->rounds; round++) {
        reach -= SR_STEER_REACH;
        steer(merge, region, args.roots, steering_for(merge, plan, round), reach);
        /* What stays far off once the picture has formed is a glint or a faulty site. */
        if (merge->settings.mode != SUPERRES_MODE_MEAN)
            args.suspicion = round == 0 ? 1.0f / 150 : 1.0f / 50;
        sr_enter_stage(&merge->device, SR_STAGE_SOLVE);
        for (int sweep = 0; sweep < plan->sweeps; sweep++) {
            SR_TRY(sr_poll(merge, error));
            reach -= SR_SWEEP_REACH;
            next_coefficients(&coefficients, &args);
            sr_launch(&merge->device, SR_KERNEL_sweep, &args,
                      sr_range_of(live_points(region, reach), 1), 72);
            const sr_planes newest = args.previous;
            args.previous = args.roots;
            args.roots = newest;
        }
    }
    return SUPERRES_OK;
}

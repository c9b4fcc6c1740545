#include "pipeline/solve.h"

#include <math.h>
#include <stdio.h>

#include "pipeline/noise.h"

/* Each round fits the prior anew and then sweeps. */
typedef struct {
    int rounds, sweeps;
} schedule;

static const schedule schedules[] = {[SUPERRES_QUALITY_FAST] = {2, 2},
                                     [SUPERRES_QUALITY_NORMAL] = {3, 4},
                                     [SUPERRES_QUALITY_BEST] = {6, 6}};

/* High enough that noise about black stays within the roots' range. */
float sr_pedestal(const sr_merge *merge)
{
    const sr_noise noise = sr_balanced_noise(merge, merge->reference, merge->balance[1]);
    return sr_tune("ped", 0.001f) + sr_tune("ped_n", 1) * sqrtf(noise.offset);
}

/* The points to update when the steps still to come read `reach` further; a little wider, so that
 * strips start and end on whole vectors. */
static superres_rect live_points(const sr_region *region, int reach)
{
    enum { VECTOR = 8 };
    const superres_rect least = sr_wanted_points(region, 2, sr_imin(reach, SR_SOLVE_RIM - VECTOR));
    return sr_rect_between(sr_round_down(least.x - SR_STRIP_RIM, VECTOR) + SR_STRIP_RIM, least.y,
                           sr_round_up(least.x + least.width + SR_STRIP_RIM, VECTOR) - SR_STRIP_RIM,
                           least.y + least.height);
}

static void start(sr_merge *merge, const sr_region *region, sr_planes roots, sr_planes previous)
{
    const sr_noise noise = sr_balanced_noise(merge, merge->reference, merge->balance[1]);
    const sr_start_args args = {region->reference, region->cells,      roots,
                                previous,    sr_pedestal(merge),
                                {sr_tune("st_near", 0.48f), sr_tune("st_far", 0.1f), sr_tune("st_eps", 0.005f) / (sr_variance(noise, 0.18f) + 1e-4f)}};
    const int rim = sr_round_up(SR_SOLVE_RIM + SR_STEER_REACH + 1, 2);
    sr_launch(&merge->device, SR_KERNEL_start, &args,
              sr_range_of(sr_wanted_points(region, 2, rim), 3), 17);
    const sr_bound_args bound = {region->cells, region->bounds};
    sr_launch(&merge->device, SR_KERNEL_bound, &bound,
              sr_range_of(live_points(region, SR_SOLVE_RIM), 1), 16);
}

/* The variance of the merged mid-grey, over that of a burst in fair light. */
static float relative_noise(const sr_merge *merge)
{
    return sr_clamp(sr_variance(sr_merged_noise(merge), SR_MIDDLE_GREY) / 1e-5f, 0.1f, 100);
}

static void steer(sr_merge *merge, const sr_region *region, sr_planes roots, superres_rect points, int round)
{
    sr_steer_args steering = {roots, region->prior, {0}};
    static const struct { const char *name; float value, r, n; } T[] = {
        {"e_c", 0.1f, 1, 0}, {"e_s", 0.78f, 1, 0}, {"w_st", 0.68f, 1, 0}, {"w_c", 0.8f, 1, 0}, {"lam", 9, 0.63f, -0.15f}, {"e_w", 0.05f, 1, 0}, {"e_0", 1e-5f, 1, 0.17f}, {"pw", 0.8f, 1, 0},
        {"an_0", 5e-6f, 1, 0.86f}, {"an_m", 0.004f, 1, 0}, {"an_p", 0.8f, 0.6f, 0}, {"mu", 22, 1.6f, 0}, {"mu_l", 4.7e-5f, 1, 0}, {"mu_m", 0.0012f, 1, 0}, {"mu_0", 1.2e-5f, 1, 0}, {"mu_p", 0.72f, 1, 0}};
    for (unsigned n = 0; n < sizeof T / sizeof *T; n++) {
        char name[32];
        snprintf(name, sizeof name, "%s_r", T[n].name);
        steering.t[n] = sr_tune(T[n].name, T[n].value) * (round ? 1 : sr_tune(name, T[n].r));
        snprintf(name, sizeof name, "%s_n", T[n].name);
        steering.t[n] *= powf(relative_noise(merge), sr_tune(name, T[n].n));
    }
    steering.t[4] *= sr_max(merge->settings.denoise, 0.02f) * sr_tune("qlam", 1);
    sr_enter_stage(&merge->device, SR_STAGE_STEER);
    sr_launch(&merge->device, SR_KERNEL_steer, &steering, sr_range_of(sr_grown(points, 1), 1), 20);
}

superres_status sr_solve(sr_merge *merge, const sr_region *region, superres_error *error)
{
    schedule plan = schedules[merge->settings.quality];
    plan.rounds = (int)sr_tune("rounds", (float)plan.rounds);
    plan.sweeps = (int)sr_tune("sweeps", (float)plan.sweeps);
    const int total = plan.rounds * plan.sweeps;
    sr_sweep_args args = {.cells = region->cells,
                          .prior = region->prior,
                          .bounds = region->bounds,
                          .roots = total % 2 ? region->previous : region->roots,
                          .previous = total % 2 ? region->roots : region->previous,
                          .pedestal = sr_pedestal(merge), .twist_across = sr_tune("tw_a", 1.3f), .twist_along = sr_tune("tw_l", 0.36f)};
    args.least_root = SR_LEAST_ROOT * sqrtf(args.pedestal);
    sr_enter_stage(&merge->device, SR_STAGE_STEER);
    start(merge, region, args.roots, args.previous);

    /* Chebyshev's recurrence, for eigenvalues from `lowest` to `highest`. */
    const float highest = sr_tune("hi", 1.05f), lowest = sr_tune("lo", 0.03f);
    const float middle = (highest + lowest) / 2, half = (highest - lowest) / 2;
    int reach = total * SR_SWEEP_REACH + (plan.rounds - 1) * SR_STEER_REACH;
    float rho = half / middle;
    for (int round = 0; round < plan.rounds; round++, reach -= SR_STEER_REACH) {
        steer(merge, region, args.roots, live_points(region, reach), round);
        sr_enter_stage(&merge->device, SR_STAGE_SOLVE);
        for (int sweep = 0; sweep < plan.sweeps; sweep++) {
            if (sweep == 0 && (round == 0 || sr_tune("restart", 0) > 0)) {
                rho = half / middle;
                args.momentum = 0;
                args.step = 1 / middle;
            } else {
                const float next = 1 / (2 * middle / half - rho);
                args.momentum = next * rho;
                args.step = 2 * next / half;
                rho = next;
            }
            SR_TRY(sr_poll(merge, error));
            reach -= SR_SWEEP_REACH;
            sr_launch(&merge->device, SR_KERNEL_sweep, &args,
                      sr_range_of(live_points(region, reach), 1), 72);
            const sr_planes newest = args.previous;
            args.previous = args.roots;
            args.roots = newest;
        }
    }
    return SUPERRES_OK;
}

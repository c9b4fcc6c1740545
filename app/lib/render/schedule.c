#include "render/schedule.h"

#include "kernels/tuning.h"

/* Chebyshev's recurrence, which shrinks errors alike at all eigenvalues from `lowest` up. */
static sr_schedule with_chebyshev(sr_schedule plan, float lowest)
{
    const float middle = (SR_HIGHEST_EIGENVALUE + lowest) / 2, half_width = middle - lowest;
    float rho = half_width / middle;
    plan.steps[0] = 1 / middle;
    for (int n = 1; n < plan.rounds * plan.sweeps; n++) {
        const float before = rho;
        rho = 1 / (2 * middle / half_width - before);
        plan.momenta[n] = rho * before;
        plan.steps[n] = 2 * rho / half_width;
    }
    return plan;
}

/* Where many clean frames leave the prior little say, nine sweeps with coefficients that were
 * fitted to such bursts do what twelve of Chebyshev's do. */
static sr_schedule shortened(sr_schedule plan)
{
    return (sr_schedule){.rounds = 3,
                         .sweeps = 3,
                         .strength = SR_CLEAN_STRENGTH * plan.strength,
                         .yielding = SR_CLEAN_YIELDING * plan.yielding,
                         .chroma = SR_CLEAN_CHROMA * plan.chroma,
                         .steps = {SR_STEP_1, SR_STEP_2, SR_STEP_3, SR_STEP_4, SR_STEP_5, SR_STEP_6,
                                   SR_STEP_7, SR_STEP_8, SR_STEP_9},
                         .momenta = {0, SR_MOMENTUM_2, SR_MOMENTUM_3, SR_MOMENTUM_4, SR_MOMENTUM_5,
                                     SR_MOMENTUM_6, SR_MOMENTUM_7, SR_MOMENTUM_8, SR_MOMENTUM_9}};
}

static sr_schedule fast_for(bool clean)
{
    const sr_schedule usual = {1, 4, SR_FAST_STRENGTH, SR_FAST_YIELDING, SR_FAST_CHROMA, {0}, {0}};
    const sr_schedule shorter = {
        1, 3, SR_FAST_CLEAN_STRENGTH, SR_FAST_CLEAN_YIELDING, SR_FAST_CHROMA, {0}, {0}};
    return clean ? with_chebyshev(shorter, SR_FAST_CLEAN_LOWEST)
                 : with_chebyshev(usual, SR_FAST_LOWEST);
}

/* Where samples lie astray, the last sweeps of a long solve would only fit those. */
static sr_schedule best_for(bool clean, bool restless)
{
    sr_schedule plan = {6,
                        6,
                        SR_BEST_STRENGTH,
                        clean ? SR_BEST_CLEAN_YIELDING : SR_BEST_YIELDING,
                        SR_BEST_CHROMA,
                        {0},
                        {0}};
    if (!restless)
        return with_chebyshev(plan, SR_BEST_LOWEST);
    plan.sweeps = 3;
    plan.yielding = SR_BEST_RESTLESS_YIELDING;
    return with_chebyshev(plan, SR_BEST_RESTLESS_LOWEST);
}

sr_schedule sr_schedule_for(superres_quality quality, int frames, float noise, bool restless)
{
    const sr_schedule normal = {3,   4,  SR_NORMAL_STRENGTH, SR_NORMAL_YIELDING, SR_NORMAL_CHROMA,
                                {0}, {0}};
    const bool clean = (float)frames >= SR_CLEAN_FRAMES && noise < SR_CLEAN_NOISE && !restless;
    if (quality == SUPERRES_QUALITY_FAST)
        return fast_for(clean);
    if (quality == SUPERRES_QUALITY_BEST)
        return best_for(clean, restless);
    return clean ? shortened(normal) : with_chebyshev(normal, SR_NORMAL_LOWEST);
}

#include "render/grain.h"

#include <math.h>

#include "render/model.h"

/* Texture that is fainter than the noise cannot be told from it, so both stay or both go. A night
 * sky has hardly any, and in a lone frame the usual share would undo most of the denoising. */
static float share_in_murk(const sr_pass *pass)
{
    return (pass->analysis->sky > 0 ? SR_SKY_GRAIN : SR_GRAIN) *
           (sr_frames_used(pass->analysis) == 1 ? 0.4f : 1) *
           sr_ramp(log2f(pass->plan.noisiness), 0, log2f(SR_GRAIN_DARK)) *
           sr_ramp(pass->plan.denoise, 2, 1);
}

/* So that equal steps of `denoise`, from 0 to 1, lower the noise by about equal factors. */
static float share_for(float denoise)
{
    return (1 - denoise) * sr_mix(0.7f, 1, powf(1 - denoise, 3));
}

/* The standard deviation of the merge's roots, at black or at middle grey, whichever is more. */
static float noise_of_roots(const sr_analysis *analysis, float pedestal)
{
    const sr_noise noise = sr_merged_noise(analysis);
    return sqrtf(sr_max(noise.offset / pedestal,
                        sr_variance(noise, SR_MIDDLE_GREY) / (SR_MIDDLE_GREY + pedestal))) /
           2;
}

void sr_restore_grain(const sr_pass *pass, sr_scope scope, sr_planes readings, sr_planes misfits,
                      sr_planes roots)
{
    if (pass->plan.denoise >= 1 && share_in_murk(pass) == 0)
        return;
    const superres_rect points = sr_wanted_points(scope, 2, 0);
    const float pedestal = sr_pedestal(pass->analysis), denoise = sr_min(pass->plan.denoise, 1);
    const sr_misfit_args misfit = {roots, readings, misfits, pedestal, 1 / SR_FIRST_OUTLIER};
    sr_launch(&pass->engine->device, SR_KERNEL_misfit, &misfit,
              sr_range_of(sr_grown(points, SR_GRAIN_REACH), 3), 20);
    /* Where frames were rejected, a mean is noisier; a denoised picture should not be. */
    const float most_noise =
        SR_GRAIN_UNEVEN * noise_of_roots(pass->analysis, pedestal) / (denoise + 1e-3f);
    const sr_grain_args grain = {misfits,
                                 readings,
                                 roots,
                                 share_for(denoise),
                                 share_in_murk(pass),
                                 most_noise,
                                 SR_LEAST_ROOT * sqrtf(pedestal)};
    sr_launch(&pass->engine->device, SR_KERNEL_grain, &grain, sr_range_of(points, 1), 48);
}

#include "render/sharpen.h"

#include <math.h>
#include <stdlib.h>

void sr_undo_blur(const sr_pass *pass, sr_planes from, float pedestal, sr_planes to,
                  superres_rect points, int density)
{
    /* A range of a few standard deviations among neighbours is noise. */
    const sr_noise noise = sr_merged_noise(pass->analysis);
    /* Held within the range, a picture that is soft everywhere would turn into plateaus. */
    const float more = SR_RESTORED_SHARPEN * pass->plan.softness;
    sr_sharpen_args args = {.from = from,
                            .to = to,
                            .amount = SR_SHARPEN_AMOUNT * (1 + more) * pass->plan.sharpen,
                            .noise = {9 * noise.scale, 9 * noise.offset},
                            .overshoot = more,
                            .pedestal = pedestal};
    const float sigma = pass->analysis->lens_blur * (float)density;
    float sum = 0;
    for (int k = -SR_SHARPEN_REACH; k <= SR_SHARPEN_REACH; k++)
        sum += args.taps[abs(k)] = expf((float)(-k * k) / (2 * sigma * sigma));
    for (int k = 0; k <= SR_SHARPEN_REACH; k++)
        args.taps[k] /= sum;
    sr_launch(&pass->engine->device, SR_KERNEL_sharpen, &args, sr_range_of(points, 1), 24);
}

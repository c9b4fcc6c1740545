/* For each pixel, a 3 x 3 colour block that bounds the normal matrix from above. Dividing by it
 * leaves no eigenvalue over 1, whatever the burst, so fixed Chebyshev coefficients are safe. */
#ifndef SR_KERNELS_PRECONDITION_H
#define SR_KERNELS_PRECONDITION_H

#include "kernels/prior.h"

/* Divides `v` by the block of pixel (x, y). `data` is the measurements' part of its diagonal, which
 * is taken anew in each sweep because it grows with the pixel's root. */
SR_INLINE void sr_divide_by_block(const sr_planes *prior, int x, int y, const float data[3],
                                  float v[3])
{
    const float *stiffness = sr_at(prior, x, y, SR_PRIOR_STIFFNESS);
    const float around[4] = {stiffness[0], stiffness[-1], stiffness[-prior->stride],
                             stiffness[-prior->stride - 1]};
    const float bright = around[0] + around[1] + around[2] + around[3]; /* within 1% of the firsts */
    const float tinted =
        sr_second(around[0]) + sr_second(around[1]) + sr_second(around[2]) + sr_second(around[3]);
    const float tints = *sr_at(prior, x, y, SR_PRIOR_TINT);
    const float first[3] = {-sr_first(tints), 1, 0}, second[3] = {-sr_second(tints), 0, 1};
    float p[3], q[3];
    sr_from_opponent(first, p);
    sr_from_opponent(second, q);
#define SR_ENTRY(i, j) (bright + tinted * (p[i] * p[j] + q[i] * q[j]))
    const float rg = SR_ENTRY(0, 1), rb = SR_ENTRY(0, 2);
    const float inverse0 = 1 / (SR_ENTRY(0, 0) + data[0]), l10 = rg * inverse0, l20 = rb * inverse0;
    const float inverse1 = 1 / (SR_ENTRY(1, 1) + data[1] - l10 * rg);
    const float coupling = SR_ENTRY(1, 2) - l20 * rg, l21 = coupling * inverse1;
    const float last = SR_ENTRY(2, 2) + data[2] - l20 * rb - l21 * coupling;
#undef SR_ENTRY
    const float green = v[1] - l10 * v[0];
    v[2] = (v[2] - l20 * v[0] - l21 * green) / last;
    v[1] = green * inverse1 - l21 * v[2];
    v[0] = v[0] * inverse0 - l10 * v[1] - l20 * v[2];
}

#endif

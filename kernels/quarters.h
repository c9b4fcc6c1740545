/* Laying a picture of the sensor's resolution over the solved one, which is twice as fine. */
#ifndef SR_KERNELS_QUARTERS_H
#define SR_KERNELS_QUARTERS_H

#include "kernels/math.h"

enum { SR_BLEND_REACH = 2 }; /* pixels */

/* A pixel's four quarters, row by row. Their mean is the pixel, so scale 1 loses nothing. None is
 * much darker than the neighbours, which would give a light a dark rim. */
SR_INLINE void sr_quarters_of(SR_GLOBAL const float *at, int64_t stride, float quarters[4])
{
    const float across = 11.0f / 64 * (at[1] - at[-1]) - 3.0f / 128 * (at[2] - at[-2]);
    const float down =
        11.0f / 64 * (at[stride] - at[-stride]) - 3.0f / 128 * (at[2 * stride] - at[-2 * stride]);
    const float twist = (at[stride + 1] - at[stride - 1] - at[1 - stride] + at[-1 - stride]) / 48;
    const float least =
        sr_min(sr_min(sr_min(at[1], at[-1]), sr_min(at[stride], at[-stride])), at[0]);
    const float room = at[0] - least + 0.2f * sr_abs(least);
    const float kept = sr_min(room / (sr_abs(across) + sr_abs(down) + sr_abs(twist) + 1e-20f), 1);
    quarters[0] = at[0] + kept * (twist - across - down);
    quarters[1] = at[0] + kept * (across - down - twist);
    quarters[2] = at[0] + kept * (down - across - twist);
    quarters[3] = at[0] + kept * (across + down + twist);
}

/* Adds light to the four roots of a pixel, and then puts `share` of `over` in their place. */
SR_INLINE void sr_blend_roots(SR_GLOBAL float *roots, int64_t stride, float pedestal,
                              const float added[4], const float over[4], float share)
{
    SR_UNROLL
    for (int n = 0; n < 4; n++) {
        SR_GLOBAL float *root = roots + n / 2 * stride + n % 2;
        *root = sr_sqrt(sr_max(sr_mix(sr_square(*root) + added[n], over[n] + pedestal, share), 0));
    }
}

#endif

/* Takes each pixel's colour from those around it that differ by no more than noise, and keeps its
 * brightness. */
#ifndef SR_KERNELS_COLOR_NOISE_H
#define SR_KERNELS_COLOR_NOISE_H

#include "kernels/planes.h"
#include "kernels/variance.h"

enum { SR_COLOR_TAPS = 24, SR_COLOR_NOISE_REACH = 8 /* sensor pixels */ };

typedef struct {
    sr_planes from, to;
    sr_noise limit;              /* the squared distance of colours at which a tap stops counting */
    int32_t taps[SR_COLOR_TAPS]; /* floats from the pixel */
} sr_smooth_color_args;
SR_ASSERT_SIZE(sr_smooth_color_args, 136);

SR_INLINE float sr_luma_of(float r, float g, float b)
{
    return 0.25f * r + 0.625f * g + 0.125f * b;
}

/* Run. */
SR_INLINE void sr_smooth_color(SR_CONSTANT sr_smooth_color_args *a, int x, int y, int z)
{
    SR_GLOBAL const float *from = sr_at(&a->from, x, y, 0);
    const int plane = a->from.plane;
    float own[3][SR_LANES], sums[3][SR_LANES], totals[SR_LANES], per_limit[SR_LANES];
    SR_EACH_LANE (lane) {
        SR_UNROLL
        for (int c = 0; c < 3; c++)
            sums[c][lane] = own[c][lane] = from[c * plane + lane];
        totals[lane] = 1;
        per_limit[lane] =
            1 /
            (sr_variance(a->limit, sr_luma_of(own[0][lane], own[1][lane], own[2][lane])) + 1e-14f);
    }
    for (int tap = 0; tap < SR_COLOR_TAPS; tap++) {
        SR_GLOBAL const float *near = from + a->taps[tap];
        SR_EACH_LANE (lane) {
            const float r = near[lane], g = near[plane + lane], b = near[2 * plane + lane];
            const float distance =
                sr_luma_of(sr_square(r - own[0][lane]), sr_square(g - own[1][lane]),
                           sr_square(b - own[2][lane]));
            const float weight = sr_square(sr_max(1 - distance * per_limit[lane], 0));
            sums[0][lane] += weight * r;
            sums[1][lane] += weight * g;
            sums[2][lane] += weight * b;
            totals[lane] += weight;
        }
    }
    SR_GLOBAL float *to = sr_at(&a->to, x, y, 0);
    SR_EACH_LANE (lane) {
        const float share = 1 / totals[lane], faint = 0.1f / sr_sqrt(per_limit[lane]);
        const float r = share * sums[0][lane], g = share * sums[1][lane], b = share * sums[2][lane];
        const float lit_r = sr_max(r, 0) + faint, lit_g = sr_max(g, 0) + faint,
                    lit_b = sr_max(b, 0) + faint;
        const float rise = sr_luma_of(own[0][lane] - r, own[1][lane] - g, own[2][lane] - b) /
                           sr_luma_of(lit_r, lit_g, lit_b);
        to[lane] = r + rise * lit_r;
        to[a->to.plane + lane] = g + rise * lit_g;
        to[2 * a->to.plane + lane] = b + rise * lit_b;
    }
}

#endif

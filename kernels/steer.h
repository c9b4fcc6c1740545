/* Fits the prior to the picture so far: weak where the picture is busy, steered along its edges, and
 * tying the colours together as far as they move together. */
#ifndef SR_KERNELS_STEER_H
#define SR_KERNELS_STEER_H

#include "kernels/prior.h"

enum { SR_STEER_REACH = 3 };

typedef struct {
    sr_planes roots, prior;
    float t[24];
} sr_steer_args;
SR_ASSERT_SIZE(sr_steer_args, 128);

/* The structure tensor in the diagonal axes, and the squared gradient of the colour differences. */
enum { SR_FALLING, SR_MIXED, SR_RISING, SR_TINT, SR_NEAR, SR_STEER_SUMS };

SR_INLINE void sr_gradient_products(const sr_steer_args *a, int x, int y, float products[SR_NEAR])
{
    sr_quartet q;
    sr_load_quartet(&a->roots, x, y, &q);
    const float falling = sr_sum_of_colors(q.falling), rising = sr_sum_of_colors(q.rising);
    const float bright[3] = {falling * falling / 6, falling * rising / 6, rising * rising / 6};
    float all[3] = {0, 0, 0};
    SR_UNROLL
    for (int color = 0; color < 3; color++) {
        all[0] += q.falling[color] * q.falling[color] / 2;
        all[1] += q.falling[color] * q.rising[color] / 2;
        all[2] += q.rising[color] * q.rising[color] / 2;
    }
    SR_UNROLL
    for (int k = 0; k < 3; k++)
        products[k] = sr_mix(bright[k], all[k], a->t[0]);
    products[SR_TINT] = sr_max(all[0] + all[2] - bright[0] - bright[2], 0);
}

SR_INLINE sr_prior sr_prior_for(const sr_steer_args *a, const float sums[SR_STEER_SUMS])
{
    const float *t = a->t;
    const float energy = sums[SR_FALLING] + sums[SR_RISING];
    const float lean = (sums[SR_FALLING] - sums[SR_RISING]) / 2;
    const float spread = sr_sqrt(lean * lean + sr_square(sums[SR_MIXED]) + 1e-30f);
    const float across = t[4] * 30 * sr_rough_pow((sr_mix(sums[SR_NEAR], energy, t[5]) + t[6]) * 1000, -t[7]);
    const float ratio = sr_rough_pow((energy / 2 + spread + t[8]) / (sr_max(energy / 2 - spread, 0) + t[8] + t[9] * energy), t[10]);
    const float extra = across * sr_max(ratio - 1, 0) / (2 * spread);
    const float chroma = t[11] * sr_rough_pow((energy + t[12]) / (sums[SR_TINT] + t[13] * energy + t[14]) / 30, t[15]);
    const float second = sr_sqrt(extra * sr_max(spread + lean, 0));
    const sr_prior prior = {across, sr_min(chroma, 500), {sr_sqrt(extra * sr_max(spread - lean, 0)), sums[SR_MIXED] > 0 ? -second : second}};
    return prior;
}

/* Strip; a point is a cell. */
SR_INLINE void sr_steer(const sr_steer_args *a, sr_tile strip)
{
    SR_SHARED float columns[SR_STEER_SUMS][SR_STRIP_COLUMNS];
    float above[4][SR_NEAR][SR_OWN] = {{{0}}}; /* the products of the last four rows, oldest first */
    const int left = strip.x - SR_STRIP_RIM, count = strip.width + 2 * SR_STRIP_RIM;
    const float near = a->t[1];
    for (int y = strip.y - 2; y < strip.y + strip.height + 2; y++) {
        sr_prefetch(sr_at(&a->roots, left, y + 2, 0), a->roots.plane, 3, count);
        SR_ACROSS (i, count) {
            const int me = SR_MINE(i);
            float products[SR_NEAR];
            sr_gradient_products(a, left + i, y, products);
            columns[SR_NEAR][i] = (above[2][SR_FALLING][me] + above[2][SR_RISING][me] +
                near * (above[1][SR_FALLING][me] + above[1][SR_RISING][me] + above[3][SR_FALLING][me] + above[3][SR_RISING][me]));
            SR_UNROLL
            for (int k = 0; k < SR_NEAR; k++) {
                const float w = a->t[k == SR_TINT ? 3 : 2], far = sr_square(w * w);
                columns[k][i] = above[2][k][me] + w * (above[1][k][me] + above[3][k][me]) + far * (above[0][k][me] + products[k]);
                above[0][k][me] = above[1][k][me];
                above[1][k][me] = above[2][k][me];
                above[2][k][me] = above[3][k][me];
                above[3][k][me] = products[k];
            }
        }
        if (y < strip.y + 2)
            continue;
        SR_BARRIER();
        SR_BETWEEN (i, SR_STRIP_RIM, count - SR_STRIP_RIM) {
            float sums[SR_STEER_SUMS];
            SR_UNROLL
            for (int k = 0; k < SR_NEAR; k++) {
                const float w = a->t[k == SR_TINT ? 3 : 2], far = sr_square(w * w), *v = &columns[k][i];
                sums[k] = (v[0] + w * (v[-1] + v[1]) + far * (v[-2] + v[2])) * (1 / sr_square(1 + 2 * (w + far)));
            }
            sums[SR_NEAR] = (columns[SR_NEAR][i] + near * (columns[SR_NEAR][i - 1] + columns[SR_NEAR][i + 1])) * (1 / sr_square(1 + 2 * near));
            sr_store_prior(&a->prior, left + i, y - 2, sr_prior_for(a, sums));
        }
        SR_BARRIER();
    }
}

#endif

/* Fits the prior to the picture so far: weak where the picture is busy, steered along its edges,
 * and tying the colours together as far as they move together. "Energy" is a mean squared gradient.
 */
#ifndef SR_KERNELS_STEER_H
#define SR_KERNELS_STEER_H

#include "kernels/prior.h"
#include "kernels/readings.h"

enum { SR_STEER_REACH = 3 };

typedef struct {
    float strength;   /* across an edge, at an energy of SR_TYPICAL_ENERGY */
    float yielding;   /* the power of the energy by which that falls; 0.5 is total variation */
    float edge_floor; /* energy below which a direction is taken for noise */
    float edge_power; /* how strongly direction steers */
    float chroma;     /* where colour differences have a thirtieth of the energy of brightness */
    float doubt;      /* one over the strain at which the prior is doubled */
} sr_steering;

typedef struct {
    sr_planes roots, prior, readings;
    sr_steering steering;
    float pedestal;
    int32_t unused;
} sr_steer_args;
SR_ASSERT_SIZE(sr_steer_args, 80);

#define SR_TYPICAL_ENERGY 1e-3f

/* The structure tensor in the diagonal axes, the energy of the colour differences, the strain, and
 * the energy of the nearest cells alone. */
enum { SR_FALLING, SR_MIXED, SR_RISING, SR_TINT, SR_STRAIN, SR_NEAR, SR_STEER_SUMS };

/* The chi-squared of a cell's readings against the plane through its four pixels. Where that stays
 * high, the samples contradict each other, and fitting them would raise specks and combs. */
SR_INLINE float sr_strain_of(SR_CONSTANT sr_steer_args *a, const sr_early_row readings[3], int i,
                             const sr_quartet *q)
{
    float strain = 0;
    SR_UNROLL
    for (int color = 0; color < 3; color++) {
        const sr_cell_reading r =
            sr_decode_reading(sr_point_of(readings[color], i), 1, a->pedestal);
        const float *c = q->corners[color];
        const float falling = sr_square(c[3]) - sr_square(c[0]),
                    rising = sr_square(c[1]) - sr_square(c[2]);
        const float seen =
            (sr_square(c[0]) + sr_square(c[1]) + sr_square(c[2]) + sr_square(c[3])) / 4 +
            (falling * (r.dx + r.dy) + rising * (r.dx - r.dy)) / 2;
        strain += r.weight * sr_square(r.lifted_mean - (SR_READING_LIFT - 1) * a->pedestal - seen);
    }
    return strain;
}

/* A row of pixels, and the cells between it and the row before. */
typedef struct {
    sr_early_row roots[3], easts[3], readings[3];
} sr_steer_rows;

SR_INLINE void sr_steer_ask(SR_CONSTANT sr_steer_args *a, int left, int y, int count,
                            sr_steer_rows *rows)
{
    sr_ask_for_planes(&a->roots, left, y, count, 3, rows->roots);
    sr_ask_for_planes(&a->roots, left + 1, y, count, 3, rows->easts);
    sr_ask_for_planes(&a->readings, left, y - 1, count, 3, rows->readings);
}

/* Colour differences count a little toward the tensor, so that an edge of colour alone steers too.
 */
SR_INLINE void sr_gradient_products(SR_CONSTANT sr_steer_args *a, const sr_steer_rows *upper,
                                    const sr_steer_rows *lower, int i, float products[SR_NEAR])
{
    sr_quartet q;
    SR_UNROLL
    for (int color = 0; color < 3; color++) {
        const float above[2] = {sr_point_of(upper->roots[color], i),
                                sr_point_of(upper->easts[color], i)},
                    below[2] = {sr_point_of(lower->roots[color], i),
                                sr_point_of(lower->easts[color], i)};
        sr_fill_quartet(above, below, color, &q);
    }
    products[SR_STRAIN] = sr_strain_of(a, lower->readings, i, &q);
    const float falling = sr_sum_of_colors(q.falling), rising = sr_sum_of_colors(q.rising);
    const float bright[3] = {falling * falling / 6, falling * rising / 6, rising * rising / 6};
    float all[3] = {0, 0, 0};
    SR_UNROLL
    for (int color = 0; color < 3; color++) {
        all[SR_FALLING] += q.falling[color] * q.falling[color] / 2;
        all[SR_MIXED] += q.falling[color] * q.rising[color] / 2;
        all[SR_RISING] += q.rising[color] * q.rising[color] / 2;
    }
    SR_UNROLL
    for (int k = SR_FALLING; k <= SR_RISING; k++)
        products[k] = sr_mix(bright[k], all[k], SR_TINT_STEERS);
    products[SR_TINT] =
        sr_max(all[SR_FALLING] + all[SR_RISING] - bright[SR_FALLING] - bright[SR_RISING], 0);
}

/* A Gaussian mean along one axis: of sigma 0.9 cells for the tensor, and 1.2 for tint and strain.
 */
SR_INLINE float sr_window(int sum, float first, float second, float middle, float fourth,
                          float fifth)
{
    const float near = sum == SR_TINT || sum == SR_STRAIN ? SR_TINT_WINDOW : SR_EDGE_WINDOW,
                far = sum == SR_NEAR ? 0 : sr_square(near * near);
    return (middle + near * (second + fourth) + far * (first + fifth)) *
           (1 / (1 + 2 * (near + far)));
}

SR_INLINE sr_prior sr_prior_for(SR_CONSTANT sr_steering *s, const float sums[SR_STEER_SUMS])
{
    const float energy = sums[SR_FALLING] + sums[SR_RISING];
    const float lean = (sums[SR_FALLING] - sums[SR_RISING]) / 2;
    const float spread = sr_sqrt(lean * lean + sr_square(sums[SR_MIXED]) + 1e-30f);
    const float across =
        s->strength * (1 + s->doubt * sums[SR_STRAIN]) *
        sr_rough_pow(sums[SR_NEAR] / SR_TYPICAL_ENERGY + SR_CALM_ENERGY, -s->yielding);

    /* The ratio of the tensor's eigenvalues, kept under about 30. */
    const float direction =
        (energy / 2 + spread + s->edge_floor) /
        (sr_max(energy / 2 - spread, 0) + s->edge_floor + SR_EDGE_ROUNDNESS * energy);
    const float extra =
        across * sr_max(sr_rough_pow(direction, s->edge_power) - 1, 0) / (2 * spread);
    const float rising = sr_sqrt(extra * sr_max(spread + lean, 0));

    /* The energy of brightness over that of the colour differences, 1 being thirty to one. The
     * floors keep it finite, and decide it on flat ground. */
    const float tint_energy = sums[SR_TINT] + SR_LEAST_TINT * energy + SR_TINT_FLOOR;
    const float greyness = (energy + SR_BRIGHT_FLOOR) / (30 * tint_energy);
    const sr_prior prior = {
        across,
        s->chroma * sr_rough_pow(greyness, SR_GREYNESS_POWER),
        {sr_sqrt(extra * sr_max(spread - lean, 0)), sums[SR_MIXED] > 0 ? -rising : rising}};
    return prior;
}

/* Strip; a point is a cell. */
SR_INLINE void sr_steer(SR_CONSTANT sr_steer_args *a, sr_tile strip)
{
    SR_SHARED float columns[SR_STEER_SUMS][SR_STRIP_COLUMNS];
    float above[SR_NEAR][4][SR_OWN] = {
        {{0}}}; /* the products of the last four rows, oldest first */
    const int left = strip.x - SR_STRIP_RIM, count = strip.width + 2 * SR_STRIP_RIM;
    sr_steer_rows lower, coming;
    sr_steer_ask(a, left, strip.y - 2, count, &lower);
    sr_steer_ask(a, left, strip.y - 1, count, &coming);
    SR_KEEP_ROLLED
    for (int y = strip.y - 2; y < strip.y + strip.height + 2; y++) {
        const sr_steer_rows upper = lower;
        lower = coming;
        sr_steer_ask(a, left, y + 2, count, &coming);
        SR_ACROSS_OR_MORE (i, count) {
            const int me = SR_MINE(i);
            float products[SR_NEAR], energies[4];
            sr_gradient_products(a, &upper, &lower, i, products);
            SR_UNROLL
            for (int row = 1; row < 4; row++)
                energies[row] = above[SR_FALLING][row][me] + above[SR_RISING][row][me];
            columns[SR_NEAR][i] = sr_window(SR_NEAR, 0, energies[1], energies[2], energies[3], 0);
            SR_UNROLL
            for (int k = 0; k < SR_NEAR; k++) {
                float(*rows)[SR_OWN] = above[k];
                columns[k][i] =
                    sr_window(k, rows[0][me], rows[1][me], rows[2][me], rows[3][me], products[k]);
                rows[0][me] = rows[1][me];
                rows[1][me] = rows[2][me];
                rows[2][me] = rows[3][me];
                rows[3][me] = products[k];
            }
        }
        if (y < strip.y + 2)
            continue;
        SR_BARRIER();
        SR_BETWEEN (i, SR_STRIP_RIM, count - SR_STRIP_RIM) {
            float sums[SR_STEER_SUMS];
            SR_UNROLL
            for (int k = 0; k < SR_STEER_SUMS; k++) {
                SR_LOCAL const float *v = &columns[k][i];
                sums[k] = sr_window(k, v[-2], v[-1], v[0], v[1], v[2]);
            }
            sr_store_prior(&a->prior, left + i, y - 2, sr_prior_for(&a->steering, sums));
        }
        SR_BARRIER();
    }
}

#endif

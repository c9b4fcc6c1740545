/* Improves a demosaiced picture, of any mosaic. Each pixel's missing colours are predicted anew
 * from its four neighbours. What that prediction misses of the site's own sample is then added to
 * them, as far as they move with its colour nearby: fully on grey detail, hardly on a red petal. */
#ifndef SR_KERNELS_POLISH_H
#define SR_KERNELS_POLISH_H

#include "kernels/mosaic.h"
#include "kernels/planes.h"

/* A point depends on those within the reach; the strip's rim reads further, to no effect. */
enum { SR_POLISH_REACH = 2, SR_POLISH_READS = SR_STRIP_RIM + 1 };

typedef struct {
    float grey;     /* share of the gradients' energy that is assumed to be alike in all colours */
    float evenness; /* how much a neighbour's weight follows that of the opposite one */
    float share;    /* of the new prediction in the result */
    int32_t unused;
} sr_polishing;

typedef struct {
    sr_planes from, to;
    sr_mosaic mosaic;
    int32_t left, top; /* as in sr_bayer_green_args */
    sr_polishing how;
} sr_polish_args;
SR_ASSERT_SIZE(sr_polish_args, 104);

/* Products of two colours' gradients: each colour with itself, then the pair without each colour.
 * After them, how unlike the next pixel is in a row and in a column. */
enum { SR_SAME = 0, SR_PAIR = 3, SR_PRODUCTS = 6 };
enum { SR_TO_EAST = SR_PRODUCTS, SR_TO_SOUTH, SR_TO_NORTH, SR_POLISH_SUMS };

SR_INLINE float sr_unlikeness(SR_GLOBAL const float *green, int plane, int step)
{
    const float rise = green[step] - green[0];
    return sr_square(green[step - plane] - green[-plane] - rise) +
           sr_square(green[step + plane] - green[plane] - rise) + SR_POLISH_BRIGHT * rise * rise;
}

SR_INLINE void sr_color_products(SR_CONSTANT sr_planes *rgb, int x, int y,
                                 float products[SR_PRODUCTS])
{
    float across[3], down[3];
    SR_UNROLL
    for (int color = 0; color < 3; color++) {
        SR_GLOBAL const float *at = sr_at(rgb, x, y, color);
        across[color] = at[1] - at[-1];
        down[color] = at[rgb->stride] - at[-rgb->stride];
    }
    SR_UNROLL
    for (int color = 0; color < 3; color++) {
        const int one = (color + 1) % 3, other = (color + 2) % 3;
        products[SR_SAME + color] = across[color] * across[color] + down[color] * down[color];
        products[SR_PAIR + color] = across[one] * across[other] + down[one] * down[other];
    }
}

/* Of the neighbours to the east, west, south and north; they sum to 1. */
SR_INLINE void sr_neighbour_weights(const float unlike[4], float evenness, float weights[4])
{
    float costs[4], total = 0;
    SR_UNROLL
    for (int k = 0; k < 4; k++)
        costs[k] = unlike[k] + evenness * unlike[k ^ 1] + 1e-7f;
    SR_UNROLL
    for (int k = 0; k < 4; k++)
        total += weights[k] = costs[k ^ 1] * costs[k ^ 2] * costs[k ^ 3];
    const float scale = 1 / total;
    SR_UNROLL
    for (int k = 0; k < 4; k++)
        weights[k] *= scale;
}

SR_INLINE float sr_weighted_beside(SR_GLOBAL const float *at, int across, int down,
                                   const float weights[4])
{
    return weights[0] * at[across] + weights[1] * at[-across] + weights[2] * at[down] +
           weights[3] * at[-down];
}

SR_INLINE void sr_polish_pixel(SR_CONSTANT sr_polish_args *a, int x, int y, int own,
                               const float products[SR_PRODUCTS], const float unlike[4])
{
    const float *same = &products[SR_SAME], *pairs = &products[SR_PAIR];
    const float energy = same[0] + same[1] + same[2];
    const float tint = sr_max(energy - pairs[0] - pairs[1] - pairs[2], 0);
    /* Toward 1 where the colours go their own ways, so that each must follow its own curve. */
    const float apart = tint / (tint + SR_POLISH_APART * energy + 1e-9f);
    float weights[4], before[3], predicted[3];
    /* Lopsided weights would shave the peak off a coloured lamp. */
    sr_neighbour_weights(unlike, sr_mix(a->how.evenness, 1, apart), weights);
    SR_UNROLL
    for (int color = 0; color < 3; color++) {
        SR_GLOBAL const float *at = sr_at(&a->from, x, y, color);
        const float near = sr_weighted_beside(at, 1, a->from.stride, weights);
        const float far = sr_weighted_beside(at, 2, 2 * a->from.stride, weights);
        before[color] = at[0];
        predicted[color] = near + SR_POLISH_CURVE * apart * (near - far);
    }
    const float grey = a->how.grey * (1 - apart) * energy + 1e-6f;
    const float missed = (sr_by_color(before, own) - sr_by_color(predicted, own)) /
                         (sr_by_color(same, own) + grey + SR_POLISH_OWN * apart * energy);
    SR_UNROLL
    for (int color = 0; color < 3; color++) {
        const int one = (color + 1) % 3, other = (color + 2) % 3;
        const float with_one = pairs[other], with_other = pairs[one];
        const float together = own == one ? with_one : with_other;
        *sr_at(&a->to, x, y, color) =
            sr_mix(before[color], predicted[color] + (together + grey) * missed,
                   own == color ? 0 : a->how.share);
    }
}

/* Strip. The sums are over 3 x 3 pixels, and a row's result trails its products by one. */
SR_INLINE void sr_polish(SR_CONSTANT sr_polish_args *a, sr_tile strip)
{
    SR_SHARED float columns[SR_POLISH_SUMS][SR_STRIP_COLUMNS];
    float last[SR_POLISH_SUMS][SR_OWN] = {{0}}, earlier[SR_POLISH_SUMS][SR_OWN] = {{0}};
    const int left = strip.x - SR_STRIP_RIM, count = strip.width + 2 * SR_STRIP_RIM;
    for (int y = strip.y - 2; y <= strip.y + strip.height; y++) {
        SR_ACROSS (i, count) {
            const int me = SR_MINE(i);
            SR_GLOBAL const float *green = sr_at(&a->from, left + i, y, 1);
            float now[SR_POLISH_SUMS];
            sr_color_products(&a->from, left + i, y, now);
            now[SR_TO_EAST] = sr_unlikeness(green, a->from.plane, 1);
            now[SR_TO_SOUTH] = sr_unlikeness(green, a->from.plane, a->from.stride);
            now[SR_TO_NORTH] = last[SR_TO_SOUTH][me] + now[SR_TO_SOUTH]; /* two rows on */
            SR_UNROLL
            for (int k = 0; k < SR_PRODUCTS; k++)
                columns[k][i] = earlier[k][me] + last[k][me] + now[k];
            columns[SR_TO_EAST][i] =
                last[SR_TO_EAST][me] + (earlier[SR_TO_EAST][me] + now[SR_TO_EAST]) / 2;
            columns[SR_TO_SOUTH][i] = now[SR_TO_NORTH];
            columns[SR_TO_NORTH][i] = earlier[SR_TO_NORTH][me];
            SR_UNROLL
            for (int k = 0; k < SR_POLISH_SUMS; k++) {
                earlier[k][me] = last[k][me];
                last[k][me] = now[k];
            }
        }
        if (y <= strip.y)
            continue;
        SR_BARRIER();
        const uint32_t colors = sr_row_colors(&a->mosaic, a->top + y - 1);
        SR_BETWEEN (i, SR_STRIP_RIM, count - SR_STRIP_RIM) {
            float products[SR_PRODUCTS];
            SR_UNROLL
            for (int k = 0; k < SR_PRODUCTS; k++)
                products[k] = columns[k][i - 1] + columns[k][i] + columns[k][i + 1];
            SR_LOCAL const float *east = &columns[SR_TO_EAST][i], *south = &columns[SR_TO_SOUTH][i],
                                 *north = &columns[SR_TO_NORTH][i];
            const float unlike[4] = {east[0] + east[1], east[-1] + east[-2],
                                     south[0] + (south[-1] + south[1]) / 2,
                                     north[0] + (north[-1] + north[1]) / 2};
            sr_polish_pixel(a, left + i, y - 1,
                            sr_color_in_row(&a->mosaic, colors, a->left + left + i), products,
                            unlike);
        }
        SR_BARRIER();
    }
}

#endif

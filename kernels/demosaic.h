/* Demosaicing of one frame: green first, then red and blue from it; polish.h finishes.
 *
 * In Bayer mosaics green follows Pekkucuksen and Altunbasak, "Gradient based threshold free color
 * filter array interpolation" (2010). Red and blue get green's detail times their local slope
 * against it, as in residual interpolation. Other mosaics get weighted means of the sites around.
 */
#ifndef SR_KERNELS_DEMOSAIC_H
#define SR_KERNELS_DEMOSAIC_H

#include "kernels/mosaic.h"
#include "kernels/planes.h"

/* How far beyond its range each of the two steps reads. */
enum { SR_GREEN_REACH = 6, SR_RED_BLUE_REACH = 6 };

/* A multiple of every period that a pattern may have, and more than any margin. */
enum { SR_ALL_PERIODS = 840 };

typedef struct {
    sr_planes samples, rgb;
    sr_mosaic mosaic;
    int32_t left, top; /* of the region, plus SR_ALL_PERIODS, so that no position is negative */
} sr_bayer_green_args;
typedef sr_bayer_green_args sr_bayer_red_blue_args, sr_any_green_args, sr_any_red_blue_args;
SR_ASSERT_SIZE(sr_bayer_green_args, 88);

/* 1 or 0, in a Bayer mosaic. */
SR_INLINE float sr_is_green(SR_CONSTANT sr_bayer_green_args *a, int x, int y)
{
    return (float)((a->left + x + a->top + y + (int)a->mosaic.colors[0]) & 1);
}

SR_INLINE float sr_in_red_row(SR_CONSTANT sr_bayer_green_args *a, int y)
{
    const uint32_t has_blue = a->mosaic.colors[0] >> 16 * ((a->top + y) & 1) & 0xa;
    return (float)(has_blue == 0);
}

/* A site's value less the other colour of its line there. */
SR_INLINE float sr_line_difference(SR_GLOBAL const float *at, int64_t step)
{
    return (2 * at[0] + at[-2 * step] + at[2 * step]) / 4 - (at[-step] + at[step]) / 2;
}

/* The colour difference toward one side, added with a weight that falls as that side gets busier.
 */
SR_INLINE void sr_add_side(SR_LOCAL const float *difference, SR_LOCAL const float *change,
                           int64_t step, float *sum, float *weights)
{
    const float busy = change[step] + change[2 * step] + change[3 * step] + 1e-4f;
    const float weight = 1 / (busy * busy);
    *sum += weight * (0.53f * difference[0] - 0.47f * difference[step]);
    *weights += weight;
}

/* Green takes its detail from the site's own colour, but no more than the greens around have
 * themselves. Else a small red lamp would get a white core, and lose its red around that. */
SR_INLINE float sr_within_greens(float green, SR_GLOBAL const float *at, int stride)
{
    const float low = sr_min(sr_min(at[-1], at[1]), sr_min(at[-stride], at[stride]));
    const float high = sr_max(sr_max(at[-1], at[1]), sr_max(at[-stride], at[stride]));
    float contrast = 0;
    SR_UNROLL
    for (int k = 0; k < 4; k++) {
        const int64_t step = k < 2 ? 2 * k - 1 : (2 * k - 5) * stride,
                      aside = k < 2 ? 2 * stride : 2;
        contrast = sr_max(contrast, sr_max(sr_abs(at[step] - at[step + aside]),
                                           sr_abs(at[step] - at[step - aside])));
    }
    return sr_clamp(green, low - SR_GREEN_OVERSHOOT * contrast,
                    high + SR_GREEN_OVERSHOOT * contrast);
}

/* Tile. */
SR_INLINE void sr_bayer_green(SR_CONSTANT sr_bayer_green_args *a, sr_tile tile)
{
    enum { RIM = 4, W = SR_TILE_W + 2 * RIM, H = SR_TILE_H + 2 * RIM };
    SR_SHARED float across[H * W], down[H * W], across_change[H * W], down_change[H * W];
    SR_EACH (i, j, tile, 2 * RIM, 2 * RIM) {
        SR_GLOBAL const float *at = sr_at(&a->samples, tile.x + i - RIM, tile.y + j - RIM, 0);
        across[j * W + i] = sr_line_difference(at, 1);
        down[j * W + i] = sr_line_difference(at, a->samples.stride);
    }
    SR_BARRIER();
    SR_EACH (i, j, tile, 2 * RIM - 2, 2 * RIM - 2) {
        const int n = (j + 1) * W + i + 1;
        float sideways = 0, upward = 0;
        SR_UNROLL
        for (int k = -1; k <= 1; k++) {
            sideways += sr_abs(across[n + k * W - 1] - across[n + k * W + 1]);
            upward += sr_abs(down[n + k - W] - down[n + k + W]);
        }
        across_change[n] = sideways;
        down_change[n] = upward;
    }
    SR_BARRIER();
    SR_EACH (i, j, tile, 0, 0) {
        const int x = tile.x + i, y = tile.y + j, n = (j + RIM) * W + i + RIM;
        float sum = 0, weights = 0;
        sr_add_side(&across[n], &across_change[n], 1, &sum, &weights);
        sr_add_side(&across[n], &across_change[n], -1, &sum, &weights);
        sr_add_side(&down[n], &down_change[n], W, &sum, &weights);
        sr_add_side(&down[n], &down_change[n], -W, &sum, &weights);
        SR_GLOBAL const float *own = sr_at(&a->samples, x, y, 0);
        const float green = sr_within_greens(own[0] - sum / weights, own, a->samples.stride);
        *sr_at(&a->rgb, x, y, 1) = sr_mix(green, own[0], sr_is_green(a, x, y));
    }
}

SR_INLINE float sr_mean_beside(SR_ANY float *at, int across, int down)
{
    return (at[-across] + at[across] + at[-down] + at[down]) / 4;
}

SR_INLINE float sr_mean_diagonal(SR_ANY float *at, int stride)
{
    return sr_mean_beside(at, stride - 1, stride + 1);
}

/* Cubic, from the like sites that lie diagonally around. */
SR_INLINE float sr_from_diagonals(SR_GLOBAL const float *at, int stride)
{
    return 1.25f * sr_mean_diagonal(at, stride) -
           (sr_mean_beside(at, 3 * stride - 1, 3 * stride + 1) +
            sr_mean_beside(at, stride - 3, stride + 3)) /
               8;
}

/* Over the nearest 3 x 3 like sites. */
SR_INLINE float sr_sum_of_like(SR_LOCAL const float *at, int stride)
{
    return at[0] + 4 * (sr_mean_beside(at, 2, 2 * stride) +
                        sr_mean_beside(at, 2 * stride - 2, 2 * stride + 2));
}

/* Tile. A slope is that of a colour's curvature against green's, fitted over its like sites and
 * drawn toward 1; a steep one would magnify green's errors. */
SR_INLINE void sr_bayer_red_blue(SR_CONSTANT sr_bayer_red_blue_args *a, sr_tile tile)
{
    enum { RIM = SR_RED_BLUE_REACH - 2, W = SR_TILE_W + 2 * RIM, H = SR_TILE_H + 2 * RIM };
    SR_SHARED float squares[H * W], products[H * W], square_sums[H * W], product_sums[H * W];
    SR_SHARED float red[H * W], blue[H * W];
    SR_LOCAL float *red_slopes = squares, *blue_slopes = products; /* once those have been summed */
    const int down = a->samples.stride, green_down = a->rgb.stride;
    SR_EACH (i, j, tile, 2 * RIM, 2 * RIM) {
        const int x = tile.x + i - RIM, y = tile.y + j - RIM;
        SR_GLOBAL const float *own = sr_at(&a->samples, x, y, 0), *green = sr_at(&a->rgb, x, y, 1);
        const float curvature = green[0] - sr_mean_beside(green, 2, 2 * green_down);
        squares[j * W + i] = curvature * curvature;
        products[j * W + i] = curvature * (own[0] - sr_mean_beside(own, 2, 2 * down));
    }
    SR_BARRIER();
    SR_EACH (i, j, tile, 4, 4) {
        const int n = (j + RIM - 2) * W + i + RIM - 2;
        const float sum = sr_sum_of_like(&squares[n], W), pull = SR_SLOPE_PULL * sum + 5e-5f;
        square_sums[n] = sum + pull;
        product_sums[n] =
            sr_min(sr_sum_of_like(&products[n], W) + pull, SR_MOST_SLOPE * (sum + pull));
    }
    SR_BARRIER();
    SR_EACH (i, j, tile, 2, 2) { /* of use at red and blue sites only */
        const int x = tile.x + i - 1, y = tile.y + j - 1, n = (j + RIM - 1) * W + i + RIM - 1;
        SR_GLOBAL const float *own = sr_at(&a->samples, x, y, 0), *green = sr_at(&a->rgb, x, y, 1);
        const float own_slope = product_sums[n] / square_sums[n];
        const float slope =
            sr_mean_diagonal(&product_sums[n], W) / sr_mean_diagonal(&square_sums[n], W);
        const float opposite = sr_from_diagonals(own, down) +
                               slope * (green[0] - sr_from_diagonals(green, green_down));
        const float is_red = sr_in_red_row(a, y);
        red[n] = sr_mix(opposite, own[0], is_red);
        blue[n] = sr_mix(own[0], opposite, is_red);
        red_slopes[n] = sr_mix(slope, own_slope, is_red);
        blue_slopes[n] = sr_mix(own_slope, slope, is_red);
    }
    SR_BARRIER();
    SR_EACH (i, j, tile, 0, 0) {
        const int x = tile.x + i, y = tile.y + j, n = (j + RIM) * W + i + RIM;
        const float is_green = sr_is_green(a, x, y);
        SR_GLOBAL const float *green = sr_at(&a->rgb, x, y, 1);
        const float detail = green[0] - sr_mean_beside(green, 1, green_down);
        const float red_between =
            sr_mean_beside(&red[n], 1, W) + sr_mean_beside(&red_slopes[n], 1, W) * detail;
        const float blue_between =
            sr_mean_beside(&blue[n], 1, W) + sr_mean_beside(&blue_slopes[n], 1, W) * detail;
        *sr_at(&a->rgb, x, y, 0) = sr_mix(red[n], red_between, is_green);
        *sr_at(&a->rgb, x, y, 2) = sr_mix(blue[n], blue_between, is_green);
    }
}

/* The mean of a colour's sites within `reach`, the near ones counting most; with `less_green`, of
 * their differences from green, and those of like green counting most. */
SR_INLINE float sr_mean_of_color(SR_CONSTANT sr_bayer_green_args *a, int x, int y, int color,
                                 int reach, bool less_green)
{
    const float green = less_green ? *sr_at(&a->rgb, x, y, 1) : 0;
    float sum = 0, weights = 1e-20f;
    for (int j = -reach; j <= reach; j++)
        for (int i = -reach; i <= reach; i++) {
            if (sr_color_at(&a->mosaic, a->left + x + i, a->top + y + j) != color)
                continue;
            const float base = less_green ? *sr_at(&a->rgb, x + i, y + j, 1) : 0;
            /* Beyond the edge the sites are copies from a whole period away. */
            const bool is_real =
                (uint32_t)(a->left - SR_ALL_PERIODS + x + i) < (uint32_t)a->mosaic.width &&
                (uint32_t)(a->top - SR_ALL_PERIODS + y + j) < (uint32_t)a->mosaic.height;
            const float weight =
                (is_real ? 1 : 0.01f) / (sr_square((float)(i * i + j * j) + 1e-3f) *
                                         (sr_abs(base - green) + 0.1f * sr_abs(green) + 1e-3f));
            sum += weight * (*sr_at(&a->samples, x + i, y + j, 0) - base);
            weights += weight;
        }
    return green + sum / weights;
}

/* Point. */
SR_INLINE void sr_any_green(SR_CONSTANT sr_any_green_args *a, int x, int y, int z)
{
    *sr_at(&a->rgb, x, y, 1) = sr_mean_of_color(a, x, y, 1, 2, false);
}

/* Point. */
SR_INLINE void sr_any_red_blue(SR_CONSTANT sr_any_red_blue_args *a, int x, int y, int z)
{
    const int reach = sr_imax(a->mosaic.period_x, a->mosaic.period_y) > 6 ? 4 : 2;
    *sr_at(&a->rgb, x, y, 0) = sr_mean_of_color(a, x, y, 0, reach, true);
    *sr_at(&a->rgb, x, y, 2) = sr_mean_of_color(a, x, y, 2, reach, true);
}

#endif

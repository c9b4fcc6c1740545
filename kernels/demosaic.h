/* Demosaicing of one frame: green first, then red and blue as differences from it.
 *
 * For Bayer mosaics it follows Pekkucuksen and Altunbasak, "Gradient based threshold free color
 * filter array interpolation" (2010). Other mosaics get weighted means of the sites around.
 */
#ifndef SR_KERNELS_DEMOSAIC_H
#define SR_KERNELS_DEMOSAIC_H

#include "kernels/mosaic.h"
#include "kernels/planes.h"

/* How far beyond its range each of the two steps reads. */
enum { SR_GREEN_REACH = 7, SR_RED_BLUE_REACH = 4 };

typedef struct {
    sr_planes samples, rgb;
    sr_mosaic mosaic;
    int32_t left, top; /* of the region, in the pattern; so large that no position is negative */
} sr_bayer_green_args;
typedef sr_bayer_green_args sr_bayer_red_blue_args, sr_any_green_args, sr_any_red_blue_args;
SR_ASSERT_SIZE(sr_bayer_green_args, 88);

/* 1 or 0, in a Bayer mosaic. */
SR_INLINE float sr_is_green(const sr_bayer_green_args *a, int x, int y)
{
    return (float)((a->left + x + a->top + y + (int)a->mosaic.colors[0]) & 1);
}

SR_INLINE float sr_in_red_row(const sr_bayer_green_args *a, int y)
{
    const uint32_t has_blue = a->mosaic.colors[0] >> 16 * ((a->top + y) & 1) & 0xa;
    return (float)(has_blue == 0);
}

/* A site's value less the other colour of its line there. */
SR_INLINE float sr_line_difference(const float *at, int64_t step)
{
    return (2 * at[0] + at[-2 * step] + at[2 * step]) / 4 - (at[-step] + at[step]) / 2;
}

/* The colour difference toward one side, added with a weight that falls as that side gets busier.
 */
SR_INLINE void sr_add_side(const float *difference, const float *change, int64_t step, float *sum,
                           float *weights)
{
    const float busy = change[0] + change[step] + change[2 * step] + change[3 * step] +
                       0.5f * change[4 * step] + 1e-5f;
    const float weight = 1 / (busy * busy);
    *sum += weight * (0.56f * difference[0] - 0.35f * difference[step] +
                      0.08f * difference[2 * step] - 0.01f * difference[3 * step]);
    *weights += weight;
}

/* Tile. */
SR_INLINE void sr_bayer_green(const sr_bayer_green_args *a, sr_tile tile)
{
    enum { RIM = 5, W = SR_TILE_W + 2 * RIM, H = SR_TILE_H + 2 * RIM };
    SR_SHARED float across[H * W], down[H * W], across_change[H * W], down_change[H * W];
    SR_EACH (i, j, tile, 2 * RIM, 2 * RIM) {
        const float *at = sr_at(&a->samples, tile.x + i - RIM, tile.y + j - RIM, 0);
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
        const float lacks_green = 1 - sr_is_green(a, x, y);
        *sr_at(&a->rgb, x, y, 1) = *sr_at(&a->samples, x, y, 0) - lacks_green * sum / weights;
    }
}

/* Tile. */
SR_INLINE void sr_bayer_red_blue(const sr_bayer_red_blue_args *a, sr_tile tile)
{
    enum { RIM = SR_RED_BLUE_REACH, W = SR_TILE_W + 2 * RIM, H = SR_TILE_H + 2 * RIM };
    SR_SHARED float own[H * W], red[H * W], blue[H * W]; /* each less green */
    SR_EACH (i, j, tile, 2 * RIM, 2 * RIM) {
        const int x = tile.x + i - RIM, y = tile.y + j - RIM;
        own[j * W + i] = *sr_at(&a->samples, x, y, 0) - *sr_at(&a->rgb, x, y, 1);
    }
    SR_BARRIER();
    SR_EACH (i, j, tile, 2, 2) {
        const int n = (j + RIM - 1) * W + i + RIM - 1;
        const float *at = &own[n];
        const float near = at[-W - 1] + at[-W + 1] + at[W - 1] + at[W + 1];
        const float far = at[-3 * W - 1] + at[-3 * W + 1] + at[3 * W - 1] + at[3 * W + 1] +
                          at[-W - 3] + at[-W + 3] + at[W - 3] + at[W + 3];
        const float opposite = (10 * near - far) / 32, here = at[0];
        const float is_red = sr_in_red_row(a, tile.y + j - 1);
        red[n] = sr_mix(opposite, here, is_red);
        blue[n] = sr_mix(here, opposite, is_red);
    }
    SR_BARRIER();
    SR_EACH (i, j, tile, 0, 0) {
        const int x = tile.x + i, y = tile.y + j, n = (j + RIM) * W + i + RIM;
        const float is_green = sr_is_green(a, x, y);
        const float green = *sr_at(&a->rgb, x, y, 1), red_here = red[n], blue_here = blue[n];
        const float red_around = (red[n - 1] + red[n + 1] + red[n - W] + red[n + W]) / 4;
        const float blue_around = (blue[n - 1] + blue[n + 1] + blue[n - W] + blue[n + W]) / 4;
        *sr_at(&a->rgb, x, y, 0) = green + sr_mix(red_here, red_around, is_green);
        *sr_at(&a->rgb, x, y, 2) = green + sr_mix(blue_here, blue_around, is_green);
    }
}

/* The mean of a colour's sites within `reach`, the near ones counting most; with `less_green`, of
 * their differences from green, and those of like green counting most. */
SR_INLINE float sr_mean_of_color(const sr_bayer_green_args *a, int x, int y, int color, int reach,
                                 bool less_green)
{
    const float green = less_green ? *sr_at(&a->rgb, x, y, 1) : 0;
    float sum = 0, weights = 1e-20f;
    for (int j = -reach; j <= reach; j++)
        for (int i = -reach; i <= reach; i++) {
            if (sr_color_at(&a->mosaic, a->left + x + i, a->top + y + j) != color)
                continue;
            const float base = less_green ? *sr_at(&a->rgb, x + i, y + j, 1) : 0;
            const float weight = 1 / (sr_square((float)(i * i + j * j) + 1e-3f) *
                                      (sr_abs(base - green) + 0.1f * sr_abs(green) + 1e-3f));
            sum += weight * (*sr_at(&a->samples, x + i, y + j, 0) - base);
            weights += weight;
        }
    return green + sum / weights;
}

/* Point. */
SR_INLINE void sr_any_green(const sr_any_green_args *a, int x, int y, int z)
{
    *sr_at(&a->rgb, x, y, 1) = sr_mean_of_color(a, x, y, 1, 2, false);
}

/* Point. */
SR_INLINE void sr_any_red_blue(const sr_any_red_blue_args *a, int x, int y, int z)
{
    const int reach = sr_imax(a->mosaic.period_x, a->mosaic.period_y) > 6 ? SR_RED_BLUE_REACH : 2;
    *sr_at(&a->rgb, x, y, 0) = sr_mean_of_color(a, x, y, 0, reach, true);
    *sr_at(&a->rgb, x, y, 2) = sr_mean_of_color(a, x, y, 2, reach, true);
}

#endif

/* What a network is shown of the solved picture. That and its answer are in units of each pixel's
 * scale, which follows the noise and the contrast nearby, so it sees a lamp as it sees a shadow. */
#ifndef SR_KERNELS_FEATURES_H
#define SR_KERNELS_FEATURES_H

#include "kernels/convolution.h"
#include "kernels/readings.h"
#include "kernels/variance.h"

/* A pixel's features are pairs of halves. Each colour has five planes: */
enum {
    SR_FEATURE_DETAIL = 0, /* two rows of two roots, less the mean around them */
    SR_FEATURE_MISFIT = 2, /* two rows of two cells, less what the picture predicts for them */
    SR_FEATURE_SOURCE = 4, /* the reference less the picture, and the cells' weight */
    SR_COLOR_FEATURES = 5,
    SR_FEATURE_LIGHT = 3 * SR_COLOR_FEATURES, /* the scale over the noise, and the brightness */
    SR_FEATURE_PLANES
};

enum { SR_FEATURE_REACH = 2 }; /* pixels */

typedef struct {
    sr_planes roots, readings;
    sr_planes reference; /* values, a point to a pixel */
    sr_planes features, scales;
    sr_noise noise; /* of the mean of the frames */
    float pedestal;
    float trust;           /* in the cells' weights; 1 unless more is to be smoothed away */
    float reference_share; /* of its difference from the picture that is shown */
    int32_t unused;
} sr_features_args;
SR_ASSERT_SIZE(sr_features_args, 104);

SR_INLINE float sr_feature_pair(float even, float odd)
{
    const float most = 12;
    return sr_pair_of_halves(sr_clamp(even, -most, most), sr_clamp(odd, -most, most));
}

/* Of the four roots from `at` on. */
SR_INLINE float sr_mean_value(SR_ANY float *at, int stride)
{
    return (sr_square(at[0]) + sr_square(at[1]) + sr_square(at[stride]) +
            sr_square(at[stride + 1])) /
           4;
}

typedef struct {
    float gap, weight; /* both in roots */
} sr_cell_misfit;

SR_INLINE sr_cell_misfit sr_misfit_of(SR_GLOBAL const float *at, int stride, float reading,
                                      float pedestal)
{
    const sr_cell_reading c = sr_decode_reading(reading, 1, pedestal);
    const sr_taps across = sr_taps_at(c.dx), down = sr_taps_at(c.dy);
    const float here = sr_mean_value(at, stride);
    const float seen = (across.at + down.at - 1) * here +
                       across.before * sr_mean_value(at - 1, stride) +
                       across.after * sr_mean_value(at + 1, stride) +
                       down.before * sr_mean_value(at - stride, stride) +
                       down.after * sr_mean_value(at + stride, stride);
    const float gap = c.lifted_mean - (SR_READING_LIFT - 1) * pedestal - seen;
    const sr_cell_misfit misfit = {gap / (2 * sr_sqrt(here)), 4 * here * c.weight};
    return misfit;
}

/* `around` is the mean root nearby, `unit` one over the scale, and `variance` that of the noise. */
SR_INLINE void sr_describe_color(SR_CONSTANT sr_features_args *a, int x, int y, int color,
                                 float around, float unit, float variance)
{
    const int stride = a->roots.stride, first = color * SR_COLOR_FEATURES;
    SR_GLOBAL const float *roots = sr_at(&a->roots, 2 * x, 2 * y, color);
    SR_GLOBAL const float *readings = sr_at(&a->readings, 2 * x, 2 * y, color);
    sr_cell_misfit cells[4];
    float weight = 0, misfits[4];
    SR_UNROLL
    for (int n = 0; n < 4; n++) {
        cells[n] = sr_misfit_of(&roots[n / 2 * stride + n % 2], stride,
                                readings[n / 2 * a->readings.stride + n % 2], a->pedestal);
        weight += cells[n].weight;
    }
    SR_UNROLL
    for (int n = 0; n < 4; n++)
        misfits[n] = unit * cells[n].gap * cells[n].weight /
                     (cells[n].weight + weight / 8 + 1e-3f / variance);
    SR_UNROLL
    for (int row = 0; row < 2; row++) {
        const int n = 2 * row, left = row * stride;
        *sr_at(&a->features, x, y, first + SR_FEATURE_DETAIL + row) =
            sr_feature_pair(unit * (roots[left] - around), unit * (roots[left + 1] - around));
        *sr_at(&a->features, x, y, first + SR_FEATURE_MISFIT + row) =
            sr_feature_pair(misfits[n], misfits[n + 1]);
    }
    const float reference = sr_sqrt(sr_max(*sr_at(&a->reference, x, y, color) + a->pedestal, 0));
    *sr_at(&a->features, x, y, first + SR_FEATURE_SOURCE) = sr_feature_pair(
        a->reference_share * unit * (reference - sr_sqrt(sr_mean_value(roots, stride))) / 2,
        sr_log2(a->trust * weight * variance + 1.0f / 256) / 3 + 1);
}

/* Tile; a point is a pixel. These numbers are part of the weights' format: to change one is to
 * train again. */
SR_INLINE void sr_features(SR_CONSTANT sr_features_args *a, sr_tile tile)
{
    enum { RIM = SR_FEATURE_REACH, W = SR_TILE_W + 2 * RIM, H = SR_TILE_H + 2 * RIM };
    SR_SHARED float means[3][H * W], contrasts[H * W], units[H * W], variances[H * W];
    for (int color = 0; color < 3; color++)
        SR_EACH (i, j, tile, 2 * RIM, 2 * RIM) {
            SR_GLOBAL const float *at =
                sr_at(&a->roots, 2 * (tile.x - RIM), 2 * (tile.y + j - RIM), color) + (i + i);
            SR_GLOBAL const float *below = at + a->roots.stride;
            means[color][j * W + i] = (at[0] + at[1] + below[0] + below[1]) / 4;
        }
    SR_BARRIER();
    SR_EACH (i, j, tile, 2 * RIM - 1, 2 * RIM - 1) {
        float sum = 0;
        SR_UNROLL
        for (int color = 0; color < 3; color++) {
            SR_LOCAL const float *at = &means[color][j * W + i];
            sum += sr_square(at[0] - at[1]) + sr_square(at[W] - at[W + 1]) +
                   sr_square(at[0] - at[W]) + sr_square(at[1] - at[W + 1]);
        }
        contrasts[j * W + i] = sum / 12;
    }
    SR_BARRIER();
    SR_EACH (i, j, tile, 0, 0) {
        const int n = (j + RIM) * W + i + RIM;
        float contrast = 0;
        SR_UNROLL
        for (int row = 0; row < 4; row++) {
            SR_LOCAL const float *at = &contrasts[(j + row) * W + i];
            contrast += (row % 3 ? 2.0f : 1.0f) * (at[0] + 2 * (at[1] + at[2]) + at[3]) / 36;
        }
        const float root = (means[0][n] + 2 * means[1][n] + means[2][n]) / 4, lifted = root * root;
        const float variance =
            sr_variance(a->noise, sr_max(lifted - a->pedestal, 0)) / (4 * lifted) + 4e-6f * lifted;
        const float scale = sr_sqrt(variance + contrast / 4);
        *sr_at(&a->scales, tile.x + i, tile.y + j, 0) = scale;
        *sr_at(&a->features, tile.x + i, tile.y + j, SR_FEATURE_LIGHT) = sr_feature_pair(
            sr_log2(scale * scale / variance) / 3 - 1, sr_clamp(sr_log2(root) + 1.5f, -3, 3));
        units[n] = 1 / scale;
        variances[n] = variance;
    }
    SR_KEEP_ROLLED
    for (int color = 0; color < 3; color++)
        SR_EACH (i, j, tile, 0, 0) {
            const int n = (j + RIM) * W + i + RIM;
            SR_LOCAL const float *at = &means[color][n];
            sr_describe_color(a, tile.x + i, tile.y + j, color,
                              (4 * at[0] + at[-1] + at[1] + at[-W] + at[W]) / 8, units[n],
                              variances[n]);
        }
}

#endif

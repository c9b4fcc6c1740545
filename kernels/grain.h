/* Gives back a share of what the solve smoothed away: the cells' misfit, interpolated as a
 * demosaicer would. All of it makes flat ground look like the mean of the frames, with its even
 * grain and faint texture, while edges keep the solve's detail. A weaker prior would not do: the
 * solve would then amplify noise at the finest scale. */
#ifndef SR_KERNELS_GRAIN_H
#define SR_KERNELS_GRAIN_H

#include "kernels/readings.h"

/* Cells whose misfit a pixel depends on, and pixels that a misfit depends on. */
enum { SR_GRAIN_REACH = 4, SR_MISFIT_REACH = 2 };

typedef struct {
    sr_planes roots;
    sr_planes readings; /* each becomes its weight in roots */
    sr_planes misfits;  /* get that weight times the misfit in roots */
    float pedestal;
    float suspicion; /* as in sr_sweep_args */
} sr_misfit_args;
SR_ASSERT_SIZE(sr_misfit_args, 56);

/* Tile; a point is a cell, and z counts colours. */
SR_INLINE void sr_misfit(SR_CONSTANT sr_misfit_args *a, sr_tile tile)
{
    enum { W = SR_TILE_W + 2, H = SR_TILE_H + 2 };
    SR_SHARED float means[H * W];
    SR_EACH (i, j, tile, 2, 2) {
        SR_GLOBAL const float *upper = sr_at(&a->roots, tile.x + i - 1, tile.y + j - 1, tile.z);
        SR_GLOBAL const float *lower = upper + a->roots.stride;
        means[j * W + i] = (sr_square(upper[0]) + sr_square(upper[1]) + sr_square(lower[0]) +
                            sr_square(lower[1])) /
                           4;
    }
    SR_BARRIER();
    SR_EACH (i, j, tile, 0, 0) {
        SR_GLOBAL float *reading = sr_at(&a->readings, tile.x + i, tile.y + j, tile.z);
        SR_LOCAL const float *at = &means[(j + 1) * W + i + 1];
        const sr_cell_reading c = sr_decode_reading(*reading, 1, a->pedestal);
        const sr_taps across = sr_taps_at(c.dx), down = sr_taps_at(c.dy);
        const float seen = (across.at + down.at - 1) * at[0] + across.before * at[-1] +
                           across.after * at[1] + down.before * at[-W] + down.after * at[W];
        const float gap = c.lifted_mean - (SR_READING_LIFT - 1) * a->pedestal - seen;
        const float slope = 2 * sr_sqrt(at[0]);
        *sr_at(&a->misfits, tile.x + i, tile.y + j, tile.z) =
            c.weight * slope * gap / (1 + a->suspicion * c.weight * gap * gap);
        *reading = c.weight * slope * slope;
    }
}

typedef struct {
    sr_planes misfits, weights;
    sr_planes roots;  /* changed in place */
    float share;      /* that all colours get back */
    float in_murk;    /* share of the rest that brightness gets, where noise is large against it */
    float most_noise; /* of a pixel's mean, in roots; where it is more, the shares fall */
    float least_root;
} sr_grain_args;
SR_ASSERT_SIZE(sr_grain_args, 64);

/* Sums of the cells around the pixel between at[-1] and at[0]. The narrow one keeps all that
 * a frame resolves; the wide one reaches the next site of each colour. */
SR_INLINE float sr_narrow_sum(SR_ANY float *at)
{
    return 0.9f * (at[-1] + at[0]) + 0.22f * (at[-2] + at[1]) - 0.12f * (at[-3] + at[2]);
}

SR_INLINE float sr_wide_sum(SR_ANY float *at)
{
    return (7 * (at[-1] + at[0]) + 5 * (at[-2] + at[1]) + 3 * (at[-3] + at[2]) + (at[-4] + at[3])) /
           16;
}

/* Tile; a point is a pixel. Brightness comes from all colours nearby, and colour from further.
 * Columns are summed for ROWS rows at a time, so it may read that many further down. */
SR_INLINE void sr_grain(SR_CONSTANT sr_grain_args *a, sr_tile tile)
{
    enum { ROWS = 4, RIM = SR_GRAIN_REACH, W = SR_TILE_W + 2 * RIM };
    SR_SHARED float narrow[2][SR_TILE_H * W], wide[2][3][SR_TILE_H * W];
    SR_KEEP_ROLLED
    for (int k = 0; k < 2; k++) {
        const sr_planes from = k ? a->weights : a->misfits;
        SR_GRID (i, group, tile.width + 2 * RIM - 1, (tile.height + ROWS - 1) / ROWS, W - 1,
                 SR_TILE_H / ROWS) {
            const int top = ROWS * group;
            float pooled[ROWS] = {0};
            SR_UNROLL
            for (int color = 0; color < 3; color++) {
                SR_GLOBAL const float *at =
                    sr_at(&from, tile.x - RIM, tile.y + top - RIM, color) + i;
                float column[ROWS + 2 * RIM - 1];
                SR_UNROLL
                for (int j = 0; j < ROWS + 2 * RIM - 1; j++)
                    column[j] = at[(int64_t)j * from.stride];
                SR_UNROLL
                for (int j = 0; j < ROWS; j++) {
                    pooled[j] += sr_narrow_sum(&column[RIM + j]);
                    wide[k][color][(top + j) * W + i] = sr_wide_sum(&column[RIM + j]);
                }
            }
            SR_UNROLL
            for (int j = 0; j < ROWS; j++)
                narrow[k][(top + j) * W + i] = pooled[j];
        }
    }
    SR_BARRIER();
    SR_EACH (i, j, tile, 0, 0) {
        const int n = j * W + i + RIM;
        float sums[3], weights[3];
        SR_UNROLL
        for (int color = 0; color < 3; color++) {
            sums[color] = sr_wide_sum(&wide[0][color][n]);
            weights[color] = sr_wide_sum(&wide[1][color][n]) + 1e-3f;
        }
        const float wide_weight = weights[0] + weights[1] + weights[2];
        /* One over the variance of the pixel's root. The floor is for the negative taps. */
        const float weight = sr_max(sr_narrow_sum(&narrow[1][n]), wide_weight / 2);
        const float bright = sr_narrow_sum(&narrow[0][n]) / weight;
        const float grey = (sums[0] + sums[1] + sums[2]) / wide_weight;
        const float noise = 1 / sr_sqrt(weight), even = sr_min(a->most_noise / noise, 1);
        const float murk =
            sr_ramp(2 * noise / *sr_at(&a->roots, tile.x + i, tile.y + j, 1), 0, SR_GRAIN_MURK);
        /* Faint texture is mostly coarse, and the finest grain is mostly noise. */
        const float texture = (1 - a->share) * a->in_murk * murk * (bright + 2 * grey) / 3;
        SR_UNROLL
        for (int color = 0; color < 3; color++) {
            SR_GLOBAL float *root = sr_at(&a->roots, tile.x + i, tile.y + j, color);
            const float change =
                even * (texture + a->share * (bright + sums[color] / weights[color] - grey));
            /* Added to the value, where noise has no bias. */
            *root = sr_sqrt(sr_max(*root * (*root + 2 * change), sr_square(a->least_root)));
        }
    }
}

#endif

/* The low frequencies of crops, as two products of matrices: down each column, then across. */
#ifndef SR_KERNELS_WAVES_H
#define SR_KERNELS_WAVES_H

#include "kernels/planes.h"

enum { SR_WAVES_AT_ONCE = 4 };

/* The rows after a crop's sums. Each adds up the columns: under the window, their pixels and how
 * many are not clipped; under its square, how many are not and their light. */
enum { SR_LEVELS, SR_UNCLIPPED, SR_NOISY, SR_NOISY_LIGHT, SR_CROP_TALLIES };

typedef struct {
    sr_planes crops;
    sr_planes waves;  /* [pixel][wave], under a window; wave 0 is the window itself */
    sr_planes halves; /* [crop][wave down][column] */
    sr_planes sums;   /* [crop][wave down][wave across], and then its tallies */
    int32_t side, wave_count;
    float ceiling; /* from which pixels are clipped */
    int32_t unused;
} sr_wave_args;
SR_ASSERT_SIZE(sr_wave_args, 80);

typedef sr_wave_args sr_transform_down_args, sr_transform_across_args, sr_tally_crop_args;

/* Fills SR_WAVES_AT_ONCE rows of `to` with sums of the rows of `rows`, less `base`. The factors
 * of each are `apart` from those of the one before, and `step` from one another. */
SR_INLINE void sr_mix_rows(SR_GLOBAL const float *factors, int apart, int step, sr_planes rows,
                           int count, float base, sr_planes to)
{
    float sums[SR_WAVES_AT_ONCE][SR_LANES] = {{0}};
    SR_UNROLL_ON_GPU
    for (int n = 0; n < count; n++) {
        SR_GLOBAL const float *row = sr_at(&rows, 0, n, 0);
        SR_EACH_LANE (lane) {
            SR_UNROLL
            for (int k = 0; k < SR_WAVES_AT_ONCE; k++)
                sums[k][lane] += factors[k * apart + n * step] * (row[lane] - base);
        }
    }
    SR_UNROLL
    for (int k = 0; k < SR_WAVES_AT_ONCE; k++) {
        SR_GLOBAL float *row = sr_at(&to, 0, k, 0);
        SR_EACH_LANE (lane)
            row[lane] = sums[k][lane];
    }
}

/* Run; x is a column, y counts groups of waves, and z crops. The middle pixel is taken from all, so
 * that rounding feigns no texture in a flat crop. */
SR_INLINE void sr_transform_down(SR_CONSTANT sr_wave_args *a, int x, int y, int z)
{
    const int wave = SR_WAVES_AT_ONCE * y;
    sr_mix_rows(sr_at(&a->waves, wave, 0, 0), 1, a->waves.stride, sr_planes_from(a->crops, x, 0, z),
                a->side, *sr_at(&a->crops, a->side / 2, a->side / 2, z),
                sr_planes_from(a->halves, x, wave, z));
}

/* Run; x is a wave across, y counts groups of waves down, and z crops. */
SR_INLINE void sr_transform_across(SR_CONSTANT sr_wave_args *a, int x, int y, int z)
{
    const int wave = SR_WAVES_AT_ONCE * y;
    sr_mix_rows(sr_at(&a->halves, 0, wave, z), a->halves.stride, 1,
                sr_planes_from(a->waves, x, 0, 0), a->side, 0, sr_planes_from(a->sums, x, wave, z));
}

/* Run; x is a column, and z counts crops. */
SR_INLINE void sr_tally_crop(SR_CONSTANT sr_wave_args *a, int x, int unused, int z)
{
    float sums[SR_CROP_TALLIES][SR_LANES] = {{0}};
    SR_UNROLL_ON_GPU
    for (int y = 0; y < a->side; y++) {
        SR_GLOBAL const float *pixels = sr_at(&a->crops, x, y, z);
        const float window = *sr_at(&a->waves, 0, y, 0);
        SR_EACH_LANE (lane) {
            const float unclipped = pixels[lane] < a->ceiling ? window : 0;
            sums[SR_LEVELS][lane] += window * pixels[lane];
            sums[SR_UNCLIPPED][lane] += unclipped;
            sums[SR_NOISY][lane] += unclipped * window;
            sums[SR_NOISY_LIGHT][lane] += unclipped * window * sr_max(pixels[lane], 0);
        }
    }
    SR_UNROLL
    for (int k = 0; k < SR_CROP_TALLIES; k++) {
        SR_GLOBAL float *row = sr_at(&a->sums, x, a->wave_count + k, z);
        SR_EACH_LANE (lane)
            row[lane] = sums[k][lane];
    }
}

#endif

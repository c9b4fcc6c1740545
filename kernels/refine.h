/* Lucas-Kanade on raw samples: each patch says how its shift errs, and then takes the shift that
 * the patches around agree on, as far as they lie on the same surface. */
#ifndef SR_KERNELS_REFINE_H
#define SR_KERNELS_REFINE_H

#include "kernels/shifts.h"

typedef sr_shifts_args sr_weigh_shifts_args, sr_refine_shifts_args;

/* Planes for each frame, of the normal equations [xx xy; xy yy] * correction = [x y]. */
enum { SR_LK_XX, SR_LK_XY, SR_LK_YY, SR_LK_X, SR_LK_Y, SR_LK_PLANES };

/* Run. */
SR_INLINE void sr_weigh_shifts(SR_CONSTANT sr_shifts_args *a, int column, int y, int z)
{
    const sr_patch_run run = sr_run_at(a, column, y);
    SR_GLOBAL const float *restless = sr_of_run(&a->basis, SR_BASIS_PLANES, run, SR_RESTLESS);
    float sums[SR_LK_PLANES][SR_LANES] = {{0}}, misfits[SR_LANES] = {0};
    if (sr_any_lane(restless)) {
        sr_lane_shifts shifts;
        sr_probe probe;
        sr_load_shifts(&a->from, SR_SHIFT_PLANES, run, 0, 0, &shifts);
        sr_take_probe(a, run, &shifts, &probe);
        SR_KEEP_ROLLED
        for (int j = 0; j < SR_PATCH; j++) {
            sr_probe_row row;
            sr_read_row(a, run, &probe, j, &row);
            SR_EACH_LANE (lane) {
                SR_UNROLL
                for (int i = 0; i < SR_PATCH; i++) {
                    const sr_guess gap = sr_probe_gap(a, run, &probe, &row, i, lane);
                    const float misfit = gap.precision * gap.value * gap.value;
                    const float weight =
                        probe.inside[lane] * gap.precision / (1 + misfit * (1 / SR_LK_OUTLIER));
                    misfits[lane] += sr_min(misfit, SR_MISFIT_CAP) / SR_PATCH_PIXELS;
                    sums[SR_LK_XX][lane] += weight * gap.slope_x * gap.slope_x;
                    sums[SR_LK_XY][lane] += weight * gap.slope_x * gap.slope_y;
                    sums[SR_LK_YY][lane] += weight * gap.slope_y * gap.slope_y;
                    sums[SR_LK_X][lane] -= weight * gap.slope_x * gap.value;
                    sums[SR_LK_Y][lane] -= weight * gap.slope_y * gap.value;
                }
            }
        }
    }
    SR_UNROLL
    for (int k = 0; k < SR_LK_PLANES; k++) {
        SR_GLOBAL float *to = sr_of_run(&a->found, SR_LK_PLANES, run, k);
        SR_EACH_LANE (lane) {
            /* A calm patch has no guide, so its sums may be anything. */
            const float weighed =
                sums[k][lane] / (1 + sr_square(misfits[lane] * (1 / SR_LK_MISFIT)));
            to[lane] = restless[lane] != 0 ? weighed : 0;
        }
    }
}

enum { SR_REFINE_REACH = 2 };

/* Pixels: as far as the guide's slope holds. */
#define SR_MOST_CORRECTION 0.75f

/* Sums over the patches around: of their equations, of how their shifts differ from the own, and of
 * the weights of those. */
enum { SR_OFF_X = SR_LK_PLANES, SR_OFF_Y, SR_NEIGHBOURS, SR_REFINE_SUMS };

/* Run. With a `step` of 0 the patches agree on one shift; with 1 only on one correction, which
 * keeps the slopes that they have found. */
SR_INLINE void sr_refine_shifts(SR_CONSTANT sr_shifts_args *a, int column, int y, int z)
{
    enum { SIDE = 2 * SR_REFINE_REACH + 1 };
    const sr_patch_run run = sr_run_at(a, column, y);
    SR_GLOBAL const float *basis = sr_of_run(&a->basis, SR_BASIS_PLANES, run, 0);
    SR_GLOBAL const float *restless = basis + SR_RESTLESS * a->basis.plane;
    const float evening = a->step ? SR_LAST_EVENING : 1.0f, width = a->window * SR_SHIFT_WINDOW;
    sr_lane_shifts own;
    sr_load_shifts(&a->from, SR_SHIFT_PLANES, run, 0, 0, &own);
    float sums[SR_REFINE_SUMS][SR_LANES] = {{0}};
    for (int j = sr_any_lane(restless) ? 0 : SIDE; j < SIDE; j++) {
        const int down = j - SR_REFINE_REACH;
        SR_GLOBAL const float *shifts =
            sr_of_run(&a->from, SR_SHIFT_PLANES, run, 0) + down * a->from.stride;
        SR_GLOBAL const float *equations =
            sr_of_run(&a->found, SR_LK_PLANES, run, 0) + down * a->found.stride;
        const int64_t plane = a->found.plane;
        float window[SIDE];
        SR_UNROLL
        for (int i = 0; i < SIDE; i++) {
            const int squared = (i - SR_REFINE_REACH) * (i - SR_REFINE_REACH) + down * down;
            window[i] = sr_exp2(-0.7213f * (float)squared / (width * width));
        }
        SR_EACH_LANE (lane) {
            SR_UNROLL
            for (int i = 0; i < SIDE; i++) {
                const int n = lane + i - SR_REFINE_REACH;
                const float off_x = shifts[n] - own.x[lane],
                            off_y = shifts[n + a->from.plane] - own.y[lane];
                const float alike = sr_square(
                    sr_max(1 - (off_x * off_x + off_y * off_y) * (1 / sr_square(SR_SURFACE)), 0));
                const float weight = alike * window[i];
                SR_GLOBAL const float *e = equations + n;
                const float xx = weight * e[SR_LK_XX * plane], xy = weight * e[SR_LK_XY * plane],
                            yy = weight * e[SR_LK_YY * plane];
                sums[SR_LK_XX][lane] += xx;
                sums[SR_LK_XY][lane] += xy;
                sums[SR_LK_YY][lane] += yy;
                sums[SR_LK_X][lane] +=
                    weight * e[SR_LK_X * plane] + evening * (xx * off_x + xy * off_y);
                sums[SR_LK_Y][lane] +=
                    weight * e[SR_LK_Y * plane] + evening * (xy * off_x + yy * off_y);
                sums[SR_OFF_X][lane] += alike * off_x;
                sums[SR_OFF_Y][lane] += alike * off_y;
                sums[SR_NEIGHBOURS][lane] += alike;
            }
        }
    }
    /* Where the samples say little, a shift leans on its neighbours' mean, and on the smooth flow
     * if that is near. */
    SR_EACH_LANE (lane) {
        const float to_smooth_x = basis[lane] - own.x[lane],
                    to_smooth_y = basis[lane + a->basis.plane] - own.y[lane];
        const float count = sums[SR_NEIGHBOURS][lane] + 1e-9f;
        const float mean_x = sums[SR_OFF_X][lane] / count, mean_y = sums[SR_OFF_Y][lane] / count;
        const float apart = sr_square(to_smooth_x - mean_x) + sr_square(to_smooth_y - mean_y);
        const float on_smooth =
            SR_LEAN_SMOOTH / sr_square(1 + apart * (1 / sr_square(SR_SMOOTH_NEAR)));
        const float on_mean = SR_LEAN_MEAN;
        const float xx = sums[SR_LK_XX][lane] + on_mean + on_smooth, xy = sums[SR_LK_XY][lane],
                    yy = sums[SR_LK_YY][lane] + on_mean + on_smooth;
        const float x = sums[SR_LK_X][lane] + on_mean * mean_x + on_smooth * to_smooth_x;
        const float v = sums[SR_LK_Y][lane] + on_mean * mean_y + on_smooth * to_smooth_y;
        const float inverse = restless[lane] / (xx * yy - xy * xy);
        own.x[lane] +=
            sr_clamp((yy * x - xy * v) * inverse, -SR_MOST_CORRECTION, SR_MOST_CORRECTION);
        own.y[lane] +=
            sr_clamp((xx * v - xy * x) * inverse, -SR_MOST_CORRECTION, SR_MOST_CORRECTION);
    }
    sr_store_shifts(a, run, &own);
}

#endif

/* From a shift for each patch to one for each pixel. */
#ifndef SR_KERNELS_SPLIT_H
#define SR_KERNELS_SPLIT_H

#include "kernels/shifts.h"

typedef sr_shifts_args sr_split_patches_args;

/* Whether a restless patch has a neighbour on another surface. */
SR_INLINE bool sr_is_near_jump(SR_CONSTANT sr_shifts_args *a, sr_patch_run run)
{
    SR_GLOBAL const float *own = sr_of_run(&a->from, SR_SHIFT_PLANES, run, 0);
    SR_GLOBAL const float *restless = sr_of_run(&a->basis, SR_BASIS_PLANES, run, SR_RESTLESS);
    float jumps[SR_LANES];
    SR_EACH_LANE (lane) {
        float most = 0;
        SR_UNROLL
        for (int n = 0; n < 9; n++) {
            SR_GLOBAL const float *at = own + lane + (n / 3 - 1) * a->from.stride + n % 3 - 1;
            most = sr_max(most, sr_square(at[0] - own[lane]) +
                                    sr_square(at[a->from.plane] - own[lane + a->from.plane]));
        }
        jumps[lane] = most >= sr_square(SR_JUMP) ? restless[lane] : 0;
    }
    return sr_any_lane(jumps);
}

/* Of the eight patches around, the shift that most of them hold against the own, and on which side
 * those lie. `split` is 0 where none differs. */
SR_INLINE void sr_find_rival(SR_CONSTANT sr_shifts_args *a, sr_patch_run run, sr_lane_shifts *rival,
                             sr_lane_shifts *side, float split[SR_LANES])
{
    SR_GLOBAL const float *own = sr_of_run(&a->from, SR_SHIFT_PLANES, run, 0);
    SR_GLOBAL const float *restless = sr_of_run(&a->basis, SR_BASIS_PLANES, run, SR_RESTLESS);
    const float jump = sr_square(SR_JUMP);
    SR_EACH_LANE (lane) {
        float xs[9], ys[9], most = 0;
        SR_UNROLL
        for (int n = 0; n < 9; n++) {
            SR_GLOBAL const float *at = own + lane + (n / 3 - 1) * a->from.stride + n % 3 - 1;
            xs[n] = at[0];
            ys[n] = at[a->from.plane];
        }
        sr_shift best = {xs[4], ys[4]}, toward = {0, 0};
        SR_UNROLL
        for (int n = 0; n < 9; n++) {
            float votes = n % 2 ? 0.5f : 0.0f;
            SR_UNROLL
            for (int k = 0; k < 9; k++)
                votes += sr_square(xs[n] - xs[k]) + sr_square(ys[n] - ys[k]) < jump ? 1.0f : 0.0f;
            const bool wins =
                (votes > most) & (sr_square(xs[n] - xs[4]) + sr_square(ys[n] - ys[4]) >= jump);
            most = wins ? votes : most;
            best.x = wins ? xs[n] : best.x;
            best.y = wins ? ys[n] : best.y;
        }
        SR_UNROLL
        for (int n = 0; n < 9; n++) {
            const float holds =
                sr_square(xs[n] - best.x) + sr_square(ys[n] - best.y) < jump ? 1.0f : 0.0f;
            const int across = n % 3 - 1, down = n / 3 - 1;
            toward.x += holds * (float)across;
            toward.y += holds * (float)down;
        }
        rival->x[lane] = best.x;
        rival->y[lane] = best.y;
        side->x[lane] = toward.x;
        side->y[lane] = toward.y;
        split[lane] = most > 0 ? restless[lane] : 0;
    }
}

/* Per pixel, as a packed pair, from the patches before and after that lie on the same surface. */
SR_INLINE float sr_slope_of_shifts(SR_GLOBAL const float *at, int64_t step, int64_t plane)
{
    float sum_x = 0, sum_y = 0, count = 1e-9f;
    SR_UNROLL
    for (int side = -1; side <= 1; side += 2) {
        const float x = at[side * step] - at[0], y = at[side * step + plane] - at[plane];
        const float alike = x * x + y * y < sr_square(SR_JUMP) ? 1.0f : 0.0f;
        sum_x += alike * (float)side * x;
        sum_y += alike * (float)side * y;
        count += alike * SR_PATCH;
    }
    return sr_pack(sum_x / count, sum_y / count);
}

/* Adds each pixel's misfit, times `sign`. */
SR_INLINE void sr_rate_pixels(SR_CONSTANT sr_shifts_args *a, sr_patch_run run,
                              const sr_lane_shifts *shifts, float sign,
                              float gains[SR_PATCH_PIXELS][SR_LANES])
{
    sr_probe probe;
    sr_take_probe(a, run, shifts, &probe);
    SR_UNROLL_ALL_ON_GPU
    for (int j = 0; j < SR_PATCH; j++) {
        sr_probe_row row;
        sr_read_row(a, run, &probe, j, &row);
        SR_EACH_LANE (lane) {
            SR_UNROLL
            for (int i = 0; i < SR_PATCH; i++) {
                const sr_guess gap = sr_probe_gap(a, run, &probe, &row, i, lane);
                const float misfit = sr_capped_misfit(gap);
                gains[SR_PATCH * j + i][lane] +=
                    sign * sr_mix(SR_OUTSIDE_MISFIT, misfit, probe.inside[lane]);
            }
        }
    }
}

/* The mean over a pixel and those around it in the patch. */
SR_INLINE float sr_around_pixel(float values[SR_PATCH_PIXELS][SR_LANES], int n, int lane)
{
    float sum = 0, weights = 0;
    SR_UNROLL
    for (int k = 0; k < 9; k++) {
        const int i = n % SR_PATCH + k % 3 - 1, j = n / SR_PATCH + k / 3 - 1;
        const float weight = k == 4 ? 1.0f : k % 2 ? SR_SPLIT_WINDOW : sr_square(SR_SPLIT_WINDOW);
        if (i >= 0 && i < SR_PATCH && j >= 0 && j < SR_PATCH) {
            sum += weight * values[SR_PATCH * j + i][lane];
            weights += weight;
        }
    }
    return sum * (1 / weights);
}

/* The pixels that the rival explains better, with those around them; or about as well, on its side.
 */
SR_INLINE float sr_rival_pixels(float gains[SR_PATCH_PIXELS][SR_LANES], int lane, float side_x,
                                float side_y)
{
    float pixels = 0;
    SR_UNROLL
    for (int n = 0; n < SR_PATCH_PIXELS; n++) {
        const int i = n % SR_PATCH, j = n / SR_PATCH;
        const float toward = side_x * ((float)i - 1.5f) + side_y * ((float)j - 1.5f);
        pixels += sr_around_pixel(gains, n, lane) + SR_SPLIT_SIDE * toward > SR_SPLIT_MARGIN
                      ? (float)(1 << n)
                      : 0;
    }
    return pixels;
}

/* Run. Reads one patch beyond its range. */
SR_INLINE void sr_split_patches(SR_CONSTANT sr_shifts_args *a, int column, int y, int z)
{
    const sr_patch_run run = sr_run_at(a, column, y);
    SR_GLOBAL const float *basis = sr_of_run(&a->basis, SR_BASIS_PLANES, run, 0),
                          *own = sr_of_run(&a->from, SR_SHIFT_PLANES, run, 0);
    SR_GLOBAL float *found = sr_of_run(&a->found, SR_SPLIT_PLANES, run, 0);
    const int64_t plane = a->found.plane;
    if (y >= a->busy_count || !sr_any_lane(basis + SR_TAKEN * a->basis.plane)) {
        SR_EACH_LANE (lane) {
            SR_UNROLL
            for (int k = 0; k < SR_SPLIT_PLANES; k++)
                found[lane + k * plane] = 0;
        }
        return;
    }
    sr_lane_shifts shifts, rival, side;
    float split[SR_LANES] = {0};
    sr_load_shifts(&a->from, SR_SHIFT_PLANES, run, 0, 0, &shifts);
    rival = side = shifts;
    if (sr_is_near_jump(a, run))
        sr_find_rival(a, run, &rival, &side, split);
    if (sr_any_lane(split)) {
        float gains[SR_PATCH_PIXELS][SR_LANES] = {{0}};
        sr_rate_pixels(a, run, &shifts, 1, gains);
        sr_rate_pixels(a, run, &rival, -1, gains);
        SR_EACH_LANE (lane)
            split[lane] *= sr_rival_pixels(gains, lane, side.x[lane], side.y[lane]);
    }
    SR_EACH_LANE (lane) {
        const float restless = basis[lane + SR_RESTLESS * a->basis.plane];
        const float apart = sr_square(shifts.x[lane] - basis[lane]) +
                            sr_square(shifts.y[lane] - basis[lane + a->basis.plane]);
        found[lane + SR_OWN_X * plane] = shifts.x[lane];
        found[lane + SR_OWN_Y * plane] = shifts.y[lane];
        found[lane + SR_SLOPE_ACROSS * plane] = sr_slope_of_shifts(own + lane, 1, a->from.plane);
        found[lane + SR_SLOPE_DOWN * plane] =
            sr_slope_of_shifts(own + lane, a->from.stride, a->from.plane);
        found[lane + SR_RIVAL_X * plane] = rival.x[lane];
        found[lane + SR_RIVAL_Y * plane] = rival.y[lane];
        found[lane + SR_RIVAL_PIXELS * plane] = split[lane];
        found[lane + SR_FREEDOM * plane] =
            restless * (apart + 1e-9f) / (apart + sr_square(SR_FREE_FROM));
    }
}

#endif

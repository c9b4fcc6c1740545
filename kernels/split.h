/* From a shift for each patch to one for each pixel, and which pixels a frame does not show. */
#ifndef SR_KERNELS_SPLIT_H
#define SR_KERNELS_SPLIT_H

#include "kernels/shifts.h"

typedef sr_shifts_args sr_split_patches_args;

/* Of the eight patches around, the shift that most of them hold against the own, and on which side
 * those lie. `split` is 0 where none differs. */
SR_INLINE void sr_find_rival(const sr_shifts_args *a, sr_patch_run run, sr_lane_shifts *rival,
                             sr_lane_shifts *side, float split[SR_LANES])
{
    const float *own = sr_of_run(&a->from, SR_SHIFT_PLANES, run, 0);
    const float *restless = sr_of_run(&a->basis, SR_BASIS_PLANES, run, SR_RESTLESS);
    const float jump = sr_square(SR_JUMP);
    SR_EACH_LANE (lane) {
        float xs[9], ys[9], most = 0;
        SR_UNROLL
        for (int n = 0; n < 9; n++) {
            const float *at = own + lane + (n / 3 - 1) * a->from.stride + n % 3 - 1;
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
SR_INLINE float sr_slope_of_shifts(const float *at, int64_t step, int64_t plane)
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

SR_INLINE void sr_rate_pixels(const sr_shifts_args *a, sr_patch_run run,
                              const sr_lane_shifts *shifts,
                              float misfits[SR_PATCH_PIXELS][SR_LANES])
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
                const float misfit = sr_min(gap.precision * gap.value * gap.value, SR_PIXEL_CAP);
                misfits[SR_PATCH * j + i][lane] =
                    sr_mix(SR_OUTSIDE_MISFIT, misfit, probe.inside[lane]);
            }
        }
    }
}

/* The mean over a pixel and those around it in the patch, which weigh `near` when beside it. */
SR_INLINE float sr_around_pixel(const float values[SR_PATCH_PIXELS], int n, float near)
{
    float sum = 0, weights = 0;
    SR_UNROLL
    for (int k = 0; k < 9; k++) {
        const int i = n % SR_PATCH + k % 3 - 1, j = n / SR_PATCH + k / 3 - 1;
        const float weight = k == 4 ? 1.0f : k % 2 ? near : near * near;
        if (i >= 0 && i < SR_PATCH && j >= 0 && j < SR_PATCH) {
            sum += weight * values[SR_PATCH * j + i];
            weights += weight;
        }
    }
    return sum * (1 / weights);
}

typedef struct {
    float rival, hidden; /* sets of pixels */
    float visible;
} sr_sides;

/* Each pixel takes the shift that explains the pixels around it better, and is hidden if that still
 * leaves them unexplained. Where most are, the rest fit by chance. */
SR_INLINE sr_sides sr_choose_sides(const float *own, const float *rival, sr_shift side, float split)
{
    float gains[SR_PATCH_PIXELS], chosen[SR_PATCH_PIXELS];
    sr_sides sides = {0, 0, 1};
    SR_UNROLL
    for (int n = 0; n < SR_PATCH_PIXELS; n++)
        gains[n] = own[n * SR_LANES] - rival[n * SR_LANES];
    SR_UNROLL
    for (int n = 0; n < SR_PATCH_PIXELS; n++) {
        const int i = n % SR_PATCH, j = n / SR_PATCH;
        const float toward = side.x * ((float)i - 1.5f) + side.y * ((float)j - 1.5f);
        const float taken =
            sr_around_pixel(gains, n, SR_SPLIT_WINDOW) + SR_SPLIT_SIDE * toward > SR_SPLIT_MARGIN
                ? split
                : 0;
        sides.rival += taken * (float)(1 << n);
        chosen[n] = own[n * SR_LANES] - taken * gains[n];
    }
    SR_UNROLL
    for (int n = 0; n < SR_PATCH_PIXELS; n++) {
        const float hidden =
            sr_around_pixel(chosen, n, SR_HIDDEN_WINDOW) > SR_HIDDEN_MISFIT ? 1.0f : 0.0f;
        sides.hidden += hidden * (float)(1 << n);
        sides.visible -= hidden / SR_PATCH_PIXELS;
    }
    const bool chance = sides.visible < SR_LEAST_VISIBLE;
    sides.hidden = chance ? (float)((1 << SR_PATCH_PIXELS) - 1) : sides.hidden;
    sides.visible = chance ? 0 : sides.visible;
    return sides;
}

/* Run. Reads one patch beyond its range. */
SR_INLINE void sr_split_patches(const sr_shifts_args *a, int column, int y, int z)
{
    const sr_patch_run run = sr_run_at(a, column, y);
    const float *basis = sr_of_run(&a->basis, SR_BASIS_PLANES, run, 0),
                *own = sr_of_run(&a->from, SR_SHIFT_PLANES, run, 0);
    float *found = sr_of_run(&a->found, SR_SPLIT_PLANES, run, 0);
    const int64_t plane = a->found.plane;
    if (!sr_any_lane(basis + SR_RESTLESS * a->basis.plane)) {
        SR_EACH_LANE (lane) {
            SR_UNROLL
            for (int k = 0; k < SR_SPLIT_PLANES; k++)
                found[lane + k * plane] = k == SR_VISIBLE ? 1.0f : 0.0f;
        }
        return;
    }
    sr_lane_shifts shifts, rival, side;
    float split[SR_LANES], own_misfits[SR_PATCH_PIXELS][SR_LANES],
        rival_misfits[SR_PATCH_PIXELS][SR_LANES] = {{0}};
    sr_load_shifts(&a->from, SR_SHIFT_PLANES, run, 0, 0, &shifts);
    sr_find_rival(a, run, &rival, &side, split);
    sr_rate_pixels(a, run, &shifts, own_misfits);
    if (sr_any_lane(split))
        sr_rate_pixels(a, run, &rival, rival_misfits);
    SR_EACH_LANE (lane) {
        const sr_shift toward = {side.x[lane], side.y[lane]};
        const sr_sides sides = sr_choose_sides(&own_misfits[0][0] + lane,
                                               &rival_misfits[0][0] + lane, toward, split[lane]);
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
        found[lane + SR_RIVAL_PIXELS * plane] = sides.rival;
        found[lane + SR_HIDDEN_PIXELS * plane] = sides.hidden;
        found[lane + SR_VISIBLE * plane] = sr_mix(1, sides.visible, restless);
        found[lane + SR_FREEDOM * plane] =
            restless * (apart + 1e-9f) / (apart + sr_square(SR_FREE_FROM));
    }
}

#endif

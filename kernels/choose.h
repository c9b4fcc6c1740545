/* Each patch chooses its shift: first from the smooth flow and the tracks, later from what the
 * patches around have found. This is what puts a jump of the flow on an outline. */
#ifndef SR_KERNELS_CHOOSE_H
#define SR_KERNELS_CHOOSE_H

#include "kernels/shifts.h"

typedef sr_shifts_args sr_seed_shifts_args, sr_choose_shifts_args, sr_split_patches_args;

/* Run. Fills the basis, and starts each patch from the smooth flow. */
SR_INLINE void sr_seed_shifts(const sr_shifts_args *a, int column, int y, int z)
{
    const sr_patch_run run = sr_run_at(a, column, y);
    float *basis = sr_of_run(&a->basis, SR_BASIS_PLANES, run, 0);
    sr_lane_shifts shifts;
    for (int lane = 0; lane < SR_LANES; lane++) {
        const int left = a->left + SR_PATCH * (column + lane), top = a->top + SR_PATCH * run.row;
        const sr_patch nodes = sr_patch_at(&a->flow, a->indices[run.slot], left, top);
        const sr_node first = sr_flow_in_patch(&nodes, left + 1, top + 1),
                      second = sr_flow_in_patch(&nodes, left + 2, top + 2);
        const sr_shift one = sr_bend(first, &a->poses[run.slot], left + 1, top + 1);
        const sr_shift other = sr_bend(second, &a->poses[run.slot], left + 2, top + 2);
        const bool within = left >= 0 && top >= 0 && left < a->mosaic.width &&
                            top < a->mosaic.height && column + lane < a->columns;
        basis[lane + SR_SMOOTH_X * a->basis.plane] = shifts.x[lane] = (one.x + other.x) / 2;
        basis[lane + SR_SMOOTH_Y * a->basis.plane] = shifts.y[lane] = (one.y + other.y) / 2;
        basis[lane + SR_GAIN * a->basis.plane] = first.gain;
        basis[lane + SR_RESTLESS * a->basis.plane] = within && first.restless ? 1.0f : 0.0f;
    }
    sr_store_shifts(a, run, &shifts);
}

enum { SR_CANDIDATES = 4 };

/* With a `step`, the shifts that many patches away on each side. Without, both tracks of the own
 * block and the first of the two nearest others. */
SR_INLINE void sr_load_candidate(const sr_shifts_args *a, sr_patch_run run, int n,
                                 sr_lane_shifts *shifts)
{
    enum { PER_BLOCK = SR_TRACK_STEP / SR_PATCH };
    if (a->step) {
        const int step = n % 2 ? -a->step : a->step;
        sr_load_shifts(&a->from, SR_SHIFT_PLANES, run, n < 2 ? step : 0, n < 2 ? 0 : step, shifts);
        return;
    }
    sr_tracks tracks = a->tracks;
    tracks.blocks += (int64_t)a->indices[run.slot] * tracks.columns * tracks.rows;
    const int which = n == SR_CANDIDATES - 1, row = a->top / SR_PATCH + run.row;
    for (int lane = 0; lane < SR_LANES; lane++) {
        const int column = a->left / SR_PATCH + run.column + lane;
        const sr_track *track =
            sr_track_at(&tracks, column / PER_BLOCK + (n == 1) * ((column & 2) - 1),
                        row / PER_BLOCK + (n == 2) * ((row & 2) - 1));
        shifts->x[lane] = (float)track->dx[which] / SR_TRACK_ONE;
        shifts->y[lane] = (float)track->dy[which] / SR_TRACK_ONE;
    }
}

/* The mean misfit of each patch. */
SR_INLINE void sr_rate_shifts(const sr_shifts_args *a, sr_patch_run run,
                              const sr_lane_shifts *shifts, float misfits[SR_LANES])
{
    sr_probe probe;
    sr_take_probe(a, run, shifts, &probe);
    SR_EACH_LANE (lane)
        misfits[lane] = (1 - probe.inside[lane]) * SR_OUTSIDE_MISFIT;
    SR_UNROLL_ALL_ON_GPU
    for (int n = 0; n < SR_PATCH_PIXELS; n++)
        SR_EACH_LANE (lane)
            misfits[lane] += probe.inside[lane] *
                             sr_capped_misfit(sr_probe_gap(a, run, &probe, n, lane)) /
                             SR_PATCH_PIXELS;
}

/* Run. Reads `step` patches beyond its range. */
SR_INLINE void sr_choose_shifts(const sr_shifts_args *a, int column, int y, int z)
{
    const sr_patch_run run = sr_run_at(a, column, y);
    const float *restless = sr_of_run(&a->basis, SR_BASIS_PLANES, run, SR_RESTLESS);
    sr_lane_shifts best, other;
    float least[SR_LANES], misfits[SR_LANES], differs[SR_LANES];
    bool rated = false;
    sr_load_shifts(&a->from, SR_SHIFT_PLANES, run, 0, 0, &best);
    SR_KEEP_ROLLED
    for (int n = sr_any_lane(restless) ? 0 : SR_CANDIDATES; n < SR_CANDIDATES; n++) {
        sr_load_candidate(a, run, n, &other);
        SR_EACH_LANE (lane) {
            const float apart =
                sr_square(other.x[lane] - best.x[lane]) + sr_square(other.y[lane] - best.y[lane]);
            differs[lane] = apart > sr_square(SR_CHOICE_APART) ? restless[lane] : 0;
        }
        if (!sr_any_lane(differs))
            continue;
        if (!rated)
            sr_rate_shifts(a, run, &best, least);
        rated = true;
        sr_rate_shifts(a, run, &other, misfits);
        SR_EACH_LANE (lane) {
            const bool better = (differs[lane] != 0) &
                                (misfits[lane] < SR_CHOICE_RATIO * least[lane] - SR_CHOICE_MARGIN);
            best.x[lane] = better ? other.x[lane] : best.x[lane];
            best.y[lane] = better ? other.y[lane] : best.y[lane];
            least[lane] = better ? misfits[lane] : least[lane];
        }
    }
    sr_store_shifts(a, run, &best);
}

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

/* Run. On an outline, each pixel chooses between its patch's shift and the rival's, by the misfits
 * of the pixels around it. Reads one patch beyond its range. */
SR_INLINE void sr_split_patches(const sr_shifts_args *a, int column, int y, int z)
{
    const sr_patch_run run = sr_run_at(a, column, y);
    sr_lane_shifts shifts[2], side;
    float split[SR_LANES], gains[SR_PATCH_PIXELS][SR_LANES] = {{0}}, pixels[SR_LANES] = {0};
    sr_load_shifts(&a->from, SR_SHIFT_PLANES, run, 0, 0, &shifts[0]);
    sr_find_rival(a, run, &shifts[1], &side, split);
    if (sr_any_lane(split)) {
        SR_UNROLL_ALL_ON_GPU
        for (int k = 0; k < 2; k++) {
            sr_probe probe;
            sr_take_probe(a, run, &shifts[k], &probe);
            SR_UNROLL_ALL_ON_GPU
            for (int n = 0; n < SR_PATCH_PIXELS; n++)
                SR_EACH_LANE (lane) {
                    const float misfit = sr_mix(
                        SR_OUTSIDE_MISFIT, sr_capped_misfit(sr_probe_gap(a, run, &probe, n, lane)),
                        probe.inside[lane]);
                    gains[n][lane] += k ? -misfit : misfit;
                }
        }
        SR_EACH_LANE (lane) {
            SR_UNROLL
            for (int n = 0; n < SR_PATCH_PIXELS; n++) {
                const int i = n % SR_PATCH, j = n / SR_PATCH;
                float gain = SR_SPLIT_SIDE *
                             (side.x[lane] * ((float)i - 1.5f) + side.y[lane] * ((float)j - 1.5f));
                SR_UNROLL
                for (int k = 0; k < 9; k++) {
                    const int near_i = i + k % 3 - 1, near_j = j + k / 3 - 1;
                    if (near_i >= 0 && near_i < SR_PATCH && near_j >= 0 && near_j < SR_PATCH)
                        gain += (k == 4  ? 1.0f
                                 : k % 2 ? SR_SPLIT_WINDOW
                                         : sr_square(SR_SPLIT_WINDOW)) *
                                gains[near_j * SR_PATCH + near_i][lane];
                }
                pixels[lane] += gain > SR_SPLIT_MARGIN ? split[lane] * (float)(1 << n) : 0;
            }
        }
    }
    float *found = sr_of_run(&a->found, SR_SPLIT_PLANES, run, 0);
    const float *own = sr_of_run(&a->from, SR_SHIFT_PLANES, run, 0);
    SR_EACH_LANE (lane) {
        found[lane + SR_OWN_X * a->found.plane] = shifts[0].x[lane];
        found[lane + SR_OWN_Y * a->found.plane] = shifts[0].y[lane];
        found[lane + SR_SLOPE_ACROSS * a->found.plane] =
            sr_slope_of_shifts(own + lane, 1, a->from.plane);
        found[lane + SR_SLOPE_DOWN * a->found.plane] =
            sr_slope_of_shifts(own + lane, a->from.stride, a->from.plane);
        found[lane + SR_RIVAL_X * a->found.plane] = shifts[1].x[lane];
        found[lane + SR_RIVAL_Y * a->found.plane] = shifts[1].y[lane];
        found[lane + SR_RIVAL_PIXELS * a->found.plane] = pixels[lane];
    }
}

#endif

/* Each patch chooses its shift: first from the smooth flow and the tracks, later from what the
 * patches around have found. This is what puts a jump of the flow on an outline. */
#ifndef SR_KERNELS_CHOOSE_H
#define SR_KERNELS_CHOOSE_H

#include "kernels/dense.h"
#include "kernels/shifts.h"

typedef sr_shifts_args sr_seed_shifts_args, sr_choose_shifts_args;

/* Of the block that lies (columns, rows) from that of a pixel. */
SR_INLINE SR_GLOBAL const sr_track *sr_track_of(SR_CONSTANT sr_shifts_args *a, int slot, int x,
                                                int y, int columns, int rows)
{
    const int64_t frame = (int64_t)a->indices[slot] * a->tracks.columns * a->tracks.rows;
    return sr_track_at(&a->tracks, x / SR_TRACK_STEP + columns, y / SR_TRACK_STEP + rows) + frame;
}

/* Whether the nodes lie on different surfaces, so that the flow between them is neither's. */
SR_INLINE bool sr_nodes_jump(const sr_patch *nodes, const sr_pose *pose)
{
    float most = 0;
    SR_UNROLL
    for (int n = 1; n < 4; n++) {
        const int across = n % 2 * SR_NODE_STEP, down = n / 2 * SR_NODE_STEP;
        const float x = (float)(nodes->corner[n].dx - nodes->corner[0].dx) / SR_FLOW_ONE -
                        pose->dx[1] * (float)across - pose->dx[2] * (float)down;
        const float y = (float)(nodes->corner[n].dy - nodes->corner[0].dy) / SR_FLOW_ONE -
                        pose->dy[1] * (float)across - pose->dy[2] * (float)down;
        most = sr_max(most, x * x + y * y);
    }
    return most > sr_square(SR_SEED_JUMP);
}

/* Run. Fills the basis, and starts each patch from it. */
SR_INLINE void sr_seed_shifts(SR_CONSTANT sr_shifts_args *a, int column, int y, int z)
{
    enum { GROUP = SR_LANES < SR_TRACK_STEP / SR_PATCH ? SR_LANES : SR_TRACK_STEP / SR_PATCH };
    const sr_patch_run run = sr_run_at(a, column, y);
    const sr_pose pose = a->poses[run.slot];
    const int top = a->top + SR_PATCH * run.row;
    SR_GLOBAL float *basis = sr_of_run(&a->basis, SR_BASIS_PLANES, run, 0);
    sr_lane_shifts shifts;
    for (int first = 0; first < SR_LANES; first += GROUP) { /* of patches in one block */
        const int left = a->left + SR_PATCH * (column + first);
        const sr_patch nodes = sr_patch_at(&a->flow, a->indices[run.slot], left, top);
        const bool restless =
            sr_has_dense_flow(&nodes, &a->mosaic, left, top) && column + first < a->columns;
        SR_GLOBAL const sr_track *track = sr_track_of(a, run.slot, left, top, 0, 0);
        const bool has_left = restless && (track->is_settled || sr_nodes_jump(&nodes, &pose));
        const sr_shift tracked = sr_shift_of(track, 0);
        const int smooth_patches =
            restless ? track->smooth_patches >> (top & (SR_TRACK_STEP - SR_PATCH)) : 0;
        SR_VECTORIZE
        for (int n = 0; n < GROUP; n++) {
            const int lane = first + n, x = left + SR_PATCH * n;
            const bool is_free =
                           restless & !(smooth_patches >> (x & (SR_TRACK_STEP - 1)) / SR_PATCH & 1),
                       jumps = has_left & is_free;
            const sr_node one = sr_flow_in_patch(&nodes, x + 1, top + 1),
                          other = sr_flow_in_patch(&nodes, x + 2, top + 2);
            const sr_shift before = sr_bend(one, &pose, x + 1, top + 1),
                           after = sr_bend(other, &pose, x + 2, top + 2);
            basis[lane + SR_SMOOTH_X * a->basis.plane] = shifts.x[lane] =
                jumps ? tracked.x : (before.x + after.x) / 2;
            basis[lane + SR_SMOOTH_Y * a->basis.plane] = shifts.y[lane] =
                jumps ? tracked.y : (before.y + after.y) / 2;
            basis[lane + SR_GAIN * a->basis.plane] = one.gain;
            basis[lane + SR_RESTLESS * a->basis.plane] =
                (is_free & !track->is_settled) ? 1.0f : 0.0f;
            basis[lane + SR_TAKEN * a->basis.plane] = restless ? 1.0f : 0.0f;
        }
    }
    sr_store_shifts(a, run, &shifts);
}

enum { SR_CANDIDATES = 4 };

/* With a `step`, the shifts that many patches away on each side. Without, both tracks of the own
 * block and the first of the two nearest others. */
SR_INLINE void sr_load_candidate(SR_CONSTANT sr_shifts_args *a, sr_patch_run run, int n,
                                 sr_lane_shifts *shifts)
{
    if (a->step) {
        const int step = n % 2 ? -a->step : a->step;
        sr_load_shifts(&a->from, SR_SHIFT_PLANES, run, n < 2 ? step : 0, n < 2 ? 0 : step, shifts);
        return;
    }
    const int y = a->top + SR_PATCH * run.row, middle = SR_TRACK_STEP / 2;
    for (int lane = 0; lane < SR_LANES; lane++) {
        const int x = a->left + SR_PATCH * (run.column + lane);
        SR_GLOBAL const sr_track *track =
            sr_track_of(a, run.slot, x, y, n == 1 ? (x & middle ? 1 : -1) : 0,
                        n == 2 ? (y & middle ? 1 : -1) : 0);
        const sr_shift shift = sr_shift_of(track, n == SR_CANDIDATES - 1);
        shifts->x[lane] = shift.x;
        shifts->y[lane] = shift.y;
    }
}

/* The mean misfit of each patch. */
SR_INLINE void sr_rate_shifts(SR_CONSTANT sr_shifts_args *a, sr_patch_run run,
                              const sr_lane_shifts *shifts, float misfits[SR_LANES])
{
    sr_probe probe;
    sr_take_probe(a, run, shifts, &probe);
    SR_EACH_LANE (lane)
        misfits[lane] = (1 - probe.inside[lane]) * SR_OUTSIDE_MISFIT;
    SR_KEEP_ROLLED
    for (int j = 0; j < SR_PATCH; j++) {
        sr_probe_row row;
        sr_read_row(a, run, &probe, j, &row);
        SR_EACH_LANE (lane) {
            float sum = 0;
            SR_UNROLL
            for (int i = 0; i < SR_PATCH; i++)
                sum += sr_capped_misfit(sr_probe_gap(a, run, &probe, &row, i, lane));
            misfits[lane] += probe.inside[lane] * sum / SR_PATCH_PIXELS;
        }
    }
}

/* Gives each patch that is not content its first candidate from `next` on that differs from the
 * best, so that the patches of a run need only as many ratings as the most doubtful. `wanted`
 * becomes 0 where there is none. */
SR_INLINE void sr_next_candidates(const sr_lane_shifts candidates[SR_CANDIDATES],
                                  const sr_lane_shifts *best, const float least[SR_LANES],
                                  int next[SR_LANES], sr_lane_shifts *other, float wanted[SR_LANES])
{
    int found[SR_LANES];
    *other = *best;
    SR_EACH_LANE (lane)
        found[lane] = SR_CANDIDATES;
    SR_UNROLL_ALL_ON_GPU
    for (int n = SR_CANDIDATES - 1; n >= 0; n--) {
        SR_EACH_LANE (lane) {
            const float x = candidates[n].x[lane], y = candidates[n].y[lane];
            const float apart = sr_square(x - best->x[lane]) + sr_square(y - best->y[lane]);
            const bool differs = (n >= next[lane]) & (apart > sr_square(SR_CHOICE_APART));
            found[lane] = differs ? n : found[lane];
            other->x[lane] = differs ? x : other->x[lane];
            other->y[lane] = differs ? y : other->y[lane];
        }
    }
    SR_EACH_LANE (lane) {
        const bool is_open = (found[lane] < SR_CANDIDATES) & (least[lane] > SR_CHOICE_CONTENT);
        wanted[lane] = is_open ? wanted[lane] : 0;
        next[lane] = found[lane] + 1;
    }
}

/* Run. Reads `step` patches beyond its range. */
SR_INLINE void sr_choose_shifts(SR_CONSTANT sr_shifts_args *a, int column, int y, int z)
{
    const sr_patch_run run = sr_run_at(a, column, y);
    SR_GLOBAL const float *restless = sr_of_run(&a->basis, SR_BASIS_PLANES, run, SR_RESTLESS);
    sr_lane_shifts best;
    sr_load_shifts(&a->from, SR_SHIFT_PLANES, run, 0, 0, &best);
    if (sr_any_lane(restless)) {
        sr_lane_shifts candidates[SR_CANDIDATES], other;
        float least[SR_LANES], misfits[SR_LANES], wanted[SR_LANES];
        int next[SR_LANES];
        SR_UNROLL_ALL_ON_GPU
        for (int n = 0; n < SR_CANDIDATES; n++)
            sr_load_candidate(a, run, n, &candidates[n]);
        SR_EACH_LANE (lane) {
            least[lane] = SR_MISFIT_CAP;
            wanted[lane] = restless[lane];
            next[lane] = 0;
        }
        sr_next_candidates(candidates, &best, least, next, &other, wanted);
        if (sr_any_lane(wanted))
            sr_rate_shifts(a, run, &best, least);
        SR_EACH_LANE (lane)
            wanted[lane] = least[lane] > SR_CHOICE_CONTENT ? wanted[lane] : 0;
        SR_KEEP_ROLLED
        while (sr_any_lane(wanted)) {
            sr_rate_shifts(a, run, &other, misfits);
            SR_EACH_LANE (lane) {
                const bool better =
                    (wanted[lane] != 0) & (misfits[lane] < least[lane] - SR_CHOICE_MARGIN);
                best.x[lane] = better ? other.x[lane] : best.x[lane];
                best.y[lane] = better ? other.y[lane] : best.y[lane];
                least[lane] = better ? misfits[lane] : least[lane];
            }
            sr_next_candidates(candidates, &best, least, next, &other, wanted);
        }
    }
    sr_store_shifts(a, run, &best);
}

#endif

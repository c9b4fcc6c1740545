/* A frame's motion while it is being estimated: an affine map, plus local departures on a grid of
 * nodes that is twice as fine on each finer level of the pyramid. */
#ifndef SR_KERNELS_MOTION_H
#define SR_KERNELS_MOTION_H

#include "kernels/flow.h"
#include "kernels/mosaic.h"

enum { SR_MAX_LEVELS = 12 };

/* How well a frame matches on one level; sums over blocks. */
typedef struct {
    float blocks;       /* that lie within both pictures */
    float agreeing;     /* whose texture is plainly the same in both */
    float blank;        /* that leave nothing, not even noise, because both are clipped */
    float log_residual; /* of what alignment leaves unexplained */
    float strain;       /* chi-squared of the blocks' shifts about that of their node */
    float misfit;       /* the largest residual that aliasing does not explain */
    float stripes;      /* blocks that differ in stripes too fine to be followed */
} sr_tally;

SR_INLINE float sr_mean_log_residual(sr_tally tally)
{
    return tally.log_residual / sr_max(tally.blocks, 1);
}

/* Of a blank block. */
#define SR_LEAST_RESIDUAL 1e-10f

/* The geometric mean over the blocks that are not blank. */
SR_INLINE float sr_usual_residual(sr_tally tally)
{
    return sr_exp2((tally.log_residual - tally.blank * sr_log2(SR_LEAST_RESIDUAL)) /
                   sr_max(tally.blocks - tally.blank, 1));
}

typedef struct {
    /* Shift in sensor pixels: [0] + [1] * u + [2] * v, where (u, v) is the position from the
     * frame's centre over its half diagonal. */
    float dx[3], dy[3];
    float gain; /* brings the frame to the reference's brightness */
    sr_tally tallies[SR_MAX_LEVELS];
} sr_motion;

typedef struct {
    float dx, dy; /* sensor pixels */
    float gain;   /* added to 1 */
} sr_departure;

/* One level's grid. Node n lies at step * (n - 1) from the frame's edge. */
typedef struct {
    SR_GLOBAL sr_motion *motions;       /* [frame] */
    SR_GLOBAL sr_departure *departures; /* [frame][row][column] */
    int32_t columns, rows;
    int32_t level;
    float step, center_x, center_y, inverse_radius; /* sensor pixels */
    int32_t unused;
} sr_grid;

SR_INLINE int sr_node_index(SR_CONSTANT sr_grid *grid, int column, int row, int z)
{
    return (z * grid->rows + row) * grid->columns + column;
}

SR_INLINE float sr_node_u(SR_CONSTANT sr_grid *grid, int column)
{
    return (grid->step * (float)(column - 1) - grid->center_x) * grid->inverse_radius;
}

SR_INLINE float sr_node_v(SR_CONSTANT sr_grid *grid, int row)
{
    return (grid->step * (float)(row - 1) - grid->center_y) * grid->inverse_radius;
}

SR_INLINE float sr_affine(SR_GLOBAL const float terms[3], float u, float v)
{
    return terms[0] + terms[1] * u + terms[2] * v;
}

SR_INLINE void sr_add_departure(sr_departure *sum, sr_departure term, float weight)
{
    sum->dx += weight * term.dx;
    sum->dy += weight * term.dy;
    sum->gain += weight * term.gain;
}

typedef struct {
    sr_grid coarse, fine; /* without `coarse.departures`, the fine ones start at zero */
} sr_subdivide_args;
SR_ASSERT_SIZE(sr_subdivide_args, 96);

/* Point; a point is a node of the fine grid. */
SR_INLINE void sr_subdivide(SR_CONSTANT sr_subdivide_args *a, int column, int row, int z)
{
    sr_departure sum = {0, 0, 0};
    if (a->coarse.departures) {
        float across[4], down[4];
        sr_cubic_weights(column % 2 ? 0.0f : 0.5f, across);
        sr_cubic_weights(row % 2 ? 0.0f : 0.5f, down);
        SR_UNROLL
        for (int n = 0; n < 16; n++) {
            const int i = sr_iclamp((column + 1) / 2 - 1 + n % 4, 0, a->coarse.columns - 1);
            const int j = sr_iclamp((row + 1) / 2 - 1 + n / 4, 0, a->coarse.rows - 1);
            sr_add_departure(&sum, a->coarse.departures[sr_node_index(&a->coarse, i, j, z)],
                             across[n % 4] * down[n / 4]);
        }
    }
    a->fine.departures[sr_node_index(&a->fine, column, row, z)] = sum;
}

#endif

/* From the nodes' equations to a smooth motion: first the affine map, then splines of finer and
 * finer spacing, each taking only what is significant in the equations that are left. So the flow
 * is as smooth as the picture allows and as local as it demands, and a tripod shows no motion. */
#ifndef SR_KERNELS_FIT_H
#define SR_KERNELS_FIT_H

#include "kernels/match.h"

/* Sums along a row of nodes, of their equations times 1, u and u squared. */
typedef struct {
    sr_equation powers[3];
    sr_tally tally;
} sr_row_sums;

typedef struct {
    sr_grid grid;
    SR_GLOBAL sr_equation *equations;
    SR_GLOBAL sr_tally *tallies;
    SR_GLOBAL sr_row_sums *rows; /* [frame][row] */
    SR_GLOBAL float *steps; /* [frame][8]: the change of dx, dy and gain; the shift's variance */
    float stripe_strain;    /* what a block of stripes counts as where the affine map is in doubt */
    int32_t unused;
} sr_sum_rows_args;
typedef sr_sum_rows_args sr_fit_affine_args, sr_apply_affine_args;
SR_ASSERT_SIZE(sr_sum_rows_args, 88);

SR_INLINE void sr_add_tally(sr_tally *sum, sr_tally term)
{
    sum->blocks += term.blocks;
    sum->agreeing += term.agreeing;
    sum->blank += term.blank;
    sum->log_residual += term.log_residual;
}

/* Point; x counts rows and y frames. */
SR_INLINE void sr_sum_rows(SR_CONSTANT sr_sum_rows_args *a, int row, int frame, int z)
{
    const sr_equation zero = {0, 0, 0, 0, 0, 0, 0};
    sr_row_sums sums = {{zero, zero, zero}, {0, 0, 0, 0, 0, 0, 0}};
    SR_UNROLL_ON_GPU
    for (int column = 0; column < a->grid.columns; column++) {
        const int node = sr_node_index(&a->grid, column, row, frame);
        const float u = sr_node_u(&a->grid, column);
        sr_add_equation(&sums.powers[0], a->equations[node], 1);
        sr_add_equation(&sums.powers[1], a->equations[node], u);
        sr_add_equation(&sums.powers[2], a->equations[node], u * u);
        sr_add_tally(&sums.tally, a->tallies[node]);
    }
    a->rows[frame * a->grid.rows + row] = sums;
}

/* Gauss-Jordan on a positive definite system; the solution ends in the last column. */
SR_INLINE void sr_solve_six(float system[6][7])
{
    SR_UNROLL
    for (int pivot = 0; pivot < 6; pivot++) {
        const float inverse = 1 / system[pivot][pivot];
        SR_UNROLL
        for (int column = 0; column < 7; column++)
            system[pivot][column] *= inverse;
        SR_UNROLL
        for (int row = 0; row < 6; row++) {
            const float factor = row == pivot ? 0 : system[row][pivot];
            SR_UNROLL
            for (int column = 0; column < 7; column++)
                system[row][column] -= factor * system[pivot][column];
        }
    }
}

/* Point; x counts frames. */
SR_INLINE void sr_fit_affine(SR_CONSTANT sr_fit_affine_args *a, int frame, int y, int z)
{
    const sr_equation zero = {0, 0, 0, 0, 0, 0, 0};
    sr_equation moments[3][3] = {{zero, zero, zero}, {zero, zero, zero}, {zero, zero, zero}};
    sr_tally tally = {0, 0, 0, 0, 0, 0, 0};
    SR_UNROLL_ON_GPU
    for (int row = 0; row < a->grid.rows; row++) {
        SR_GLOBAL const sr_row_sums *sums = &a->rows[frame * a->grid.rows + row];
        const float v = sr_node_v(&a->grid, row);
        SR_UNROLL
        for (int n = 0; n < 9; n++) /* the products of 1, u and v */
            sr_add_equation(&moments[n / 3][n % 3], sums->powers[(n / 3 == 1) + (n % 3 == 1)],
                            (n / 3 == 2 ? v : 1) * (n % 3 == 2 ? v : 1));
        sr_add_tally(&tally, sums->tally);
    }

    const float pixel = a->grid.step / (2 * SR_BLOCK);
    const float damping = 4 / (pixel * pixel) + 1e-4f * (moments[0][0].xx + moments[0][0].yy);
    float system[6][7];
    SR_UNROLL
    for (int n = 0; n < 9; n++) {
        const int i = n / 3, j = n % 3;
        system[i][j] = moments[i][j].xx + (i == j ? damping : 0);
        system[3 + i][3 + j] = moments[i][j].yy + (i == j ? damping : 0);
        system[i][3 + j] = system[3 + i][j] = moments[i][j].xy;
        system[i][6] = moments[i][0].x;
        system[3 + i][6] = moments[i][0].y;
    }
    /* Where all texture lies in one corner, the rest of the picture is taken to move rigidly. */
    SR_GLOBAL sr_motion *motion = &a->grid.motions[frame];
    const float rigidity = SR_RIGIDITY * (moments[0][0].xx + moments[0][0].yy);
    const float shear = motion->dx[2] + motion->dy[1];
    system[1][1] += rigidity;
    system[5][5] += rigidity;
    system[2][2] += rigidity;
    system[4][4] += rigidity;
    system[2][4] += rigidity;
    system[4][2] += rigidity;
    system[1][6] -= rigidity * motion->dx[1];
    system[5][6] -= rigidity * motion->dy[2];
    system[2][6] -= rigidity * shear;
    system[4][6] -= rigidity * shear;
    sr_solve_six(system);

    SR_GLOBAL float *steps = a->steps + 8 * frame;
    SR_UNROLL
    for (int i = 0; i < 3; i++) {
        motion->dx[i] += steps[i] = sr_clamp(system[i][6], -2 * pixel, 2 * pixel);
        motion->dy[i] += steps[3 + i] = sr_clamp(system[3 + i][6], -2 * pixel, 2 * pixel);
    }
    steps[6] = sr_clamp(moments[0][0].gain / (moments[0][0].gain_weight + 100), -0.3f, 0.3f);
    motion->gain *= 1 + steps[6];
    const sr_equation all = moments[0][0];
    steps[7] = (all.xx + all.yy + 1) / (sr_max(all.xx * all.yy - all.xy * all.xy, 0) + 1);
    motion->tallies[a->grid.level] = tally;
}

SR_INLINE void sr_take_step(SR_GLOBAL sr_equation *equation, sr_departure step)
{
    equation->x -= equation->xx * step.dx + equation->xy * step.dy;
    equation->y -= equation->xy * step.dx + equation->yy * step.dy;
    equation->gain -= equation->gain_weight * step.gain;
}

/* Point; a point is a node. */
SR_INLINE void sr_apply_affine(SR_CONSTANT sr_apply_affine_args *a, int column, int row, int z)
{
    SR_GLOBAL const float *steps = a->steps + 8 * z;
    const float u = sr_node_u(&a->grid, column), v = sr_node_v(&a->grid, row);
    const sr_departure step = {sr_affine(steps, u, v), sr_affine(steps + 3, u, v), steps[6]};
    const int node = sr_node_index(&a->grid, column, row, z);
    sr_take_step(&a->equations[node], step);
    /* Rejection takes the misfit of fine stripes for aliasing, so unless the rest of the picture
     * has settled the map, they are left to the dense flow. */
    const float doubt = sr_sqrt(sr_square(step.dx) + sr_square(step.dy) + steps[7]);
    a->tallies[node].strain += a->stripe_strain * a->tallies[node].stripes *
                               sr_ramp(doubt, SR_FEIGNED_SHIFT, 2 * SR_FEIGNED_SHIFT);
}

/* A quadratic B-spline over the nodes, with a knot every `spacing` of them. */
typedef struct {
    sr_grid grid;
    SR_GLOBAL sr_equation *equations;
    SR_GLOBAL sr_equation *across; /* [frame][row][knot column] */
    SR_GLOBAL sr_departure *knots; /* [frame][knot row][knot column] */
    int32_t knot_columns, knot_rows, spacing;
    float threshold;      /* the chi-squared at which half of a shift is believed */
    float gain_threshold; /* the same for gain */
    int32_t unused;
} sr_spline_across_args;
typedef sr_spline_across_args sr_spline_down_args, sr_apply_spline_args;
SR_ASSERT_SIZE(sr_spline_across_args, 96);

SR_INLINE float sr_spline_weight(int node, int knot, int spacing)
{
    const float distance = sr_abs(((float)node + 0.5f) / (float)spacing - (float)knot + 0.5f);
    return distance < 0.5f ? 0.75f - distance * distance : sr_square(1.5f - distance) / 2;
}

SR_INLINE sr_equation sr_sum_under_knot(SR_GLOBAL const sr_equation *line, int64_t stride,
                                        int count, int knot, int spacing)
{
    sr_equation sum = {0, 0, 0, 0, 0, 0, 0};
    const int end = sr_imin((knot + 1) * spacing, count);
    for (int node = sr_imax((knot - 2) * spacing, 0); node < end; node++)
        sr_add_equation(&sum, line[node * stride], sr_spline_weight(node, knot, spacing));
    return sum;
}

/* Point; x counts knots and y rows of nodes. */
SR_INLINE void sr_spline_across(SR_CONSTANT sr_spline_across_args *a, int knot, int row, int z)
{
    a->across[(z * a->grid.rows + row) * a->knot_columns + knot] = sr_sum_under_knot(
        a->equations + sr_node_index(&a->grid, 0, row, z), 1, a->grid.columns, knot, a->spacing);
}

SR_INLINE float sr_belief(float chi_squared, float threshold)
{
    const float ratio = sr_square(sr_min(chi_squared / threshold, 1e6f));
    return ratio / (1 + ratio);
}

/* Point; a point is a knot. */
SR_INLINE void sr_spline_down(SR_CONSTANT sr_spline_down_args *a, int column, int row, int z)
{
    const sr_equation e = sr_sum_under_knot(a->across + z * a->grid.rows * a->knot_columns + column,
                                            a->knot_columns, a->grid.rows, row, a->spacing);
    const float pixel = a->grid.step / (2 * SR_BLOCK);
    const float damping = 4 / (pixel * pixel) + 0.01f * (e.xx + e.yy);
    const float xx = e.xx + damping, yy = e.yy + damping, inverse = 1 / (xx * yy - e.xy * e.xy);
    const float dx = (yy * e.x - e.xy * e.y) * inverse, dy = (xx * e.y - e.xy * e.x) * inverse;
    /* Stripes alone may be moire, so they move the flow less readily than corners do. */
    const float belief = sr_ramp(sr_roundness(e.xx, e.xy, e.yy), 0.05f, 0.3f) *
                         sr_belief(dx * e.x + dy * e.y, a->threshold);
    const float gain = e.gain / (e.gain_weight + 1000);
    const sr_departure step = {
        sr_clamp(belief * dx, -pixel, pixel), sr_clamp(belief * dy, -pixel, pixel),
        sr_belief(gain * e.gain, a->gain_threshold) * sr_clamp(gain, -0.05f, 0.05f)};
    a->knots[(z * a->knot_rows + row) * a->knot_columns + column] = step;
}

/* Point; a point is a node. */
SR_INLINE void sr_apply_spline(SR_CONSTANT sr_apply_spline_args *a, int column, int row, int z)
{
    const int left = column / a->spacing, top = row / a->spacing;
    sr_departure step = {0, 0, 0};
    SR_UNROLL
    for (int n = 0; n < 9; n++)
        sr_add_departure(
            &step, a->knots[(z * a->knot_rows + top + n / 3) * a->knot_columns + left + n % 3],
            sr_spline_weight(column, left + n % 3, a->spacing) *
                sr_spline_weight(row, top + n / 3, a->spacing));
    const int node = sr_node_index(&a->grid, column, row, z);
    sr_take_step(&a->equations[node], step);
    sr_add_departure(&step, a->grid.departures[node], 1);
    a->grid.departures[node] = step;
}

#endif

/* Lucas-Kanade: what the 8 x 8 blocks around each node say about the error of the motion. */
#ifndef SR_KERNELS_MATCH_H
#define SR_KERNELS_MATCH_H

#include "kernels/grey.h"
#include "kernels/motion.h"

/* Normal equations for a correction, weighted by the inverse of their variance:
 * [xx xy; xy yy] * shift = [x y], with the shift in sensor pixels, and gain_weight * g = gain. */
typedef struct {
    float xx, xy, yy, x, y;
    float gain_weight, gain;
} sr_equation;

/* 0 for stripes, and 1 for slopes that run every way. */
SR_INLINE float sr_roundness(float xx, float xy, float yy)
{
    return 4 * (xx * yy - xy * xy) / (sr_square(xx + yy) + 1e-20f);
}

SR_INLINE void sr_add_equation(sr_equation *sum, sr_equation term, float weight)
{
    sum->xx += weight * term.xx;
    sum->xy += weight * term.xy;
    sum->yy += weight * term.yy;
    sum->x += weight * term.x;
    sum->y += weight * term.y;
    sum->gain_weight += weight * term.gain_weight;
    sum->gain += weight * term.gain;
}

/* The chi-squared of the shift that the equations of so many blocks ask for. Aliasing alone feigns
 * small shifts, however clear the texture. */
SR_INLINE float sr_strain(sr_equation e, float blocks)
{
    const float damping = 0.03f * (e.xx + e.yy) + 0.1f, xx = e.xx + damping, yy = e.yy + damping;
    const float feigned = 1 + sr_square(SR_FEIGNED_SHIFT) * (e.xx + e.yy) / sr_max(blocks, 1);
    return (yy * e.x * e.x - 2 * e.xy * e.x * e.y + xx * e.y * e.y) /
           ((xx * yy - e.xy * e.xy) * feigned);
}

/* Which blocks count, where the sky or the ground is fitted alone. */
typedef struct {
    SR_GLOBAL const float *leans; /* as in sky.h; NULL where all count */
    int32_t columns, rows;
    int32_t side, unused; /* 1 for the sky, -1 for the ground */
} sr_layer_mask;

/* Any ground outweighs the stars that share a block with it. So a star next to ground counts only
 * once it has been seen to move. */
SR_INLINE bool sr_is_masked(SR_CONSTANT sr_layer_mask *mask, int column, int row, int level)
{
    if (!mask->leans)
        return false;
    float least = 0, most = 0, least_near = 0;
    for (int j = sr_imax((row << level) - 1, 0); j <= sr_imin((row + 1) << level, mask->rows - 1);
         j++)
        for (int i = sr_imax((column << level) - 1, 0);
             i <= sr_imin((column + 1) << level, mask->columns - 1); i++) {
            const float lean = mask->leans[j * mask->columns + i],
                        within = i >> level == column && j >> level == row ? lean : 0;
            least_near = sr_min(least_near, lean);
            least = sr_min(least, within);
            most = sr_max(most, within);
        }
    const float sure = (least_near < -SR_CLEAR_VOTE ? 3.0f : 1.0f) * SR_CLEAR_VOTE;
    return mask->side != (least < -SR_CLEAR_VOTE ? -1 : most > sure);
}

typedef struct {
    sr_grid grid;
    sr_grey_level reference, frames;
    SR_GLOBAL sr_equation *equations; /* like the departures */
    SR_GLOBAL sr_tally *tallies;
    sr_layer_mask mask;
} sr_match_args;
SR_ASSERT_SIZE(sr_match_args, 136);

enum { SR_BLOCK = 8, SR_BLOCK_LANES = SR_LANES < SR_BLOCK ? SR_LANES : SR_BLOCK };

/* Shift in pixels of the level, its derivatives, and gain, at the middle of a block. */
typedef struct {
    float dx, dy, dx_x, dx_y, dy_x, dy_y, gain;
} sr_block_motion;

SR_INLINE sr_block_motion sr_motion_of_block(SR_CONSTANT sr_grid *grid, int left, int top, int z)
{
    const float per_node = 2 * SR_BLOCK, pixel = grid->step / per_node;
    const float at_x = ((float)left + SR_BLOCK / 2.0f) / per_node + 1;
    const float at_y = ((float)top + SR_BLOCK / 2.0f) / per_node + 1;
    const float right = at_x - (float)(int)at_x, down = at_y - (float)(int)at_y;
    SR_GLOBAL const sr_departure *node =
        grid->departures + sr_node_index(grid, (int)at_x, (int)at_y, z);
    sr_departure departure = {0, 0, 0};
    sr_add_departure(&departure, node[0], (1 - right) * (1 - down));
    sr_add_departure(&departure, node[1], right * (1 - down));
    sr_add_departure(&departure, node[grid->columns], (1 - right) * down);
    sr_add_departure(&departure, node[grid->columns + 1], right * down);

    SR_GLOBAL const sr_motion *motion = &grid->motions[z];
    const float u = ((at_x - 1) * grid->step - grid->center_x) * grid->inverse_radius;
    const float v = ((at_y - 1) * grid->step - grid->center_y) * grid->inverse_radius;
    const sr_block_motion block = {(sr_affine(motion->dx, u, v) + departure.dx) / pixel,
                                   (sr_affine(motion->dy, u, v) + departure.dy) / pixel,
                                   motion->dx[1] * grid->inverse_radius,
                                   motion->dx[2] * grid->inverse_radius,
                                   motion->dy[1] * grid->inverse_radius,
                                   motion->dy[2] * grid->inverse_radius,
                                   motion->gain * (1 + departure.gain)};
    return block;
}

/* A block of the frame at a fractional position. False if that is not within the picture. */
SR_INLINE bool sr_moved_block(SR_CONSTANT sr_grey_level *frames, int z, float x, float y,
                              float block[SR_BLOCK][SR_BLOCK])
{
    if (!(x >= 1 && y >= 1 && x < (float)(frames->width - SR_BLOCK - 1) &&
          y < (float)(frames->height - SR_BLOCK - 1)))
        return false;
    float across[4], down[4], rows[SR_BLOCK + 3][SR_BLOCK];
    sr_cubic_weights(x - (float)(int)x, across);
    sr_cubic_weights(y - (float)(int)y, down);
    SR_UNROLL
    for (int j = 0; j < SR_BLOCK + 3; j++) {
        SR_GLOBAL const float *at = sr_grey_row(frames, (int)y - 1 + j, z) + (int)x - 1;
        SR_VECTORIZE
        for (int i = 0; i < SR_BLOCK; i++) {
            rows[j][i] = across[0] * sr_abs(at[i]) + across[1] * sr_abs(at[i + 1]) +
                         across[2] * sr_abs(at[i + 2]) + across[3] * sr_abs(at[i + 3]);
        }
    }
    SR_UNROLL
    for (int j = 0; j < SR_BLOCK; j++) {
        SR_VECTORIZE
        for (int i = 0; i < SR_BLOCK; i++)
            block[j][i] = down[0] * rows[j][i] + down[1] * rows[j + 1][i] +
                          down[2] * rows[j + 2][i] + down[3] * rows[j + 3][i];
    }
    return true;
}

/* Means over a block: X and Y are the reference's gradient, L its Laplacian, T its value, F the
 * frame's, and E the frame's excess. The last two are linear, and of unclipped pixels only. */
enum {
    SR_X,
    SR_Y,
    SR_E,
    SR_T,
    SR_XX,
    SR_XY,
    SR_YY,
    SR_XE,
    SR_YE,
    SR_EE,
    SR_TT,
    SR_FF,
    SR_LL,
    SR_BRIGHT_T,
    SR_BRIGHT_F,
    SR_MOMENTS
};

SR_INLINE void sr_block_moments(SR_GLOBAL const float *reference, int stride,
                                float moved[SR_BLOCK][SR_BLOCK], const sr_block_motion *motion,
                                float means[SR_MOMENTS], float *least)
{
    float sums[SR_MOMENTS][SR_BLOCK_LANES] = {{0}}, lows[SR_BLOCK_LANES] = {0};
    const float root_gain = sr_sqrt(motion->gain), base = sr_abs(reference[0]);
    SR_UNROLL
    for (int j = 0; j < SR_BLOCK; j++) {
        SR_GLOBAL const float *at = reference + (int64_t)j * stride;
        SR_VECTORIZE
        for (int i = 0; i < SR_BLOCK; i++) {
            const int lane = i % SR_BLOCK_LANES;
            const float u = (float)i - 3.5f, v = (float)j - 3.5f, t = sr_abs(at[i]) - base;
            const float x = (sr_abs(at[i + 1]) - sr_abs(at[i - 1])) / 2;
            const float y = (sr_abs(at[i + stride]) - sr_abs(at[i - stride])) / 2;
            const float l = sr_abs(at[i + 1]) + sr_abs(at[i - 1]) + sr_abs(at[i + stride]) +
                            sr_abs(at[i - stride]) - 4 * sr_abs(at[i]);
            /* The block was moved as one, so roll is allowed for through the gradient. */
            const float e = moved[j][i] * root_gain - sr_abs(at[i]) +
                            x * (motion->dx_x * u + motion->dx_y * v) +
                            y * (motion->dy_x * u + motion->dy_y * v);
            const float terms[SR_MOMENTS] = {
                x,
                y,
                e,
                t,
                x * x,
                x * y,
                y * y,
                x * e,
                y * e,
                e * e,
                t * t,
                sr_square(t + e),
                l * l,
                at[i] > 0 ? at[i] * at[i] - SR_GREY_OFFSET : 0,
                at[i] > 0 ? motion->gain * (moved[j][i] * moved[j][i] - SR_GREY_OFFSET) : 0};
            SR_UNROLL
            for (int k = 0; k < SR_MOMENTS; k++)
                sums[k][lane] += terms[k];
            lows[lane] = sr_min(lows[lane], at[i]);
        }
    }
    SR_UNROLL
    for (int k = 0; k < SR_MOMENTS; k++) {
        means[k] = 0;
        SR_UNROLL
        for (int lane = 0; lane < SR_BLOCK_LANES; lane++)
            means[k] += sums[k][lane];
        means[k] /= SR_BLOCK * SR_BLOCK;
    }
    SR_UNROLL
    for (int lane = 0; lane < SR_BLOCK_LANES; lane++)
        *least = sr_min(*least, lows[lane]);
}

/* A block counts by how little it leaves unexplained, so noise, aliasing and things that moved are
 * all allowed for without being known. Its mean is left to the gain. */
SR_INLINE void sr_match_block(SR_CONSTANT sr_match_args *a, int left, int top, int z, float noise,
                              sr_equation *sum, sr_tally *tally)
{
    const float independent_pixels = SR_BLOCK_FREEDOM;
    const sr_block_motion motion = sr_motion_of_block(&a->grid, left, top, z);
    float moved[SR_BLOCK][SR_BLOCK], m[SR_MOMENTS], least = 0;
    if (!sr_moved_block(&a->frames, z, (float)left + motion.dx, (float)top + motion.dy, moved))
        return;
    SR_GLOBAL const float *reference = sr_grey_row(&a->reference, top, 0) + left;
    sr_block_moments(reference, a->reference.width, moved, &motion, m, &least);

    const float xx = m[SR_XX] - m[SR_X] * m[SR_X], yy = m[SR_YY] - m[SR_Y] * m[SR_Y];
    const float xy = m[SR_XY] - m[SR_X] * m[SR_Y];
    const float residual = sr_max(m[SR_EE] - m[SR_E] * m[SR_E], 0) + SR_LEAST_RESIDUAL;
    const float texture = m[SR_TT] - sr_square(m[SR_T]) + m[SR_FF] - sr_square(m[SR_T] + m[SR_E]);
    /* Detail near the level's limit may be an alias, which moves the wrong way. */
    const float fineness = m[SR_LL] / (xx + yy + 1e-12f);
    const float credible = sr_ramp(fineness, SR_ALIAS_SURE, SR_ALIAS_FROM);
    const float slack = a->grid.level ? SR_COARSE_SLACK : sr_square(SR_FEIGNED_SHIFT / 2);
    const float weight = credible * independent_pixels / (residual + slack * (xx + yy) + 1e-8f);
    const float pixel = a->grid.step / (2 * SR_BLOCK), per_area = weight / (pixel * pixel);
    sum->xx += per_area * xx;
    sum->xy += per_area * xy;
    sum->yy += per_area * yy;
    sum->x -= per_area * pixel * (m[SR_XE] - m[SR_X] * m[SR_E]);
    sum->y -= per_area * pixel * (m[SR_YE] - m[SR_Y] * m[SR_E]);

    /* Brightness is compared unrooted, where noise does not bias it. Beside clipping it is blurred
     * with the ceiling, so such a block counts only where there are no others. */
    const float root = sr_abs(reference[0]) + m[SR_T];
    const float bright = m[SR_BRIGHT_T], excess = m[SR_BRIGHT_F] - bright;
    const float variance = 4 * root * root * (residual + 1e-7f) + excess * excess;
    /* On black the reference's own noise would pass for light that the frame lacks. */
    const float lit = sr_ramp(bright * sr_abs(bright) / (4 * root * root * residual), 1, 4);
    const float gain_weight = lit * (least < 0 ? 0.01f : 0.5f) * independent_pixels / variance;
    sum->gain_weight += gain_weight * bright * bright;
    sum->gain -= gain_weight * bright * excess;

    /* Noise is nearly as fine as stripes that steer nothing, but runs every way. */
    const float striped =
        sr_ramp(fineness * (2 - sr_roundness(xx, xy, yy)), 1.5f * SR_ALIAS_SURE, 2 * SR_ALIAS_SURE);
    const float interpolation_error = 0.02f * m[SR_LL];
    tally->stripes += striped * sr_max(residual - noise, 0) / (residual + interpolation_error);

    tally->blocks += 1;
    tally->agreeing += residual < SR_AGREEMENT * texture ? 1.0f : 0.0f;
    tally->blank += least < 0 && residual < 2 * SR_LEAST_RESIDUAL ? 1.0f : 0.0f;
    tally->log_residual += sr_log2(residual);
    tally->misfit = sr_max(tally->misfit, residual - SR_GREY_ALIAS * (xx + yy));
}

/* Point; a point is a node. */
SR_INLINE void sr_match(SR_CONSTANT sr_match_args *a, int column, int row, int z)
{
    const int last_left = a->reference.width - SR_BLOCK - 3;
    const int last_top = a->reference.height - SR_BLOCK - 3;
    sr_equation sum = {0, 0, 0, 0, 0, 0, 0};
    sr_tally tally = {0, 0, 0, 0, 0, 0, 0};
    /* Of level 0. Level 1 shows no fine stripes, and has a quarter of that. */
    const float noise = 4 * sr_usual_residual(a->grid.motions[z].tallies[1]);
    SR_KEEP_ROLLED
    for (int n = 0; n < 4; n++) {
        const int left = SR_BLOCK * (2 * column - 3 + n % 2),
                  top = SR_BLOCK * (2 * row - 3 + n / 2);
        /* Blocks on the picture's edge are nudged inward. */
        if (left < 0 || top < 0 || left >= last_left + SR_BLOCK || top >= last_top + SR_BLOCK ||
            sr_imin(last_left, last_top) < 2 ||
            sr_is_masked(&a->mask, left / SR_BLOCK, top / SR_BLOCK, a->grid.level))
            continue;
        sr_equation block = {0, 0, 0, 0, 0, 0, 0};
        sr_match_block(a, sr_iclamp(left, 2, last_left), sr_iclamp(top, 2, last_top), z, noise,
                       &block, &tally);
        sr_add_equation(&sum, block, 1);
        tally.strain += sr_strain(block, 1);
    }
    tally.strain -= sr_strain(sum, tally.blocks);
    a->equations[sr_node_index(&a->grid, column, row, z)] = sum;
    a->tallies[sr_node_index(&a->grid, column, row, z)] = tally;
}

#endif

/* Applies a network's answer so that light is conserved. The mean of a pixel's four changes moves
 * the root of its light, and the rest only shares that light out. A smooth gain then gives each
 * colour the light that it had within some ten pixels. Where a colour did little but
 * lose, as in a small lamp that was taken for false colour, its pixels get their light back. */
#ifndef SR_KERNELS_CORRECT_H
#define SR_KERNELS_CORRECT_H

#include "kernels/features.h"

/* Light is tallied in squares of SR_TALLY_SIDE pixels, and that many more are read to each side. */
enum { SR_TALLY_SIDE = 4, SR_TALLY_REACH = 3 };

/* Of a square: its light before and after, in which edges count less; what it lost, and all that
 * changed in it. */
enum { SR_LIGHT_BEFORE, SR_LIGHT_AFTER, SR_LIGHT_LOST, SR_LIGHT_CHANGED, SR_TALLIES };

typedef struct {
    sr_planes answer; /* pairs of halves, as [colour][row] of a pixel's roots */
    sr_planes scales;
    sr_planes roots;   /* changed in place */
    sr_planes tallies; /* [colour][tally] */
    float least_root;
    int32_t is_grey;     /* all colours take the answer for green */
    float largest_scale; /* that an answer gets */
    int32_t unused;
} sr_correct_args;
SR_ASSERT_SIZE(sr_correct_args, 80);

/* Fills `changed` with a pixel's roots, to be scaled so that their light has the root returned. */
SR_INLINE float sr_answer_for(SR_CONSTANT sr_correct_args *a, int x, int y, int color,
                              float changed[4])
{
    const int answer = 2 * (a->is_grey ? 1 : color), stride = a->roots.stride;
    SR_GLOBAL const float *roots = sr_at(&a->roots, 2 * x, 2 * y, color);
    const float scale = sr_min(*sr_at(&a->scales, x, y, 0), a->largest_scale);
    float root = sr_sqrt(sr_mean_value(roots, stride));
    SR_UNROLL
    for (int n = 0; n < 4; n++) {
        const float change = scale * sr_half_of(*sr_at(&a->answer, x, y, answer + n / 2), n % 2);
        changed[n] = sr_max(roots[n / 2 * stride + n % 2] + change, a->least_root);
        root += change / 4;
    }
    return sr_max(root, a->least_root);
}

typedef sr_correct_args sr_tally_light_args;

/* Tile; a point is a pixel, and z counts colours. The range is one of whole squares. Edges count
 * less, or what is mended on one would tint the flat ground beside it. */
SR_INLINE void sr_tally_light(SR_CONSTANT sr_tally_light_args *a, sr_tile tile)
{
    enum { SIDE = SR_TALLY_SIDE };
    SR_SHARED float lights[SR_TALLIES][SR_TILE_H][SR_TILE_W];
    SR_EACH (i, j, tile, 0, 0) {
        const int x = tile.x + i, y = tile.y + j;
        float changed[4];
        const float weight = 1 / *sr_at(&a->scales, x, y, 0);
        const float before = sr_mean_value(sr_at(&a->roots, 2 * x, 2 * y, tile.z), a->roots.stride);
        const float after = sr_square(sr_answer_for(a, x, y, tile.z, changed));
        lights[SR_LIGHT_BEFORE][j][i] = weight * before;
        lights[SR_LIGHT_AFTER][j][i] = weight * after;
        lights[SR_LIGHT_LOST][j][i] = before - after;
        lights[SR_LIGHT_CHANGED][j][i] = sr_abs(before - after);
    }
    SR_BARRIER();
    SR_EACH_ROW (row, SR_TALLIES * tile.height / SIDE)
        SR_EACH_COLUMN (i, tile.width / SIDE) {
            float sum = 0;
            SR_UNROLL
            for (int n = 0; n < SIDE * SIDE; n++)
                sum += lights[row % SR_TALLIES][row / SR_TALLIES * SIDE + n / SIDE]
                             [i * SIDE + n % SIDE];
            *sr_at(&a->tallies, tile.x / SIDE + i, tile.y / SIDE + row / SR_TALLIES,
                   SR_TALLIES * tile.z + row % SR_TALLIES) = sum;
        }
}

/* Around a square: the tally `first` over the next one. */
SR_INLINE float sr_tally_ratio(SR_CONSTANT sr_correct_args *a, int x, int y, int first)
{
    enum { R = SR_TALLY_REACH - 1 };
    float above = 0, below = 1e-20f;
    SR_UNROLL
    for (int j = -R; j <= R; j++) {
        SR_UNROLL
        for (int i = -R; i <= R; i++) {
            const float weight = (R + 1 - sr_abs((float)i)) * (R + 1 - sr_abs((float)j));
            above += weight * *sr_at(&a->tallies, x + i, y + j, first);
            below += weight * *sr_at(&a->tallies, x + i, y + j, first + 1);
        }
    }
    return above / below;
}

/* As sr_tally_light, which must have covered SR_TALLY_REACH squares more. */
SR_INLINE void sr_correct(SR_CONSTANT sr_correct_args *a, sr_tile tile)
{
    enum { SIDE = SR_TALLY_SIDE, ROWS = SR_TILE_H / SIDE + 2, GAIN = 0, RETURN = 1 };
    SR_SHARED float squares[2][ROWS][SR_TILE_W / SIDE + 2], rows[2][ROWS][SR_TILE_W];
    SR_EACH_ROW (j, tile.height / SIDE + 2)
        SR_EACH_COLUMN (i, tile.width / SIDE + 2) {
            const int x = tile.x / SIDE + i - 1, y = tile.y / SIDE + j - 1,
                      first = SR_TALLIES * tile.z;
            const float loss = sr_tally_ratio(a, x, y, first + SR_LIGHT_LOST);
            squares[GAIN][j][i] = sr_sqrt(sr_tally_ratio(a, x, y, first + SR_LIGHT_BEFORE));
            squares[RETURN][j][i] = loss * sr_ramp(loss, 0.5f, 0.8f);
        }
    SR_BARRIER();
    SR_EACH_ROW (j, tile.height / SIDE + 2)
        SR_EACH_COLUMN (i, tile.width / SIDE) {
            SR_UNROLL
            for (int n = 0; n < 2 * SIDE; n++) {
                const int from = n % SIDE + SIDE / 2;
                SR_LOCAL const float *left = &squares[n / SIDE][j][i + from / SIDE];
                rows[n / SIDE][j][i * SIDE + n % SIDE] =
                    sr_mix(left[0], left[1], ((float)(from % SIDE) + 0.5f) / SIDE);
            }
        }
    SR_BARRIER();
    SR_EACH (i, j, tile, 0, 0) {
        const int x = tile.x + i, y = tile.y + j, from = j + SIDE / 2, row = from / SIDE;
        const float lower = ((float)(from % SIDE) + 0.5f) / SIDE;
        float changed[4];
        SR_GLOBAL float *roots = sr_at(&a->roots, 2 * x, 2 * y, tile.z);
        const float answer = sr_answer_for(a, x, y, tile.z, changed) *
                             sr_mix(rows[GAIN][row][i], rows[GAIN][row + 1][i], lower);
        const float root = sr_mix(answer, sr_sqrt(sr_mean_value(roots, a->roots.stride)),
                                  sr_mix(rows[RETURN][row][i], rows[RETURN][row + 1][i], lower));
        const float gain = root / sr_sqrt(sr_mean_value(changed, 2));
        SR_UNROLL
        for (int n = 0; n < 4; n++)
            roots[n / 2 * a->roots.stride + n % 2] = gain * changed[n];
    }
}

#endif

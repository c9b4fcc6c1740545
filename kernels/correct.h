/* Applies a network's answer so that light is conserved. The mean of a pixel's four changes moves
 * the root of its light, and the rest only shares that light out. What a colour has
 * lost or gained within some ten pixels is then undone, in the pixels that changed most. */
#ifndef SR_KERNELS_CORRECT_H
#define SR_KERNELS_CORRECT_H

#include "kernels/features.h"

/* Light is tallied in squares of SR_TALLY_SIDE pixels, and that many more are read to each side. */
enum { SR_TALLY_SIDE = 4, SR_TALLY_REACH = 3 };

typedef struct {
    sr_planes answer; /* pairs of halves, as [colour][row] of a pixel's roots */
    sr_planes scales;
    sr_planes roots;   /* changed in place */
    sr_planes tallies; /* [colour]: the light that a square lost, and all that changed in it */
    float least_root;
    int32_t is_grey; /* all colours take the answer for green */
} sr_correct_args;
SR_ASSERT_SIZE(sr_correct_args, 72);

/* Fills `changed` with a pixel's roots, to be scaled so that their light has the root returned. */
SR_INLINE float sr_answer_for(const sr_correct_args *a, int x, int y, int color, float changed[4])
{
    const int answer = 2 * (a->is_grey ? 1 : color), stride = a->roots.stride;
    const float *roots = sr_at(&a->roots, 2 * x, 2 * y, color), scale = *sr_at(&a->scales, x, y, 0);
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

/* Tile; a point is a pixel, and z counts colours. The range is one of whole squares. */
SR_INLINE void sr_tally_light(const sr_tally_light_args *a, sr_tile tile)
{
    enum { SIDE = SR_TALLY_SIDE };
    SR_SHARED float lights[2][SR_TILE_H][SR_TILE_W];
    SR_EACH (i, j, tile, 0, 0) {
        const int x = tile.x + i, y = tile.y + j;
        float changed[4];
        const float before = sr_mean_value(sr_at(&a->roots, 2 * x, 2 * y, tile.z), a->roots.stride);
        const float lost = before - sr_square(sr_answer_for(a, x, y, tile.z, changed));
        lights[0][j][i] = lost;
        lights[1][j][i] = sr_abs(lost);
    }
    SR_BARRIER();
    SR_EACH_ROW (row, 2 * tile.height / SIDE)
        SR_EACH_COLUMN (i, tile.width / SIDE) {
            float sum = 0;
            SR_UNROLL
            for (int n = 0; n < SIDE * SIDE; n++)
                sum += lights[row % 2][row / 2 * SIDE + n / SIDE][i * SIDE + n % SIDE];
            *sr_at(&a->tallies, tile.x / SIDE + i, tile.y / SIDE + row / 2, 2 * tile.z + row % 2) =
                sum;
        }
}

/* -1 to 1: the share of all changes around a square that was a net loss. */
SR_INLINE float sr_net_loss(const sr_correct_args *a, int x, int y, int color)
{
    enum { R = SR_TALLY_REACH - 1 };
    float lost = 0, changed = 1e-20f;
    SR_UNROLL
    for (int j = -R; j <= R; j++) {
        SR_UNROLL
        for (int i = -R; i <= R; i++) {
            const float weight = (R + 1 - sr_abs((float)i)) * (R + 1 - sr_abs((float)j));
            lost += weight * *sr_at(&a->tallies, x + i, y + j, 2 * color);
            changed += weight * *sr_at(&a->tallies, x + i, y + j, 2 * color + 1);
        }
    }
    return lost / changed;
}

/* As sr_tally_light, which must have covered SR_TALLY_REACH squares more. */
SR_INLINE void sr_correct(const sr_correct_args *a, sr_tile tile)
{
    enum { SIDE = SR_TALLY_SIDE, ROWS = SR_TILE_H / SIDE + 2 };
    SR_SHARED float losses[ROWS][SR_TILE_W / SIDE + 2], rows[ROWS][SR_TILE_W];
    SR_EACH_ROW (j, tile.height / SIDE + 2)
        SR_EACH_COLUMN (i, tile.width / SIDE + 2)
            losses[j][i] = sr_net_loss(a, tile.x / SIDE + i - 1, tile.y / SIDE + j - 1, tile.z);
    SR_BARRIER();
    SR_EACH_ROW (j, tile.height / SIDE + 2)
        SR_EACH_COLUMN (i, tile.width / SIDE) {
            SR_UNROLL
            for (int n = 0; n < SIDE; n++) {
                const int from = n + SIDE / 2;
                rows[j][i * SIDE + n] =
                    sr_mix(losses[j][i + from / SIDE], losses[j][i + from / SIDE + 1],
                           ((float)(from % SIDE) + 0.5f) / SIDE);
            }
        }
    SR_BARRIER();
    SR_EACH (i, j, tile, 0, 0) {
        const int x = tile.x + i, y = tile.y + j, from = j + SIDE / 2;
        float changed[4], *roots = sr_at(&a->roots, 2 * x, 2 * y, tile.z);
        const float light = sr_square(sr_answer_for(a, x, y, tile.z, changed));
        const float loss = sr_mix(rows[from / SIDE][i], rows[from / SIDE + 1][i],
                                  ((float)(from % SIDE) + 0.5f) / SIDE);
        const float returned = loss * sr_abs(light - sr_mean_value(roots, a->roots.stride));
        const float root = sr_sqrt(sr_max(light + returned, sr_square(a->least_root)));
        const float gain = root / sr_sqrt(sr_mean_value(changed, 2));
        SR_UNROLL
        for (int n = 0; n < 4; n++)
            roots[n / 2 * a->roots.stride + n % 2] = gain * changed[n];
    }
}

#endif

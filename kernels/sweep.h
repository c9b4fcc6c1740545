/* One Chebyshev step toward the picture that explains the cells and suits the prior. Its
 * coefficients are fixed, so a pixel depends only on its neighbourhood, and regions equal the whole.
 */
#ifndef SR_KERNELS_SWEEP_H
#define SR_KERNELS_SWEEP_H

#include "kernels/cells.h"
#include "kernels/precondition.h"

enum { SR_SWEEP_REACH = 3 };

typedef struct {
    sr_planes cells, prior, bounds;
    sr_planes roots;
    sr_planes previous; /* replaced by the next picture */
    float pedestal, least_root;
    float momentum, step;
} sr_sweep_args;
SR_ASSERT_SIZE(sr_sweep_args, 96);

enum { SR_SWEEP_W = SR_TILE_W + 5, SR_SWEEP_AREA = SR_SWEEP_W * (SR_TILE_H + 5) };

/* How hard the measurements of one colour pull on the mean of each cell that touches the tile. */
SR_INLINE void sr_pull_of_cells(const sr_sweep_args *a, sr_tile tile, int color,
                                float scratch[][SR_SWEEP_AREA], float *pull)
{
    enum { W = SR_SWEEP_W, MEAN = 0, CENTER, WEST, EAST, NORTH, SOUTH, CROSS };
    SR_EACH (i, j, tile, 5, 5) {
        const float *at = sr_at(&a->roots, tile.x + i - 3, tile.y + j - 3, color);
        const float *lower = at + a->roots.stride;
        scratch[MEAN][j * W + i] =
            (at[0] * at[0] + at[1] * at[1] + lower[0] * lower[0] + lower[1] * lower[1]) / 4 -
            a->pedestal;
    }
    SR_BARRIER();
    SR_EACH (i, j, tile, 3, 3) {
        const int x = tile.x + i - 2, y = tile.y + j - 2, n = j * W + i;
        const sr_centroid c = sr_decode_centroid(*sr_at(&a->cells, x, y, SR_CELL_CODE + color));
        const sr_taps across = sr_taps_at(c.dx), down = sr_taps_at(c.dy);
        const float center = across.at + down.at - 1, cross = 0.33f * c.dx * c.dy;
        const float *u = &scratch[MEAN][n + W + 1];
        const float seen = center * u[0] + across.before * u[-1] + across.after * u[1] +
                           down.before * u[-W] + down.after * u[W] +
                           cross * (u[-W - 1] + u[W + 1] - u[-W + 1] - u[W - 1]);
        const float force = c.weight * (*sr_at(&a->cells, x, y, SR_CELL_MEAN + color) - seen);
        scratch[CENTER][n] = force * center;
        scratch[WEST][n] = force * across.before;
        scratch[EAST][n] = force * across.after;
        scratch[NORTH][n] = force * down.before;
        scratch[SOUTH][n] = force * down.after;
        scratch[CROSS][n] = force * cross;
    }
    SR_BARRIER();
    SR_EACH (i, j, tile, 1, 1) {
        const int n = (j + 1) * W + i + 1;
        const float *cross = &scratch[CROSS][n];
        pull[j * W + i] = scratch[CENTER][n] + scratch[WEST][n + 1] + scratch[EAST][n - 1] +
                          scratch[NORTH][n + W] + scratch[SOUTH][n - W] + cross[-W - 1] +
                          cross[W + 1] - cross[-W + 1] - cross[W - 1];
    }
}

/* The prior's resistance to a cell's differences, in RGB. */
SR_INLINE void sr_resist(const sr_prior *p, const float differences[3], float rgb[3])
{
    const float first = p->chroma * (differences[1] - p->tint[0] * differences[0]);
    const float second = p->chroma * (differences[2] - p->tint[1] * differences[0]);
    const float opponent[3] = {differences[0] - p->tint[0] * first - p->tint[1] * second, first,
                               second};
    sr_from_opponent(opponent, rgb);
}

/* Tile; a point is a pixel. */
SR_INLINE void sr_sweep(const sr_sweep_args *a, sr_tile tile)
{
    enum { W = SR_SWEEP_W, PULL = 9, CORNERS = 0, BEND = 12 };
    SR_SHARED float scratch[13][SR_SWEEP_AREA];
    SR_KEEP_ROLLED
    for (int color = 0; color < 3; color++)
        sr_pull_of_cells(a, tile, color, scratch, scratch[PULL + color]);
    SR_BARRIER();
    SR_EACH (i, j, tile, 1, 1) {
        const int x = tile.x + i - 1, y = tile.y + j - 1, n = j * W + i;
        const sr_prior p = sr_load_prior(&a->prior, x, y);
        sr_quartet q;
        sr_load_quartet(&a->roots, x, y, &q);
        float along_x[3], along_y[3], twist[3];
        sr_resist(&p, q.x, along_x);
        sr_resist(&p, q.y, along_y);
        sr_resist(&p, q.twist, twist);
        SR_UNROLL
        for (int color = 0; color < 3; color++) {
            const float flux_x = p.xx / 2 * (along_x[color] + p.slant * along_y[color]);
            const float flux_y = p.slant * flux_x + p.rest / 2 * along_y[color];
            const float flux_twist = p.twist_weight / 2 * twist[color];
            const float pull = scratch[PULL + color][n] / 2;
            scratch[color][n] = pull * q.corners[0][color] + (flux_x + flux_y) - flux_twist;
            scratch[3 + color][n] = pull * q.corners[1][color] - (flux_x - flux_y) + flux_twist;
            scratch[6 + color][n] = pull * q.corners[2][color] + (flux_x - flux_y) + flux_twist;
            scratch[9 + color][n] = pull * q.corners[3][color] - (flux_x + flux_y) - flux_twist;
        }
    }
    SR_EACH (i, j, tile, 2, 2) {
        const int x = tile.x + i - 1, y = tile.y + j - 1, stride = a->roots.stride;
        float laplacian = 0;
        SR_UNROLL
        for (int color = 0; color < 3; color++) {
            const float *at = sr_at(&a->roots, x, y, color);
            laplacian += at[-1] + at[1] + at[-stride] + at[stride] - 4 * at[0];
        }
        scratch[BEND][j * W + i] = laplacian * sr_second(*sr_at(&a->prior, x, y, SR_PRIOR_WEIGHTS)) / 3;
    }
    SR_BARRIER();
    SR_EACH (i, j, tile, 0, 0) {
        const int x = tile.x + i, y = tile.y + j, n = j * W + i;
        const float *bend = &scratch[BEND][n + W + 1];
        const float unbend = 4 * bend[0] - bend[-1] - bend[1] - bend[-W] - bend[W];
        float force[3], data[3];
        SR_UNROLL
        for (int color = 0; color < 3; color++) {
            data[color] = 4 * sr_square(*sr_at(&a->roots, x, y, color)) * *sr_at(&a->bounds, x, y, color);
            force[color] = scratch[color][n + W + 1] + scratch[3 + color][n + W] +
                           scratch[6 + color][n + 1] + scratch[9 + color][n] + unbend;
        }
        sr_divide_by_block(&a->prior, x, y, data, force);
        SR_UNROLL
        for (int color = 0; color < 3; color++) {
            const float root = *sr_at(&a->roots, x, y, color);
            float *previous = sr_at(&a->previous, x, y, color);
            *previous = sr_clamp(root + a->momentum * (root - *previous) + a->step * force[color],
                               sr_max(root / 2, a->least_root), 1.5f * root);
        }
    }
}

#endif

/* Where the solve starts: the demosaiced reference, corrected by the blurred cells as far as there
 * are any. The solve's picture holds roots, sqrt(value + pedestal), in which steps look alike in
 * light and shade. */
#ifndef SR_KERNELS_START_H
#define SR_KERNELS_START_H

#include "kernels/cells.h"

enum { SR_START_REACH = 3 };

typedef struct {
    sr_planes reference, cells;
    sr_planes roots, previous; /* both get the start */
    float pedestal;
    float doubt; /* the weight of cells at which half of their correction is taken */
} sr_start_args;
SR_ASSERT_SIZE(sr_start_args, 72);

/* A root stays above this share of the pedestal's, so that its slope never vanishes. */
#define SR_LEAST_ROOT 0.3f

/* Tile; z counts colours, and the range starts on even cells. */
SR_INLINE void sr_start(const sr_start_args *a, sr_tile tile)
{
    enum { RIM = 4, W = SR_TILE_W + 2 * RIM, H = SR_TILE_H + 2 * RIM };
    SR_SHARED float enlarged[H * W], weights[H * W], gaps[H * W], column_weights[H * W],
        column_gaps[H * W];
    const int stride = a->reference.stride;
    SR_GRID (i, j, (tile.width + 1) / 2 + RIM, (tile.height + 1) / 2 + RIM, W / 2, H / 2) {
        const float *at =
            sr_at(&a->reference, (tile.x - RIM) / 2 + i, (tile.y - RIM) / 2 + j, tile.z);
        float *to = &enlarged[2 * j * W + 2 * i];
        to[0] = at[0];
        to[1] = (at[0] + at[1]) / 2;
        to[W] = (at[0] + at[stride]) / 2;
        to[W + 1] = (at[0] + at[1] + at[stride] + at[stride + 1]) / 4;
    }
    SR_BARRIER();
    SR_EACH (i, j, tile, 5, 5) {
        const int x = tile.x + i - 3, y = tile.y + j - 3, n = (j + RIM - 3) * W + i + RIM - 3;
        weights[n] = sr_first(*sr_at(&a->cells, x, y, SR_CELL_CODE + tile.z));
        gaps[n] = weights[n] * (*sr_at(&a->cells, x, y, SR_CELL_MEAN + tile.z) - enlarged[n]);
    }
    SR_BARRIER();
    const float near = 0.4f, far = 0.15f;
    SR_EACH (i, j, tile, 5, 0) {
        const int n = (j + RIM) * W + i + RIM - 3;
        const float *w = &weights[n], *g = &gaps[n];
        column_weights[n] = w[-W] + w[0] + near * (w[-2 * W] + w[W]) + far * (w[-3 * W] + w[2 * W]);
        column_gaps[n] = g[-W] + g[0] + near * (g[-2 * W] + g[W]) + far * (g[-3 * W] + g[2 * W]);
    }
    SR_BARRIER();
    SR_EACH (i, j, tile, 0, 0) {
        const int n = (j + RIM) * W + i + RIM;
        const float *w = &column_weights[n], *g = &column_gaps[n], *e = &enlarged[n];
        const float weight = w[-1] + w[0] + near * (w[-2] + w[1]) + far * (w[-3] + w[2]);
        const float gap = g[-1] + g[0] + near * (g[-2] + g[1]) + far * (g[-3] + g[2]);
        const float value = (e[0] + e[-1] + e[-W] + e[-W - 1]) / 4 + gap / (weight + a->doubt);
        const float root =
            sr_sqrt(sr_max(value + a->pedestal, sr_square(SR_LEAST_ROOT) * a->pedestal));
        *sr_at(&a->roots, tile.x + i, tile.y + j, tile.z) = root;
        *sr_at(&a->previous, tile.x + i, tile.y + j, tile.z) = root;
    }
}

#endif

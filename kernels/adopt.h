/* Turns a solved picture into a model: what a site would see at each cell. */
#ifndef SR_KERNELS_ADOPT_H
#define SR_KERNELS_ADOPT_H

#include "kernels/planes.h"

typedef struct {
    sr_planes roots, fine;
    sr_planes rgb;          /* gets the first cell of each pixel */
    int32_t x0, y0, x1, y1; /* the pixels that are solved; beyond, `fine` repeats `rgb` */
    float pedestal;
    int32_t unused;
} sr_adopt_roots_args;
SR_ASSERT_SIZE(sr_adopt_roots_args, 72);

/* Tile; a point is a pixel, and z counts colours. */
SR_INLINE void sr_adopt_roots(SR_CONSTANT sr_adopt_roots_args *a, sr_tile tile)
{
    SR_EACH (i, j, tile, 0, 0) {
        const int x = tile.x + i, y = tile.y + j;
        const int inner_x = sr_iclamp(x, a->x0, a->x1 - 1),
                  inner_y = sr_iclamp(y, a->y0, a->y1 - 1);
        const bool is_solved = (x == inner_x) & (y == inner_y);
        const float before = *sr_at(&a->rgb, x, y, tile.z);
        SR_UNROLL
        for (int n = 0; n < 4; n++) {
            SR_GLOBAL const float *upper =
                sr_at(&a->roots, 2 * inner_x + n % 2, 2 * inner_y + n / 2, tile.z);
            SR_GLOBAL const float *lower = upper + a->roots.stride;
            const float squares = sr_square(upper[0]) + sr_square(upper[1]) + sr_square(lower[0]) +
                                  sr_square(lower[1]);
            *sr_at(&a->fine, 2 * x + n % 2, 2 * y + n / 2, tile.z) =
                is_solved ? squares / 4 - a->pedestal : before;
        }
    }
}

#endif

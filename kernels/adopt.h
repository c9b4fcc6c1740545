/* Turns a solved picture into a model: what a site would see at each cell. */
#ifndef SR_KERNELS_ADOPT_H
#define SR_KERNELS_ADOPT_H

#include "kernels/planes.h"

typedef struct {
    sr_planes roots, fine;
    sr_planes rgb;
    int32_t x0, y0, x1, y1; /* the pixels that are solved; beyond, `fine` repeats `rgb` */
    float pedestal;
    int32_t unused;
} sr_adopt_roots_args;
SR_ASSERT_SIZE(sr_adopt_roots_args, 72);

/* Tile; a point is a cell, and z counts colours. */
SR_INLINE void sr_adopt_roots(SR_CONSTANT sr_adopt_roots_args *a, sr_tile tile)
{
    SR_EACH_ROW (j, tile.height) {
        const int y = tile.y + j, first = sr_iclamp(2 * a->x0 - tile.x, 0, tile.width);
        const bool is_solved = y >= 2 * a->y0 && y < 2 * a->y1;
        const int solved =
            is_solved ? sr_iclamp(2 * a->x1 - tile.x - first, 0, tile.width - first) : 0;
        SR_GLOBAL float *fine = sr_at(&a->fine, tile.x, y, tile.z);
        SR_EACH_COLUMN (i, solved) {
            SR_GLOBAL const float *upper = sr_at(&a->roots, tile.x + first + i, y, tile.z);
            SR_GLOBAL const float *lower = upper + a->roots.stride;
            const float squares = sr_square(upper[0]) + sr_square(upper[1]) + sr_square(lower[0]) +
                                  sr_square(lower[1]);
            fine[first + i] = squares / 4 - a->pedestal;
        }
        SR_EACH_COLUMN (n, tile.width - solved) {
            const int i = n < first ? n : n + solved;
            fine[i] = *sr_at(&a->rgb, (tile.x + i) >> 1, y >> 1, tile.z);
        }
    }
}

#endif

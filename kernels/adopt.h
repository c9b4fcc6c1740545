/* Turns a solved picture into a model: what a site would see at each cell. */
#ifndef SR_KERNELS_ADOPT_H
#define SR_KERNELS_ADOPT_H

#include "kernels/planes.h"

typedef struct {
    sr_planes roots, fine;
    sr_planes rgb; /* gets the first cell of each pixel */
    float pedestal;
    int32_t unused;
} sr_adopt_roots_args;
SR_ASSERT_SIZE(sr_adopt_roots_args, 56);

/* Tile; a point is a pixel, and z counts colours. */
SR_INLINE void sr_adopt_roots(const sr_adopt_roots_args *a, sr_tile tile)
{
    SR_EACH (i, j, tile, 0, 0) {
        const int x = tile.x + i, y = tile.y + j;
        SR_UNROLL
        for (int n = 0; n < 4; n++) {
            const float *upper = sr_at(&a->roots, 2 * x + n % 2, 2 * y + n / 2, tile.z);
            const float *lower = upper + a->roots.stride;
            const float seen = (sr_square(upper[0]) + sr_square(upper[1]) + sr_square(lower[0]) +
                                sr_square(lower[1])) /
                                   4 -
                               a->pedestal;
            *sr_at(&a->fine, 2 * x + n % 2, 2 * y + n / 2, tile.z) = seen;
            if (n == 0)
                *sr_at(&a->rgb, x, y, tile.z) = seen;
        }
    }
}

#endif

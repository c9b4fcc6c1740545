/* Removes what alternates from pixel to pixel of the solved picture. A site's area hides that
 * pattern, so the solve can raise it to any height to reconcile frames that disagree. */
#ifndef SR_KERNELS_NOTCH_H
#define SR_KERNELS_NOTCH_H

#include "kernels/planes.h"

enum { SR_NOTCH_REACH = 3 };

typedef struct {
    sr_planes from, to;
    float least_root;
    int32_t unused;
} sr_notch_args;
SR_ASSERT_SIZE(sr_notch_args, 40);

SR_INLINE float sr_notched(SR_ANY float *at, int64_t step)
{
    return (44 * at[0] + 15 * (at[-step] + at[step]) - 6 * (at[-2 * step] + at[2 * step]) +
            (at[-3 * step] + at[3 * step])) /
           64;
}

/* Tile; z counts colours. */
SR_INLINE void sr_notch(SR_CONSTANT sr_notch_args *a, sr_tile tile)
{
    enum { RIM = SR_NOTCH_REACH, W = SR_TILE_W + 2 * RIM };
    SR_SHARED float columns[SR_TILE_H * W];
    SR_EACH (i, j, tile, 2 * RIM, 0)
        columns[j * W + i] =
            sr_notched(sr_at(&a->from, tile.x + i - RIM, tile.y + j, tile.z), a->from.stride);
    SR_BARRIER();
    SR_EACH (i, j, tile, 0, 0)
        *sr_at(&a->to, tile.x + i, tile.y + j, tile.z) =
            sr_max(sr_notched(&columns[j * W + i + RIM], 1), a->least_root);
}

#endif

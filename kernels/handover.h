/* Where a longer frame of a bracket clips in one colour, its other colours still lower the noise.
 * But if the light has changed, they bring another brightness than shorter frames give the clipped
 * one, and leave a tinted ring. So it then gives way in all colours at once. */
#ifndef SR_KERNELS_HANDOVER_H
#define SR_KERNELS_HANDOVER_H

#include "kernels/take.h"

typedef struct {
    sr_planes model, weights;    /* the weights as in sr_reject_args */
    float per_ceiling[SR_BATCH]; /* one over the level at which a frame clips; 0 leaves it alone */
    float share;                 /* of its weight that it loses there */
    float balance[3];
    int32_t frame_count, unused;
} sr_hand_over_args;
SR_ASSERT_SIZE(sr_hand_over_args, 152);

/* Point; a point is a patch. */
SR_INLINE void sr_hand_over(SR_CONSTANT sr_hand_over_args *a, int column, int row, int z)
{
    float fullest = 0;
    for (int color = 0; color < 3; color++) {
        SR_GLOBAL const float *corner = sr_at(&a->model, SR_PATCH * column, SR_PATCH * row, color);
        float highest = 0;
        for (int n = 0; n < SR_PATCH * SR_PATCH; n++)
            highest = sr_max(highest, corner[n / SR_PATCH * a->model.stride + n % SR_PATCH]);
        fullest = sr_max(fullest, highest / a->balance[color]);
    }
    for (int frame = 0; frame < a->frame_count; frame++)
        *sr_at(&a->weights, column, row, frame) *=
            1 - a->share * sr_ramp(fullest * a->per_ceiling[frame], SR_WARP_CLIP_FROM,
                                   (1 + SR_WARP_CLIP_FROM) / 2);
}

#endif

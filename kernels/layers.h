/* What the stages found, as pictures at the sensor's resolution. */
#ifndef SR_KERNELS_LAYERS_H
#define SR_KERNELS_LAYERS_H

#include "kernels/bin.h"
#include "kernels/prior.h"

/* As superres_layer. */
enum { SR_SHOW_FLOW, SR_SHOW_MASK, SR_SHOW_SAMPLES, SR_SHOW_STEERING, SR_SHOW_CLIPPING };

typedef struct {
    sr_planes from; /* masks, sums, prior or roots */
    sr_planes to;
    sr_flow flow;
    sr_planes dense; /* of the frame; may have no origin */

    sr_pose pose;
    int32_t layer, frame;
    int32_t left, top;
    float clipped_roots[3];
    int32_t unused;
} sr_show_layer_args;
SR_ASSERT_SIZE(sr_show_layer_args, 120);

SR_INLINE float sr_layer_value(SR_CONSTANT sr_show_layer_args *a, int x, int y, int z)
{
    if (a->layer == SR_SHOW_FLOW) {
        const sr_node flow = sr_flow_at(&a->flow, a->frame, a->left + x, a->top + y);
        if (z == 2 || !flow.restless || !a->dense.origin)
            return z == 2 ? 0.0f : (float)(z == 0 ? flow.dx : flow.dy) / SR_FLOW_ONE;
        const sr_shift affine =
            sr_pose_at(&a->pose, (float)(a->left + x) + 0.25f, (float)(a->top + y) + 0.25f);
        const sr_shift shift = sr_pixel_shift(sr_at(&a->dense, x / SR_PATCH, y / SR_PATCH, 0),
                                              a->dense.plane, x % SR_PATCH, y % SR_PATCH);
        return z == 0 ? affine.x + shift.x : affine.y + shift.y;
    }
    if (a->layer == SR_SHOW_MASK)
        return *sr_at(&a->from, x / SR_PATCH, y / SR_PATCH, 0);
    if (a->layer == SR_SHOW_SAMPLES) {
        float sum = 0;
        for (int slot = z; slot < SR_SLOTS; slot += 3)
            sum += *sr_at(&a->from, x, y, slot * SR_SUMS + SR_SUM_WEIGHT);
        return sum;
    }
    if (a->layer == SR_SHOW_STEERING) {
        const sr_prior p = sr_load_prior(&a->from, 2 * x, 2 * y);
        const float along_x = p.along[0] + p.along[1], along_y = p.along[0] - p.along[1];
        const float tensor[3] = {p.across + along_x * along_x / 2, along_x * along_y / 2,
                                 p.across + along_y * along_y / 2};
        return sr_by_color(tensor, z);
    }
    return *sr_at(&a->from, 2 * x, 2 * y, z) >= sr_by_color(a->clipped_roots, z) ? 1.0f : 0.0f;
}

/* Point; z counts the layer's three values. */
SR_INLINE void sr_show_layer(SR_CONSTANT sr_show_layer_args *a, int x, int y, int z)
{
    *sr_at(&a->to, x, y, z) = sr_layer_value(a, x, y, z);
}

typedef struct {
    sr_planes masks;
    SR_GLOBAL float *totals; /* [frame][row of patches] */
    int32_t columns, rows;
} sr_sum_masks_args;
SR_ASSERT_SIZE(sr_sum_masks_args, 32);

/* Point; x counts rows of patches, and y frames. */
SR_INLINE void sr_sum_masks(SR_CONSTANT sr_sum_masks_args *a, int row, int frame, int z)
{
    float sum = 0;
    for (int column = 0; column < a->columns; column++)
        sum += *sr_at(&a->masks, column, row, frame);
    a->totals[frame * a->rows + row] = sum;
}

#endif

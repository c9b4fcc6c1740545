/* Small pictures of a frame in camera RGB, and its grey picture, as they lie on the reference. */
#ifndef SR_KERNELS_OUTLINE_H
#define SR_KERNELS_OUTLINE_H

#include "kernels/flow.h"
#include "kernels/grey.h"

typedef struct {
    float mean[3];
    float highest; /* sample; negative if the spot lies beyond the frame's edge */
} sr_outline_spot;

typedef struct {
    sr_raw frame;
    sr_mosaic mosaic;
    sr_flow flow; /* without nodes, the frame has not moved */
    SR_GLOBAL sr_outline_spot *spots;
    int32_t index;
    int32_t columns, rows; /* of equal cells that cover the sensor */
    int32_t side;          /* of the spot in the middle of each */
} sr_outline_args;
SR_ASSERT_SIZE(sr_outline_args, 128);

/* Point; a point is a spot. */
SR_INLINE void sr_outline(SR_CONSTANT sr_outline_args *a, int column, int row, int z)
{
    SR_CONSTANT sr_mosaic *m = &a->mosaic;
    int x = (2 * column + 1) * m->width / (2 * a->columns),
        y = (2 * row + 1) * m->height / (2 * a->rows);
    if (a->flow.nodes) {
        const sr_node flow = sr_flow_at(&a->flow, a->index, x, y);
        x += (flow.dx + SR_FLOW_ONE / 2) >> SR_FLOW_BITS;
        y += (flow.dy + SR_FLOW_ONE / 2) >> SR_FLOW_BITS;
    }
    float sums[3] = {0}, counts[3] = {0}, highest = 0;
    for (int j = -a->side / 2; j < a->side / 2; j++)
        for (int i = -a->side / 2; i < a->side / 2; i++)
            for (int plane = 0; plane < m->planes; plane++) {
                int color;
                const float sample = sr_min(
                    sr_folded_sample(&a->frame, m, x + i, y + j, plane, &color), a->frame.white);
                const float value = (sample - a->frame.black) * a->frame.gain;
                sums[color] += value;
                counts[color]++;
                highest = sr_max(highest, value);
            }
    const bool inside = sr_is_on_sensor(m, x, y);
    const sr_outline_spot spot = {{sums[0] / counts[0], sums[1] / counts[1], sums[2] / counts[2]},
                                  inside ? highest : -1};
    a->spots[row * a->columns + column] = spot;
}

typedef struct {
    sr_grey_level from, to; /* level 0 */
    sr_flow flow;
    int32_t index, unused;
} sr_move_grey_args;
SR_ASSERT_SIZE(sr_move_grey_args, 72);

/* Point; a point is a pixel of the reference's grey picture. */
SR_INLINE void sr_move_grey(SR_CONSTANT sr_move_grey_args *a, int x, int y, int z)
{
    const sr_node flow = sr_flow_at(&a->flow, a->index, 2 * x, 2 * y);
    const float at_x = (float)x + (float)flow.dx / (2 * SR_FLOW_ONE),
                at_y = (float)y + (float)flow.dy / (2 * SR_FLOW_ONE);
    const int left = sr_floor(at_x), top = sr_floor(at_y);
    float across[4], down[4], root = 0, least = 1;
    sr_cubic_weights(at_x - (float)left, across);
    sr_cubic_weights(at_y - (float)top, down);
    SR_UNROLL
    for (int n = 0; n < 16; n++) {
        SR_GLOBAL const float *row =
            sr_grey_row(&a->from, sr_iclamp(top - 1 + n / 4, 0, a->from.height - 1), 0);
        const float value = row[sr_iclamp(left - 1 + n % 4, 0, a->from.width - 1)],
                    weight = across[n % 4] * down[n / 4];
        root += weight * sr_abs(value);
        least = sr_min(least, weight > 0.2f ? value : 1);
    }
    root = sr_sqrt(sr_max(flow.gain * (root * root - SR_GREY_OFFSET) + SR_GREY_OFFSET, 1e-4f));
    sr_grey_row(&a->to, y, 0)[x] = least < 0 ? -root : root;
}

#endif

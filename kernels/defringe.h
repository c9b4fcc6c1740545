/* Moves the cells of red and of blue to where green saw the same points, so that the solve finds
 * edges that agree in all colours. */
#ifndef SR_KERNELS_DEFRINGE_H
#define SR_KERNELS_DEFRINGE_H

#include "kernels/cells.h"
#include "kernels/flow.h"

/* Cells. */
enum { SR_DEFRINGE_REACH = 6 };

typedef struct {
    sr_planes from; /* mean and code of red, then of blue */
    sr_planes cells;
    sr_flow flow;
    int32_t first_flow; /* red's against green; blue's is the next */
    int32_t left, top;  /* of the region, on the sensor */
    float share;        /* of the fringe to remove */
} sr_defringe_args;
SR_ASSERT_SIZE(sr_defringe_args, 64);

/* Run; a point is a cell, and z is 0 for red and 1 for blue. Of the four cells that overlap its
 * source it takes those whose centroids fall within it. */
SR_INLINE void sr_defringe(SR_CONSTANT sr_defringe_args *a, int x, int y, int z)
{
    const sr_node flow =
        sr_flow_at(&a->flow, a->first_flow + z, a->left + (x & ~31) / 2 + 8, a->top + y / 2);
    const float most = SR_DEFRINGE_REACH - 1.01f, to_cells = 2 * a->share / SR_FLOW_ONE;
    const float dx = sr_clamp((float)flow.dx * to_cells, -most, most);
    const float dy = sr_clamp((float)flow.dy * to_cells, -most, most);
    const int whole_x = sr_floor(dx), whole_y = sr_floor(dy);
    SR_EACH_LANE (lane) {
        sr_centroid sum = {0, 0, 0};
        float value = 0;
        SR_UNROLL
        for (int k = 0; k < 4; k++) {
            const int column = whole_x + k % 2, row = whole_y + k / 2;
            SR_GLOBAL const float *cell = sr_at(&a->from, x + lane + column, y + row, 2 * z);
            const sr_centroid c = sr_decode_centroid(cell[a->from.plane]);
            const float off_x = c.dx + ((float)column - dx), off_y = c.dy + ((float)row - dy);
            const bool within =
                (off_x >= -0.5f) & (off_x < 0.5f) & (off_y >= -0.5f) & (off_y < 0.5f);
            const float weight = within ? c.weight : 0;
            sum.weight += weight;
            sum.dx += weight * off_x;
            sum.dy += weight * off_y;
            value += weight * cell[0];
        }
        const float share = 1 / (sum.weight + 1e-20f);
        const sr_centroid moved = {sum.weight, sum.dx * share, sum.dy * share};
        *sr_at(&a->cells, x + lane, y, SR_CELL_MEAN + 2 * z) = value * share;
        *sr_at(&a->cells, x + lane, y, SR_CELL_CODE + 2 * z) = sr_encode_centroid(moved);
    }
}

#endif

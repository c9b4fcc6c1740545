/* Turns a fitted motion into the finished flow, and marks where that does not fit. */
#ifndef SR_KERNELS_SETTLE_H
#define SR_KERNELS_SETTLE_H

#include "kernels/match.h"

typedef struct {
    sr_grid grid; /* of level 0; without `motions`, the frames do not move */
    sr_flow flow;
    SR_GLOBAL const sr_equation *equations; /* what the fit left of them */
    SR_GLOBAL const sr_tally *tallies;
    int32_t frames[SR_BATCH]; /* where each frame of the batch goes */
} sr_fix_flow_args;
SR_ASSERT_SIZE(sr_fix_flow_args, 176);

/* Of the square that begins at this node. Sway shows as slight strain in all the nodes around, and
 * an outline or a thing that moved as a misfit well above the frame's usual residual. */
SR_INLINE bool sr_is_restless(SR_CONSTANT sr_fix_flow_args *a, int column, int row, int z)
{
    const sr_tally all = a->grid.motions[z].tallies[0];
    const float usual = sr_usual_residual(all);
    float strain = 0, blocks = 4, misfit = 0;
    for (int n = 0; n < 16; n++) {
        const int i = n % 4 - 1, j = n / 4 - 1;
        const int node = sr_node_index(&a->grid, sr_iclamp(column + i, 0, a->grid.columns - 1),
                                       sr_iclamp(row + j, 0, a->grid.rows - 1), z);
        const sr_tally tally = a->tallies[node];
        const bool corner = (i == 0 || i == 1) && (j == 0 || j == 1);
        const float weight = corner ? 3.0f : 1.0f;
        strain += weight * (tally.strain + sr_strain(a->equations[node], tally.blocks));
        blocks += weight * tally.blocks;
        misfit = sr_max(misfit, corner ? tally.misfit : 0);
    }
    return all.blocks >= 4 &&
           (strain > SR_RESTLESS_STRAIN * blocks || misfit > SR_RESTLESS_MISFIT * usual);
}

/* Point; a point is a node. */
SR_INLINE void sr_fix_flow(SR_CONSTANT sr_fix_flow_args *a, int column, int row, int z)
{
    sr_node node = {0, 0, 1.0f, 0};
    if (a->grid.motions) {
        SR_GLOBAL const sr_motion *motion = &a->grid.motions[z];
        const sr_departure departure = a->grid.departures[sr_node_index(&a->grid, column, row, z)];
        const float u = sr_node_u(&a->grid, column), v = sr_node_v(&a->grid, row);
        node.dx = sr_to_fixed(sr_affine(motion->dx, u, v) + departure.dx);
        node.dy = sr_to_fixed(sr_affine(motion->dy, u, v) + departure.dy);
        node.gain = motion->gain * (1 + departure.gain);
        node.restless = sr_is_restless(a, column, row, z);
    }
    a->flow.nodes[((int64_t)a->frames[z] * a->flow.rows + row) * a->flow.columns + column] = node;
}

#endif

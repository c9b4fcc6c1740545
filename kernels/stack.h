/* The mean of the aligned grey frames: a reference with less noise, to align against once more. */
#ifndef SR_KERNELS_STACK_H
#define SR_KERNELS_STACK_H

#include "kernels/match.h"

typedef struct {
    sr_grey_level frames, stack; /* level 0; the stack starts as the reference */
    sr_flow flow;
    int32_t indices[SR_BATCH]; /* -1 for a frame to pass over */
    SR_GLOBAL float *counts;   /* [block]: how many frames its mean holds */
    int32_t frame_count, is_first;
    float tolerance; /* the mean squared difference that noise explains */
    int32_t unused;
} sr_stack_args;
SR_ASSERT_SIZE(sr_stack_args, 184);

SR_INLINE SR_GLOBAL float *sr_block_pixel(SR_CONSTANT sr_grey_level *level, int column, int row,
                                          int n)
{
    return sr_grey_row(level, row * SR_BLOCK + n / SR_BLOCK, 0) + column * SR_BLOCK + n % SR_BLOCK;
}

/* Point; a point is a block. */
SR_INLINE void sr_stack(SR_CONSTANT sr_stack_args *a, int column, int row, int z)
{
    SR_GLOBAL float *count = &a->counts[row * (a->stack.width / SR_BLOCK) + column];
    if (a->is_first)
        *count = 1;
    for (int slot = 0; slot < a->frame_count; slot++) {
        if (a->indices[slot] < 0)
            continue;
        const int left = column * SR_BLOCK, top = row * SR_BLOCK;
        const sr_node flow =
            sr_flow_at(&a->flow, a->indices[slot], 2 * left + SR_BLOCK - 1, 2 * top + SR_BLOCK - 1);
        float moved[SR_BLOCK][SR_BLOCK], squares = 0;
        if (!sr_moved_block(&a->frames, slot, (float)left + (float)flow.dx / (2 * SR_FLOW_ONE),
                            (float)top + (float)flow.dy / (2 * SR_FLOW_ONE), moved))
            continue;
        for (int n = 0; n < SR_BLOCK * SR_BLOCK; n++) {
            float *value = &moved[n / SR_BLOCK][n % SR_BLOCK];
            const float linear = flow.gain * (sr_square(*value) - SR_GREY_OFFSET);
            *value = sr_sqrt(sr_max(linear + SR_GREY_OFFSET, 1e-4f));
            squares += sr_square(*value - sr_abs(*sr_block_pixel(&a->stack, column, row, n)));
        }
        const float weight = sr_ramp(squares / (SR_BLOCK * SR_BLOCK * a->tolerance), 6, 3);
        *count += weight;
        for (int n = 0; n < SR_BLOCK * SR_BLOCK; n++) {
            SR_GLOBAL float *mean = sr_block_pixel(&a->stack, column, row, n);
            const float value = moved[n / SR_BLOCK][n % SR_BLOCK];
            *mean = sr_mix(*mean, *mean < 0 ? -value : value, weight / *count);
        }
    }
}

#endif

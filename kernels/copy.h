/* A plain copy: the trial launch at start-up, and the yardstick for memory bandwidth. */
#ifndef SR_KERNELS_COPY_H
#define SR_KERNELS_COPY_H

#include "kernels/math.h"

typedef struct __attribute__((aligned(16))) {
    uint32_t words[4];
} sr_quad;

typedef struct {
    SR_GLOBAL sr_quad *to;
    SR_GLOBAL const sr_quad *from;
    int64_t stride; /* quads */
} sr_copy_args;
SR_ASSERT_SIZE(sr_copy_args, 24);

SR_INLINE void sr_copy(SR_CONSTANT sr_copy_args *a, int x, int y, int z)
{
    (void)z;
    a->to[y * a->stride + x] = a->from[y * a->stride + x];
}

#endif

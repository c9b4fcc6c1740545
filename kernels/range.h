#ifndef SR_KERNELS_RANGE_H
#define SR_KERNELS_RANGE_H

#include "kernels/dialect.h"

/* The points (x, y, z) that a launch covers; the upper ends are excluded, and z starts at 0. */
typedef struct {
    int32_t x0, y0, x1, y1, depth;
} sr_range;
SR_ASSERT_SIZE(sr_range, 20);

#endif

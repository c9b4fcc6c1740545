/* The noise of a sample. */
#ifndef SR_KERNELS_VARIANCE_H
#define SR_KERNELS_VARIANCE_H

#include "kernels/math.h"

/* Variance = scale * level + offset, in white-balanced values at the reference's exposure. */
typedef struct {
    float scale, offset;
} sr_noise;

SR_INLINE float sr_variance(sr_noise noise, float level)
{
    return noise.scale * sr_max(level, 0) + noise.offset;
}

#endif

/* From camera RGB to the values that are stored. */
#ifndef SR_KERNELS_COLOR_H
#define SR_KERNELS_COLOR_H

#include "kernels/math.h"

typedef struct {
    float gain;
    int32_t is_camera; /* only `gain` applies, and sr_apply_color is not called */
} sr_color_transform;
SR_ASSERT_SIZE(sr_color_transform, 8);

/* `camera` is linear and not balanced; the reference's white is 1. The result is not clamped. */
SR_INLINE sr_rgb sr_apply_color(const sr_color_transform *t, sr_rgb camera)
{
    const sr_rgb out = {camera.r * t->gain, camera.g * t->gain, camera.b * t->gain};
    return out;
}

#endif

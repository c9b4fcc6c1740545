/* One frame's samples as white-balanced linear values. */
#ifndef SR_KERNELS_CALIBRATE_H
#define SR_KERNELS_CALIBRATE_H

#include "kernels/mosaic.h"
#include "kernels/planes.h"

typedef struct {
    sr_raw frame;
    sr_mosaic mosaic;
    sr_planes to;
    int32_t left, top; /* of the region, on the sensor */
    float balance[3];
    float cut; /* no balanced value goes above this */
} sr_calibrate_args;
SR_ASSERT_SIZE(sr_calibrate_args, 128);

/* Point; z counts planes. Beyond the frame's edge the outermost pattern repeats. */
SR_INLINE void sr_calibrate(SR_CONSTANT sr_calibrate_args *a, int x, int y, int z)
{
    int color;
    SR_CONSTANT sr_raw *raw = &a->frame;
    const float sample = sr_folded_sample(raw, &a->mosaic, a->left + x, a->top + y, z, &color);
    *sr_at(&a->to, x, y, z) = sr_min((sr_min(sample, raw->white) - raw->black) * raw->gain *
                                         sr_by_color(a->balance, color),
                                     a->cut);
}

#endif

/* Planar pictures of one region, in the region's own coordinates. */
#ifndef SR_KERNELS_PLANES_H
#define SR_KERNELS_PLANES_H

#include "kernels/math.h"

/* A rim of points before and after the region's own can be addressed too. */
typedef struct {
    SR_GLOBAL float *origin;
    int32_t stride, plane; /* floats from row to row, and from plane to plane */
} sr_planes;
SR_ASSERT_SIZE(sr_planes, 16);

SR_INLINE SR_GLOBAL float *sr_at(SR_ANY sr_planes *planes, int x, int y, int plane)
{
    const int offset = plane * planes->plane + y * planes->stride + x;
    return planes->origin + offset;
}

/* The same memory, with this point as its origin. */
SR_INLINE sr_planes sr_planes_from(sr_planes planes, int x, int y, int plane)
{
    planes.origin = sr_at(&planes, x, y, plane);
    return planes;
}

/* A strip's row of each of at most three planes. */
SR_INLINE void sr_ask_for_planes(SR_CONSTANT sr_planes *planes, int x, int y, int count,
                                 int plane_count, sr_early_row rows[])
{
    SR_UNROLL
    for (int plane = 0; plane < 3; plane++)
        if (plane < plane_count)
            rows[plane] = sr_ask_for(sr_at(planes, 0, 0, plane), y * planes->stride + x, count);
}

/* Two numbers of 8 significant bits in the room of one. */
SR_INLINE float sr_pack(float first, float second)
{
    return sr_from_bits(((sr_bits(first) + 0x8000) & 0xffff0000) |
                        (sr_bits(second) + 0x8000) >> 16);
}

SR_INLINE float sr_first(float pair)
{
    return sr_from_bits(sr_bits(pair) & 0xffff0000);
}

SR_INLINE float sr_second(float pair)
{
    return sr_from_bits(sr_bits(pair) << 16);
}

#endif

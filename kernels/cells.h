/* The measurements that the solve explains. Cell (i, j) of the 2x grid is centred on position
 * (i / 2, j / 2) of the sensor and covers pixels i, i + 1 and j, j + 1 of the picture. For each
 * colour it holds the mean of its samples, their weight, and their centroid. */
#ifndef SR_KERNELS_CELLS_H
#define SR_KERNELS_CELLS_H

#include "kernels/planes.h"

/* Three planes of each. */
enum { SR_CELL_MEAN = 0, SR_CELL_CODE = 3, SR_CELL_PLANES = 6 };

typedef struct {
    float weight; /* inverse variance of the mean */
    float dx, dy; /* from the centre, in cells */
} sr_centroid;

SR_INLINE float sr_encode_centroid(sr_centroid c)
{
    const uint32_t x = (uint32_t)(int)sr_clamp(c.dx * 256 + 128.5f, 0, 255);
    const uint32_t y = (uint32_t)(int)sr_clamp(c.dy * 256 + 128.5f, 0, 255);
    return sr_from_bits(((sr_bits(c.weight) + 0x8000) & 0xffff0000) | y << 8 | x);
}

SR_INLINE sr_centroid sr_decode_centroid(float code)
{
    const sr_centroid c = {sr_first(code), (float)(int)(sr_bits(code) & 0xff) / 256 - 0.5f,
                           (float)(int)(sr_bits(code) & 0xff00) / 65536 - 0.5f};
    return c;
}

/* Weights of the cells before, at and after a position `d` cells from the middle one. The slope is
 * steeper than a parabola's, which would fall short on fine detail. */
typedef struct {
    float before, at, after;
} sr_taps;

SR_INLINE sr_taps sr_taps_at(float d)
{
    const sr_taps taps = {d * (0.5f * d - SR_TAP_SLOPE), 1 - d * d, d * (0.5f * d + SR_TAP_SLOPE)};
    return taps;
}

#endif

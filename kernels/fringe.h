/* Where red and blue lie against green, block by block. A colour may rise with green or against it,
 * as at a berry among leaves, so it is first fitted as a multiple of green. */
#ifndef SR_KERNELS_FRINGE_H
#define SR_KERNELS_FRINGE_H

#include "kernels/match.h"

enum { SR_FRINGE_TERMS = 6 };

/* Sensor pixels. */
typedef struct {
    float x, y;
} sr_fringe;

/* A lens's fringes point away from its centre, and grow with the first and the third power of the
 * distance. These are the terms of that field for a centre near the picture's, at (u, v) as in
 * sr_motion. */
SR_INLINE void sr_fringe_terms(float u, float v, sr_fringe terms[SR_FRINGE_TERMS])
{
    const float r = u * u + v * v;
    const sr_fringe all[SR_FRINGE_TERMS] = {{1, 0},
                                            {0, 1},
                                            {u, v},
                                            {r * u, r * v},
                                            {r + 2 * u * u, 2 * u * v},
                                            {2 * u * v, r + 2 * v * v}};
    SR_UNROLL
    for (int n = 0; n < SR_FRINGE_TERMS; n++)
        terms[n] = all[n];
}

SR_INLINE sr_fringe sr_fringe_at(SR_CONSTANT float field[SR_FRINGE_TERMS], float u, float v)
{
    sr_fringe terms[SR_FRINGE_TERMS], sum = {0, 0};
    sr_fringe_terms(u, v, terms);
    SR_UNROLL
    for (int n = 0; n < SR_FRINGE_TERMS; n++) {
        sum.x += field[n] * terms[n].x;
        sum.y += field[n] * terms[n].y;
    }
    return sum;
}

typedef struct {
    float u, v;
    float xx, xy, yy, x, y; /* as in sr_equation, for a further shift */
} sr_fringe_reading;

typedef struct {
    sr_grey_level green, color;
    SR_GLOBAL sr_fringe_reading *readings; /* [row][column]; the blocks are spread evenly */
    int32_t columns, rows;
    float field[SR_FRINGE_TERMS]; /* so far */
} sr_measure_fringe_args;
SR_ASSERT_SIZE(sr_measure_fringe_args, 88);

/* Grey pixels that the blocks keep from the picture's edge. */
enum { SR_FRINGE_RIM = 4 };

/* Point; a point is a block. */
SR_INLINE void sr_measure_fringe(SR_CONSTANT sr_measure_fringe_args *a, int column, int row, int z)
{
    const int width = a->green.width, height = a->green.height,
              spare = SR_BLOCK + 2 * SR_FRINGE_RIM;
    const int left = SR_FRINGE_RIM + (2 * column + 1) * (width - spare) / (2 * a->columns);
    const int top = SR_FRINGE_RIM + (2 * row + 1) * (height - spare) / (2 * a->rows);
    const float unit = 1 / sr_sqrt(sr_square((float)width) + sr_square((float)height));
    const float u = unit * (float)(2 * left + SR_BLOCK - width),
                v = unit * (float)(2 * top + SR_BLOCK - height);
    const sr_fringe shift = sr_fringe_at(a->field, u, v);
    sr_fringe_reading reading = {u, v, 0, 0, 0, 0, 0};
    float moved[SR_BLOCK][SR_BLOCK], m[SR_MOMENTS], least = 0;
    if (sr_moved_block(&a->color, 0, (float)left + shift.x / 2, (float)top + shift.y / 2, moved)) {
        SR_GLOBAL const float *green = sr_grey_row(&a->green, top, 0) + left;
        float sums[4] = {0, 0, 0, 0}; /* of green, the colour, green squared, and their product */
        for (int n = 0; n < SR_BLOCK * SR_BLOCK; n++) {
            const float g = sr_abs(green[n / SR_BLOCK * width + n % SR_BLOCK]) - sr_abs(green[0]);
            const float c = moved[n / SR_BLOCK][n % SR_BLOCK] - moved[0][0];
            sums[0] += g;
            sums[1] += c;
            sums[2] += g * g;
            sums[3] += g * c;
        }
        const float variance = sums[2] - sums[0] * sums[0] / (SR_BLOCK * SR_BLOCK) + 1e-10f;
        const float slope = (sums[3] - sums[0] * sums[1] / (SR_BLOCK * SR_BLOCK)) / variance;
        const float inverse = slope / (slope * slope + 1e-8f), corner = moved[0][0];
        for (int n = 0; n < SR_BLOCK * SR_BLOCK; n++)
            moved[n / SR_BLOCK][n % SR_BLOCK] =
                sr_abs(green[0]) + (moved[n / SR_BLOCK][n % SR_BLOCK] - corner) * inverse;
        const sr_block_motion still = {0, 0, 0, 0, 0, 0, 1};
        sr_block_moments(green, width, moved, &still, m, &least);

        const float xx = m[SR_XX] - m[SR_X] * m[SR_X], yy = m[SR_YY] - m[SR_Y] * m[SR_Y];
        const float residual = sr_max(m[SR_EE] - m[SR_E] * m[SR_E], 0) + SR_LEAST_RESIDUAL;
        const float explained = variance / (variance + SR_BLOCK * SR_BLOCK * residual);
        const float weight =
            sr_square(explained) * SR_BLOCK_FREEDOM / (residual + SR_COARSE_SLACK * (xx + yy));
        reading.xx = weight * xx / 4;
        reading.xy = weight * (m[SR_XY] - m[SR_X] * m[SR_Y]) / 4;
        reading.yy = weight * yy / 4;
        reading.x = -weight * (m[SR_XE] - m[SR_X] * m[SR_E]) / 2;
        reading.y = -weight * (m[SR_YE] - m[SR_Y] * m[SR_E]) / 2;
    }
    a->readings[row * a->columns + column] = reading;
}

#endif

/* Which blocks of a frame show texture that lies exactly where it does in the reference. */
#ifndef SR_KERNELS_PIN_H
#define SR_KERNELS_PIN_H

#include "kernels/grey.h"

enum { SR_PIN_SIDE = 16 }; /* pixels of the grey */

/* Sums over the frames in which a block stayed put. */
typedef struct {
    float frames;
    float xx, xy, yy; /* the directions of its slopes; each frame adds 1 to xx + yy */
} sr_pin;

typedef struct {
    sr_grey_level greys;    /* the reference's, then the frame's */
    SR_GLOBAL sr_pin *pins; /* [row][column]; block n begins at pixel 1 + n * SR_PIN_SIDE */
    int32_t columns, resume;
} sr_pin_blocks_args;
SR_ASSERT_SIZE(sr_pin_blocks_args, 40);

/* Point; a point is a block. Slopes of one frame are multiplied by the other's, so noise cancels.
 */
SR_INLINE void sr_pin_blocks(SR_CONSTANT sr_pin_blocks_args *a, int column, int row, int z)
{
    const int stride = a->greys.width;
    float xx = 0, xy = 0, yy = 0, energy = 0, x = 0, y = 0, e = 0, xe = 0, ye = 0, ee = 0;
    for (int j = 0; j < SR_PIN_SIDE; j++)
        for (int i = 0; i < SR_PIN_SIDE; i++) {
            SR_GLOBAL const float *one =
                sr_grey_row(&a->greys, 1 + row * SR_PIN_SIDE + j, 0) + 1 + column * SR_PIN_SIDE + i;
            SR_GLOBAL const float *other = one + a->greys.frame_stride;
            const float x0 = (sr_abs(one[1]) - sr_abs(one[-1])) / 2,
                        y0 = (sr_abs(one[stride]) - sr_abs(one[-stride])) / 2;
            const float x1 = (sr_abs(other[1]) - sr_abs(other[-1])) / 2,
                        y1 = (sr_abs(other[stride]) - sr_abs(other[-stride])) / 2;
            const float excess = sr_abs(other[0]) - sr_abs(one[0]);
            xx += x0 * x1;
            xy += (x0 * y1 + x1 * y0) / 2;
            yy += y0 * y1;
            energy += (x0 * x0 + y0 * y0 + x1 * x1 + y1 * y1) / 2;
            x += (x0 + x1) / 2;
            y += (y0 + y1) / 2;
            e += excess;
            xe += (x0 + x1) / 2 * excess;
            ye += (y0 + y1) / 2 * excess;
            ee += excess * excess;
        }
    /* An even slope that shifts looks like a change of brightness, so means are taken out. */
    const float each = 1.0f / (SR_PIN_SIDE * SR_PIN_SIDE);
    xx -= each * x * x;
    xy -= each * x * y;
    yy -= each * y * y;
    energy -= each * (x * x + y * y);
    const float shared = xx + yy;
    const float pull_x = xe - each * x * e, pull_y = ye - each * y * e;
    const float damped_xx = xx + 0.1f * energy, damped_yy = yy + 0.1f * energy;
    const float explained =
        (damped_yy * pull_x * pull_x - 2 * xy * pull_x * pull_y + damped_xx * pull_y * pull_y) /
        sr_max(damped_xx * damped_yy - xy * xy, 1e-20f); /* by the best shift */
    const bool stayed =
        shared > SR_PIN_LIKENESS * energy + 1e-6f &&
        explained < sr_square(SR_PIN_SHIFT) * shared + (ee - each * e * e) / SR_BLOCK_FREEDOM;
    SR_GLOBAL sr_pin *pin = &a->pins[row * a->columns + column];
    sr_pin sum = {0, 0, 0, 0};
    if (a->resume)
        sum = *pin;
    if (stayed) {
        sum.frames += 1;
        sum.xx += xx / shared;
        sum.xy += xy / shared;
        sum.yy += yy / shared;
    }
    *pin = sum;
}

#endif

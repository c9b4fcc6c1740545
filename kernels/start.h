/* Where the solve starts: the demosaiced reference, corrected by the blurred cells as far as there
 * are any. The solve's picture holds roots, sqrt(value + pedestal), in which steps look alike in
 * light and shade. */
#ifndef SR_KERNELS_START_H
#define SR_KERNELS_START_H

#include "kernels/readings.h"

enum { SR_START_REACH = 3 };

typedef struct {
    sr_planes reference, readings;
    sr_planes roots, next;
    int32_t x0, y0, x1,
        y1; /* the first sweep fills these points of `next`; the rest get the start */
    float pedestal;
    float doubt; /* the weight of cells at which half of their correction is taken */
} sr_start_args;
SR_ASSERT_SIZE(sr_start_args, 88);

/* A root stays above this share of the pedestal's, so that its slope never vanishes. */
#define SR_LEAST_ROOT 0.3f

/* The blur's taps, from three cells before a pixel to two after it, are far, near, 1, 1, near, far.
 */
#define SR_START_NEAR 0.4f
#define SR_START_FAR 0.15f

/* Blurs a column, a row at a time; the result is that of two rows before. */
SR_INLINE float sr_blur_down(float value, float pending[5][SR_OWN], int me)
{
    const float complete = pending[0][me] + SR_START_FAR * value;
    pending[0][me] = pending[1][me] + SR_START_NEAR * value;
    pending[1][me] = pending[2][me] + value;
    pending[2][me] = pending[3][me] + value;
    pending[3][me] = pending[4][me] + SR_START_NEAR * value;
    pending[4][me] = SR_START_FAR * value;
    return complete;
}

SR_INLINE float sr_blur_across(SR_LOCAL const float *v)
{
    return v[-1] + v[0] + SR_START_NEAR * (v[-2] + v[1]) + SR_START_FAR * (v[-3] + v[2]);
}

/* Strip; a point is a pixel, and the range starts on an even column. */
SR_INLINE void sr_start(SR_CONSTANT sr_start_args *a, sr_tile strip)
{
    SR_SHARED float enlarged[3][SR_STRIP_COLUMNS + 16]; /* the reference; column i is at [i + 2] */
    SR_SHARED float weights[3][SR_STRIP_COLUMNS], gaps[3][SR_STRIP_COLUMNS];
    float pending[3][2][5][SR_OWN] = {{{{0}}}};
    float pairs[3][4][SR_OWN] = {{{0}}}; /* of the reference in the last four rows, oldest first */
    const int left = strip.x - SR_STRIP_RIM, count = strip.width + 2 * SR_STRIP_RIM;
    sr_early_row coming[3];
    sr_ask_for_planes(&a->readings, left, strip.y - 3, count, 3, coming);
    SR_KEEP_ROLLED
    for (int y = strip.y - 3; y < strip.y + strip.height + 2; y++) {
        const sr_early_row readings[3] = {coming[0], coming[1], coming[2]};
        sr_ask_for_planes(&a->readings, left, y + 1, count, 3, coming);
        SR_UNROLL
        for (int color = 0; color < 3; color++)
            SR_ACROSS (i, (count + 1) / 2) {
                SR_GLOBAL const float *upper = sr_at(&a->reference, left / 2 + i, y >> 1, color);
                SR_GLOBAL const float *lower =
                    sr_at(&a->reference, left / 2 + i, (y + 1) >> 1, color);
                enlarged[color][2 * i + 2] = (upper[0] + lower[0]) / 2;
                enlarged[color][2 * i + 3] = (upper[0] + lower[0] + upper[1] + lower[1]) / 4;
            }
        SR_BARRIER();
        SR_UNROLL
        for (int color = 0; color < 3; color++)
            SR_ACROSS_AHEAD (i, count, &coming[color], 1) {
                const int me = SR_MINE(i);
                const sr_cell_reading r =
                    sr_decode_reading(sr_point_of(readings[color], i), 1, a->pedestal);
                SR_LOCAL const float *at = &enlarged[color][i + 2];
                const float gap = r.lifted_mean - SR_READING_LIFT * a->pedestal - at[0];
                weights[color][i] = sr_blur_down(r.weight, pending[color][0], me);
                gaps[color][i] = sr_blur_down(r.weight * gap, pending[color][1], me);
                SR_UNROLL
                for (int row = 0; row < 3; row++)
                    pairs[color][row][me] = pairs[color][row + 1][me];
                pairs[color][3][me] = at[-1] + at[0];
            }
        SR_BARRIER();
        SR_UNROLL
        for (int color = 0; color < 3; color++)
            SR_BETWEEN (i, SR_STRIP_RIM, y >= strip.y + 2 ? count - SR_STRIP_RIM : 0) {
                const float value =
                    (pairs[color][0][SR_MINE(i)] + pairs[color][1][SR_MINE(i)]) / 4 +
                    sr_blur_across(&gaps[color][i]) /
                        (sr_blur_across(&weights[color][i]) + a->doubt);
                const float root =
                    sr_sqrt(sr_max(value + a->pedestal, sr_square(SR_LEAST_ROOT) * a->pedestal));
                *sr_at(&a->roots, left + i, y - 2, color) = root;
            }
        const bool is_swept = y - 2 >= a->y0 && y - 2 < a->y1;
        SR_KEEP_ROLLED
        for (int side = 0; side < 2 && y >= strip.y + 2; side++)
            SR_BETWEEN (i, sr_imax(side ? (is_swept ? a->x1 - left : count) : 0, SR_STRIP_RIM),
                        sr_imin(side || !is_swept ? count : a->x0 - left, count - SR_STRIP_RIM)) {
                SR_UNROLL
                for (int color = 0; color < 3; color++)
                    *sr_at(&a->next, left + i, y - 2, color) =
                        *sr_at(&a->roots, left + i, y - 2, color);
            }
    }
}

#endif

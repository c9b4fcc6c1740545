/* The lens's blur: how wide it draws an edge, and undoing that. */
#ifndef SR_KERNELS_SHARPEN_H
#define SR_KERNELS_SHARPEN_H

#include "kernels/reject.h"

typedef struct {
    sr_planes picture; /* demosaiced; its origin is the corner of the first square */
    SR_GLOBAL float
        *widths; /* [square][axis][line]: pixels, or 0 for a line without a clean edge */
    sr_noise noise;
    float ceiling; /* of green */
    int32_t side;
    int32_t pitch, unused; /* rows from one square to the next */
} sr_measure_edges_args;
SR_ASSERT_SIZE(sr_measure_edges_args, 48);

enum { SR_EDGE_REACH = 4 };

/* Point; x counts lines, y the two axes and z the squares. Finds the line's highest clean step. Its
 * width, the squared sum of its differences over the sum of their squares, is 2 sqrt(pi) sigma for
 * a Gaussian.
 */
SR_INLINE void sr_measure_edges(SR_CONSTANT sr_measure_edges_args *a, int line, int axis, int z)
{
    const int along = axis ? a->picture.stride : 1, beside = axis ? 1 : a->picture.stride;
    float highest = 0, width = 0;
    for (int n = 0; n < a->side; n++) {
        const int offset = line * beside + n * along;
        SR_GLOBAL const float *at = sr_at(&a->picture, 0, z * a->pitch, 1) + offset;
        float step = 0, travel = 0, squares = 0, sideways = 0, brightest = 0, steepest = 0;
        for (int k = -SR_EDGE_REACH * along; k < SR_EDGE_REACH * along; k += along) {
            const float rise = at[k + along] - at[k];
            step += rise;
            travel += sr_abs(rise);
            squares += rise * rise;
            sideways += (at[k + beside] - at[k - beside]) / 2;
            brightest = sr_max(brightest, at[k]);
            steepest = sr_max(steepest, sr_abs(rise));
        }
        const float sigma = sr_sqrt(sr_variance(a->noise, brightest)), height = sr_abs(step);
        if (height > sr_max(highest, sr_max(12 * sigma, 0.25f * brightest)) &&
            travel < 1.1f * height + 7 * sigma && sr_abs(sideways) < height &&
            brightest < a->ceiling && sr_abs(at[along] - at[0]) >= steepest) {
            highest = height;
            width = step * step / squares * height / sr_sqrt(step * step + sideways * sideways);
        }
    }
    a->widths[(2 * z + axis) * a->side + line] = width;
}

enum { SR_SHARPEN_REACH = 4 };

typedef struct {
    sr_planes from, to;
    float taps[SR_SHARPEN_REACH + 1]; /* of the blur, from its middle outward */
    float amount;
    sr_noise noise;  /* of detail that is to be left alone */
    float overshoot; /* share of the range nearby by which a point may leave it */
    float pedestal;  /* where `from` holds roots; else 0 */
} sr_sharpen_args;
SR_ASSERT_SIZE(sr_sharpen_args, 72);

SR_INLINE float sr_unsharp_value(SR_CONSTANT sr_sharpen_args *a, int x, int y, int color)
{
    const float stored = *sr_at(&a->from, x, y, color);
    return stored * (a->pedestal > 0 ? stored : 1) - a->pedestal;
}

/* Strip. Adds back what the blur would take from brightness. Without overshoot that never
 * passes the brightest or the darkest point nearby, so no edge gets a halo. */
SR_INLINE void sr_sharpen(SR_CONSTANT sr_sharpen_args *a, sr_tile strip)
{
    enum { R = SR_SHARPEN_REACH, NEAR = 3 };
    SR_SHARED float blurred[SR_STRIP_COLUMNS], lows[SR_STRIP_COLUMNS], highs[SR_STRIP_COLUMNS];
    float rows[2 * R + 1][SR_OWN] = {{0}}; /* of brightness, oldest first */
    const int left = strip.x - SR_STRIP_RIM, count = strip.width + 2 * SR_STRIP_RIM;
    for (int y = strip.y - R; y < strip.y + strip.height + R; y++) {
        SR_ACROSS (i, count) {
            float column[2 * R + 1], sum = 0, low = 1e30f, high = -1e30f;
            column[2 * R] =
                (sr_unsharp_value(a, left + i, y, 0) + 2 * sr_unsharp_value(a, left + i, y, 1) +
                 sr_unsharp_value(a, left + i, y, 2)) /
                4;
            SR_UNROLL
            for (int k = 0; k < 2 * R; k++)
                column[k] = rows[k + 1][SR_MINE(i)];
            SR_UNROLL
            for (int k = -R; k <= R; k++) {
                rows[R + k][SR_MINE(i)] = column[R + k];
                sum += a->taps[k < 0 ? -k : k] * column[R + k];
                low = k * k <= NEAR * NEAR ? sr_min(low, column[R + k]) : low;
                high = k * k <= NEAR * NEAR ? sr_max(high, column[R + k]) : high;
            }
            blurred[i] = sum;
            lows[i] = low;
            highs[i] = high;
        }
        if (y < strip.y + R)
            continue;
        SR_BARRIER();
        SR_BETWEEN (i, SR_STRIP_RIM, count - SR_STRIP_RIM) {
            const float here = rows[R][SR_MINE(i)];
            float detail = here, low = here, high = here;
            SR_UNROLL
            for (int k = -R; k <= R; k++) {
                detail -= a->taps[k < 0 ? -k : k] * blurred[i + k];
                low = k * k <= NEAR * NEAR ? sr_min(low, lows[i + k]) : low;
                high = k * k <= NEAR * NEAR ? sr_max(high, highs[i + k]) : high;
            }
            const float range = sr_square(high - low);
            const float wanted = a->amount * detail * range / (range + sr_variance(a->noise, here));
            const float above = high - here + a->overshoot * (high - low);
            /* Beside a glaring light, the darkest point is a ripple, and would become a black rim.
             */
            const float below = sr_max(here - low - (high - low) / 200, 0) +
                                a->overshoot * sr_clamp(low / 2, 0, high - low);
            const float room = (wanted > 0 ? above : below) + 1e-12f;
            const float change = wanted * room / sr_sqrt(wanted * wanted + room * room);
            /* As a gain, which keeps the hue; near black, where hue is noise, as an offset. */
            const float floor = 0.02f, gain = change / (sr_max(here, 0) + floor);
            SR_UNROLL
            for (int color = 0; color < 3; color++) {
                const float value = sr_unsharp_value(a, left + i, y - R, color);
                *sr_at(&a->to, left + i, y - R, color) = value + gain * (value + floor);
            }
        }
        SR_BARRIER();
    }
}

#endif

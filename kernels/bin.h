/* Adds each sample to its cell. A pixel's four cells gather all frames of a batch in registers. */
#ifndef SR_KERNELS_BIN_H
#define SR_KERNELS_BIN_H

#include "kernels/cells.h"
#include "kernels/reject.h"

/* A slot is one colour of one of a pixel's cells: 3 * (2 * lower + right) + colour. */
enum { SR_SLOTS = 12 };
enum { SR_SUM_WEIGHT, SR_SUM_VALUE, SR_SUM_DX, SR_SUM_DY, SR_SUMS };

typedef struct {
    sr_taken taken;
    sr_planes weights, reference;
    sr_planes sums;     /* [slot][sum] of earlier batches, per pixel */
    sr_planes cells[3]; /* each colour's mean and code, written by the last batch */
    /* What a clipped sample stands for, before balancing: the burst's brightest value in its
     * darkest frames; 0 in the others, where it is a bound that those frames improve on. */
    float clipped_as[SR_BATCH];
    float balance[3];
    sr_noise noise[3]; /* of the reference */
    float slack;       /* the variance of a sample's position, in pixels squared */
    float misfit;      /* variance that no number of samples averages away */
    float repeated_slope,
        repeated_level; /* the same, as shares of the squared slope and the level */
    float least_misfit; /* to which `misfit` falls in a bracket's deep shadows */
    float cut;          /* as in sr_calibrate_args */
    float
        guess_worth; /* of the reference's demosaiced colour, in samples, where a pixel has none */
    int32_t resume, finish;
} sr_bin_args;
SR_ASSERT_SIZE(sr_bin_args, 296);

SR_INLINE void sr_bin_layer(SR_CONSTANT sr_bin_args *a, int x, int y, int frame, int plane,
                            float sums[SR_SLOTS][SR_SUMS][SR_LANES])
{
    SR_GLOBAL const uint16_t *places = sr_taken_places(&a->taken, x, y, frame);
    SR_GLOBAL const float *values = sr_taken_values(&a->taken, x, y, frame, plane);
    SR_GLOBAL const float *weights = sr_at(&a->weights, x / SR_PATCH, y / SR_PATCH, frame);
    const float clipped_as = a->clipped_as[frame];
    sr_foresee(places + a->taken.width, 2 * SR_LANES);
    sr_foresee(values + a->taken.width, 4 * SR_LANES);
    float terms[SR_SUMS][SR_LANES];
    int slots[SR_LANES], present = 0;
    SR_UNROLL
    for (int lane = 0; lane < SR_LANES; lane++)
        terms[SR_SUM_WEIGHT][lane] = weights[lane / SR_PATCH];
    SR_EACH_LANE (lane) {
        const int place = places[lane], color = sr_place_color(place) + plane;
        const int across = sr_place_x(place), down = sr_place_y(place);
        const float taken = values[lane], full = terms[SR_SUM_WEIGHT][lane];
        const float value = taken < SR_CLIPPED
                                ? taken
                                : sr_min(clipped_as * sr_by_color(a->balance, color), a->cut);
        const float weight = ((taken < SR_CLIPPED) | (clipped_as > 0)) ? full : 0;
        slots[lane] =
            color >= SR_NO_COLOR ? SR_SLOTS : 3 * (2 * (down >> 6) + (across >> 6)) + color;
        present |= 1 << slots[lane];
        terms[SR_SUM_WEIGHT][lane] = weight;
        terms[SR_SUM_VALUE][lane] = weight * value;
        terms[SR_SUM_DX][lane] = weight * (float)((across & 63) - SR_PLACE_CENTER);
        terms[SR_SUM_DY][lane] = weight * (float)((down & 63) - SR_PLACE_CENTER);
    }
    SR_UNROLL
    for (int slot = 0; slot < SR_SLOTS; slot++) {
        if (SR_LANES > 1 && !(present >> slot & 1))
            continue;
        SR_EACH_LANE (lane) {
            const float share = slots[lane] == slot ? 1.0f : 0.0f;
            SR_UNROLL
            for (int k = 0; k < SR_SUMS; k++)
                sums[slot][k][lane] += share * terms[k][lane];
        }
    }
}

/* Summed over the four neighbours. */
SR_INLINE float sr_squared_steps(SR_GLOBAL const float *at, int stride)
{
    return sr_square(at[1] - at[0]) + sr_square(at[-1] - at[0]) + sr_square(at[stride] - at[0]) +
           sr_square(at[-stride] - at[0]);
}

/* Where one slot of a pixel is filled, because frames did not move or were rejected, the solve has
 * no more to go on than a demosaicer. Working on roots, it then dims a colour that rises steeply
 * without the others, as in a small red lamp; so there the demosaicer is heard. */
SR_INLINE void sr_rate_guesses(SR_CONSTANT sr_bin_args *a, int x, int y,
                               float sums[SR_SLOTS][SR_SUMS][SR_LANES], float worth[SR_LANES])
{
    const int64_t stride = a->reference.stride, plane = a->reference.plane;
    float lone[SR_LANES];
    SR_EACH_LANE (lane) {
        float filled = 0;
        SR_UNROLL
        for (int slot = 0; slot < SR_SLOTS; slot++)
            filled += sr_min(sums[slot][SR_SUM_WEIGHT][lane], 1);
        lone[lane] = sr_ramp(filled, 1.1f, 1);
        worth[lane] = a->guess_worth;
    }
    if (a->taken.planes > 1 || !sr_any_lane(lone))
        return;
    SR_EACH_LANE (lane) {
        SR_GLOBAL const float *at = sr_at(&a->reference, x + lane, y, 0);
        float tint = 0, all = SR_VIVID_NOISE * sr_variance(a->noise[0], at[0]);
        SR_UNROLL
        for (int n = 0; n < 4; n++) {
            SR_GLOBAL const float *next = at + (n < 2 ? 2 * n - 1 : (2 * n - 5) * stride);
            const float red = next[0] - at[0], green = next[plane] - at[plane],
                        blue = next[2 * plane] - at[2 * plane];
            all += red * red + green * green + blue * blue;
            tint += (sr_square(red - green) + sr_square(green - blue) + sr_square(blue - red)) / 3;
        }
        worth[lane] +=
            SR_VIVID_WORTH * lone[lane] * sr_ramp(tint / all, SR_VIVID_FROM, 2 * SR_VIVID_FROM);
    }
}

/* Noise is taken from the smoothed reference: a sample's own value would bias dark areas. */
SR_INLINE void sr_finish_cells(SR_CONSTANT sr_bin_args *a, int x, int y, int color,
                               const float worth[SR_LANES], float sums[SR_SLOTS][SR_SUMS][SR_LANES])
{
    const int stride = a->reference.stride;
    float variances[SR_LANES], misfits[SR_LANES];
    SR_EACH_LANE (lane) {
        SR_GLOBAL const float *at = sr_at(&a->reference, x + lane, y, color);
        const float level = sr_tent(at, stride), variance = sr_variance(a->noise[color], level);
        misfits[lane] =
            sr_max(a->misfit * sr_square(sr_ramp(level, 0, SR_DEEP_SHADOW)), a->least_misfit);
        const float slope = sr_squared_steps(at, stride);
        variances[lane] = variance + a->slack * slope / 2;
        misfits[lane] += a->repeated_slope * slope / 2 + a->repeated_level * sr_max(level, 0);
        /* Few frames leave holes, which the prior alone would fill with false colour. */
        float samples = 0;
        SR_UNROLL
        for (int cell = 0; cell < 4; cell++)
            samples += sums[3 * cell + color][SR_SUM_WEIGHT][lane];
        const float guess = sr_max(1 - 4 * samples, 0) * worth[lane] * variances[lane] /
                            (variance + worth[lane] * SR_GUESS_ERROR * slope / 2);
        sums[color][SR_SUM_WEIGHT][lane] += guess;
        sums[color][SR_SUM_VALUE][lane] += guess * at[0];
    }
    SR_UNROLL
    for (int lower = 0; lower < 2; lower++) {
        SR_GLOBAL float *means = sr_at(&a->cells[color], 2 * x, 2 * y + lower, 0);
        SR_GLOBAL float *codes = sr_at(&a->cells[color], 2 * x, 2 * y + lower, 1);
        SR_EACH_LANE (lane) {
            SR_UNROLL
            for (int right = 0; right < 2; right++) {
                const int slot = 3 * (2 * lower + right) + color;
                const float weight = sums[slot][SR_SUM_WEIGHT][lane], share = 1 / (weight + 1e-20f);
                const sr_centroid centroid = {1 / (share * variances[lane] + misfits[lane]),
                                              sums[slot][SR_SUM_DX][lane] * share / 64,
                                              sums[slot][SR_SUM_DY][lane] * share / 64};
                means[2 * lane + right] = sums[slot][SR_SUM_VALUE][lane] * share;
                codes[2 * lane + right] = sr_encode_centroid(centroid);
            }
        }
    }
}

/* Run; a point is a pixel of the sensor. */
SR_INLINE void sr_bin(SR_CONSTANT sr_bin_args *a, int x, int y, int z)
{
    float sums[SR_SLOTS][SR_SUMS][SR_LANES] = {{{0}}};
    if (a->resume) {
        SR_UNROLL
        for (int n = 0; n < SR_SLOTS * SR_SUMS; n++)
            SR_EACH_LANE (lane)
                sums[n / SR_SUMS][n % SR_SUMS][lane] = *sr_at(&a->sums, x + lane, y, n);
    }
    for (int plane = 0; plane < a->taken.planes; plane++) {
        SR_UNROLL_ON_GPU
        for (int frame = 0; frame < a->taken.frame_count; frame++)
            sr_bin_layer(a, x, y, frame, plane, sums);
    }
    if (a->finish) {
        float worth[SR_LANES];
        sr_rate_guesses(a, x, y, sums, worth);
        SR_UNROLL
        for (int color = 0; color < 3; color++)
            sr_finish_cells(a, x, y, color, worth, sums);
    } else {
        SR_UNROLL
        for (int n = 0; n < SR_SLOTS * SR_SUMS; n++)
            SR_EACH_LANE (lane)
                *sr_at(&a->sums, x + lane, y, n) = sums[n / SR_SUMS][n % SR_SUMS][lane];
    }
}

#endif

/* The mean and the maximum of a burst. Where something moved, samples of different colours come
 * from different moments and cannot be solved as one scene, so demosaiced frames are piled up
 * instead. The pile replaces the solved picture only there, and only at the scales where the two
 * differ. */
#ifndef SR_KERNELS_LONG_EXPOSURE_H
#define SR_KERNELS_LONG_EXPOSURE_H

#include "kernels/quarters.h"
#include "kernels/reject.h"
#include "kernels/warp.h"

/* Planes of the pile, per pixel; the first of three is red. */
enum {
    SR_PILE_SOLVED = 0,    /* the solved picture */
    SR_PILE_MEAN = 3,      /* of the frames so far */
    SR_PILE_BRIGHTEST = 6, /* the frame that was brightest around this pixel, smoothed */
    SR_PILE_PEAK = 9,      /* its brightness, not smoothed */
    SR_PILE_UNREST, /* mean square of the frames' smoothed departure from the solved picture */
    SR_PILE_WEIGHT,
    SR_PILE_PLANES
};

/* Planes of the verdict: the picture is (solved + glow) * (1 - share) + piled * share. */
enum {
    SR_VERDICT_GLOW = 0,
    SR_VERDICT_PILED = 3,
    SR_VERDICT_RISE = 6, /* from the mean to the maximum, smoothed; yet to be added to both */
    SR_VERDICT_PEAK = 9, /* the same of the brightness, not smoothed */
    SR_VERDICT_SHARE,
    SR_VERDICT_PLANES
};

/* Pixels that each step reads beyond its range. */
enum { SR_PILE_REACH = 1, SR_APPRAISE_REACH = 3, SR_TRAIL_REACH = 2 };

typedef struct {
    sr_planes roots, pile, verdict;
    float pedestal;
    int32_t unused;
} sr_begin_pile_args;
typedef sr_begin_pile_args sr_add_trails_args, sr_blend_pile_args;
SR_ASSERT_SIZE(sr_begin_pile_args, 56);

/* Tile; a point is a pixel. */
SR_INLINE void sr_begin_pile(SR_CONSTANT sr_begin_pile_args *a, sr_tile tile)
{
    SR_EACH (i, j, tile, 0, 0) {
        const int x = tile.x + i, y = tile.y + j;
        SR_UNROLL
        for (int color = 0; color < 3; color++) {
            SR_GLOBAL const float *upper = sr_at(&a->roots, 2 * x, 2 * y, color),
                                  *lower = upper + a->roots.stride;
            *sr_at(&a->pile, x, y, SR_PILE_SOLVED + color) =
                (sr_square(upper[0]) + sr_square(upper[1]) + sr_square(lower[0]) +
                 sr_square(lower[1])) /
                    4 -
                a->pedestal;
        }
        SR_UNROLL
        for (int plane = SR_PILE_MEAN; plane < SR_PILE_PLANES; plane++)
            *sr_at(&a->pile, x, y, plane) = plane == SR_PILE_BRIGHTEST ? -1e9f : 0;
    }
}

typedef struct {
    sr_planes warped, pile;
} sr_pile_frame_args;
SR_ASSERT_SIZE(sr_pile_frame_args, 32);

/* Squared. Aliasing makes the colour of sharp edges flutter far more than their brightness. */
SR_INLINE float sr_departure_of(const float gaps[3])
{
    return sr_mix(3 * sr_square((gaps[0] + 2 * gaps[1] + gaps[2]) / 4),
                  sr_square(gaps[0]) + sr_square(gaps[1]) + sr_square(gaps[2]), SR_UNREST_COLOR);
}

/* Tile; a point is a pixel. All colours of the brightest come from one frame, so trails keep
 * theirs. */
SR_INLINE void sr_pile_frame(SR_CONSTANT sr_pile_frame_args *a, sr_tile tile)
{
    SR_EACH (i, j, tile, 0, 0) {
        SR_GLOBAL const float *frame = sr_at(&a->warped, tile.x + i, tile.y + j, 0);
        SR_GLOBAL float *pile = sr_at(&a->pile, tile.x + i, tile.y + j, 0);
        const int64_t from = a->warped.plane, to = a->pile.plane;
        const float weight = frame[SR_WARPED_WEIGHT * from],
                    total = pile[SR_PILE_WEIGHT * to] + weight;
        const float share = weight / (total + 1e-20f);
        float smooth[3], gaps[3], lead = 0, sharp = 0;
        SR_UNROLL
        for (int color = 0; color < 3; color++) {
            smooth[color] = sr_tent(frame + color * from, a->warped.stride);
            lead += smooth[color] - pile[(SR_PILE_BRIGHTEST + color) * to];
            sharp += frame[color * from] / 3;
            gaps[color] =
                smooth[color] - sr_tent(pile + (SR_PILE_SOLVED + color) * to, a->pile.stride);
        }
        const float brighter = sr_min(lead, weight) > 0 ? 1.0f : 0.0f;
        SR_UNROLL
        for (int color = 0; color < 3; color++) {
            SR_GLOBAL float *mean = pile + (SR_PILE_MEAN + color) * to,
                            *brightest = pile + (SR_PILE_BRIGHTEST + color) * to;
            *mean = sr_mix(*mean, frame[color * from], share);
            *brightest = *brightest * (1 - brighter) + smooth[color] * brighter;
        }
        pile[SR_PILE_PEAK * to] = sr_mix(pile[SR_PILE_PEAK * to], sharp, brighter);
        pile[SR_PILE_UNREST * to] = sr_mix(pile[SR_PILE_UNREST * to], sr_departure_of(gaps), share);
        pile[SR_PILE_WEIGHT * to] = total;
    }
}

typedef struct {
    sr_planes pile, verdict;
    sr_noise noise[3];   /* of a frame of weight 1 */
    float frame_weight;  /* the usual one */
    float chance_unrest; /* what noise alone seldom exceeds, over what it gives on average */
    float
        chance_peak; /* sigmas that the brightest of so many frames usually reaches; 0 for a mean */
    float frames;
} sr_appraise_pile_args;
SR_ASSERT_SIZE(sr_appraise_pile_args, 72);

/* A filter of 5 x 5 with the taps (far, 1/4, 1/2 - 2 far, 1/4, far), which all stop a checkerboard.
 */
SR_INLINE float sr_five_taps(SR_GLOBAL const float *at, int64_t stride, float far)
{
    const float taps[3] = {0.5f - 2 * far, 0.25f, far};
    float sum = 0;
    SR_UNROLL
    for (int k = -2; k <= 2; k++) {
        SR_GLOBAL const float *row = at + k * stride;
        sum += taps[k < 0 ? -k : k] *
               (taps[2] * (row[-2] + row[2]) + taps[1] * (row[-1] + row[1]) + taps[0] * row[0]);
    }
    return sum;
}

SR_INLINE float sr_wide_tent(SR_GLOBAL const float *at, int64_t stride)
{
    return sr_five_taps(at, stride, 1.0f / 16);
}

SR_INLINE float sr_slopes(SR_GLOBAL const float *at, int64_t stride)
{
    return (sr_square(at[1] - at[0]) + sr_square(at[-1] - at[0]) + sr_square(at[stride] - at[0]) +
            sr_square(at[-stride] - at[0])) /
           2;
}

/* Tile; a point is a pixel. */
SR_INLINE void sr_appraise_pile(SR_CONSTANT sr_appraise_pile_args *a, sr_tile tile)
{
    enum { W = SR_TILE_W + 2, H = SR_TILE_H + 2 };
    SR_SHARED float glow[3][H * W], noise[H * W], texture[H * W], misfit[H * W], levels[H * W],
        rise[H * W], flutter[H * W], solved_texture[H * W];
    const int64_t stride = a->pile.stride, plane = a->pile.plane;
    SR_EACH (i, j, tile, 2, 2) {
        SR_GLOBAL const float *pile = sr_at(&a->pile, tile.x + i - 1, tile.y + j - 1, 0);
        const int n = j * W + i;
        float variance = 0, slopes = 0, fine = 0, brightness = 0, peak = 0, bias[3],
              solved_slopes = 0;
        SR_UNROLL
        for (int color = 0; color < 3; color++) {
            SR_GLOBAL const float *mean = pile + (SR_PILE_MEAN + color) * plane,
                                  *solved = pile + (SR_PILE_SOLVED + color) * plane;
            const float level = sr_tent(mean, stride),
                        coarse = sr_wide_tent(mean, stride) - sr_wide_tent(solved, stride);
            glow[color][n] = coarse;
            fine += sr_square(mean[0] - solved[0] - coarse);
            variance += sr_variance(a->noise[color], level);
            slopes += sr_slopes(mean, stride);
            solved_slopes += sr_slopes(solved, stride);
            bias[color] = level - sr_tent(solved, stride);
            brightness += level / 3;
            peak += pile[(SR_PILE_BRIGHTEST + color) * plane] / 3;
        }
        noise[n] = variance;
        texture[n] = slopes;
        solved_texture[n] = solved_slopes;
        flutter[n] = pile[SR_PILE_UNREST * plane] - SR_STEADY_ERROR * sr_departure_of(bias);
        misfit[n] = fine;
        levels[n] = brightness;
        rise[n] = peak - brightness;
    }
    SR_BARRIER();
    const float is_max = a->chance_peak > 0 ? 1.0f : 0.0f;
    SR_EACH (i, j, tile, 0, 0) {
        const int x = tile.x + i, y = tile.y + j, n = (j + 1) * W + i + 1;
        SR_GLOBAL const float *pile = sr_at(&a->pile, x, y, 0);
        const float of_frame = noise[n] / a->frame_weight,
                    of_mean = noise[n] / (pile[SR_PILE_WEIGHT * plane] + 1e-20f);
        const float detail = sr_max(sr_tent(&texture[n], W) - of_mean, 0),
                    flicker = 3 * SR_GAIN_SLACK * sr_square(levels[n]);
        /* Demosaicing loses the fine colour that makes it err. */
        const float aliased =
            sr_clamp(sr_tent(&solved_texture[n], W), detail, SR_ALIASED_DETAIL * detail);
        const float unrest =
            sr_tent(&flutter[n], W) /
            (a->chance_unrest * SR_WARP_NOISE * of_frame + SR_UNREST_ALIAS * aliased + flicker);
        const float moved = sr_ramp(unrest, 1, 2);
        const float smeared =
            moved * sr_ramp(sr_tent(&misfit[n], W) / (of_mean + SR_WARP_ALIAS * detail), 1, 2);
        const float usual_peak = sr_sqrt(sr_square(a->chance_peak) * SR_PEAK_NOISE * of_frame +
                                         SR_WARP_ALIAS * sr_mix(aliased, detail, moved) + flicker);
        const float height = sr_max(sr_tent(&rise[n], W), 1e-9f),
                    jitter = sr_sqrt(SR_PEAK_NOISE * of_frame);
        /* A slow star lights a pixel in many frames, as the variance over the squared height tells.
         * A third of them are near its peak, and the luckiest of those is taken. */
        const float rivals = a->frames / 3 * (sr_tent(&flutter[n], W) - SR_WARP_NOISE * of_frame) /
                             (3 * height * height);
        const float luck = 0.6f * jitter * sr_log2(sr_max(rivals, 1));
        const float lit =
            is_max * sr_ramp(height / usual_peak, 1, SR_PEAK_SURE) * sr_max(1 - luck / height, 0);
        float sharp = pile[SR_PILE_PEAK * plane];
        SR_UNROLL
        for (int color = 0; color < 3; color++) {
            *sr_at(&a->verdict, x, y, SR_VERDICT_GLOW + color) = moved * glow[color][n];
            SR_GLOBAL const float *mean = pile + (SR_PILE_MEAN + color) * plane;
            *sr_at(&a->verdict, x, y, SR_VERDICT_PILED + color) = *mean;
            *sr_at(&a->verdict, x, y, SR_VERDICT_RISE + color) =
                lit * (pile[(SR_PILE_BRIGHTEST + color) * plane] - sr_tent(mean, stride));
            sharp -= *mean / 3;
        }
        *sr_at(&a->verdict, x, y, SR_VERDICT_PEAK) = lit * sharp;
        *sr_at(&a->verdict, x, y, SR_VERDICT_SHARE) = sr_max(smeared, sr_min(4 * lit, 1));
    }
}

/* Tile; a point is a pixel. A demosaiced star has a white core, a coloured rim and the mosaic's
 * beads. So a trail takes its colour from all around, and its brightness without the finest period.
 */
SR_INLINE void sr_add_trails(SR_CONSTANT sr_add_trails_args *a, sr_tile tile)
{
    SR_EACH (i, j, tile, 0, 0) {
        const int x = tile.x + i, y = tile.y + j;
        const int64_t stride = a->verdict.stride;
        float rise[3], brightness = 0;
        SR_UNROLL
        for (int color = 0; color < 3; color++) {
            rise[color] = sr_tent(sr_at(&a->verdict, x, y, SR_VERDICT_RISE + color), stride);
            brightness += rise[color] / 3;
        }
        SR_GLOBAL const float *peak = sr_at(&a->verdict, x, y, SR_VERDICT_PEAK);
        const float per_brightness = 1 / sr_max(brightness, 1e-9f);
        const float light = sr_max(sr_five_taps(peak, stride, -1.0f / 16), 0);
        const float gain = sr_min(light * per_brightness, 4);
        SR_UNROLL
        for (int color = 0; color < 3; color++) {
            const float trail = light + gain * (rise[color] - brightness);
            *sr_at(&a->verdict, x, y, SR_VERDICT_GLOW + color) += trail;
            *sr_at(&a->verdict, x, y, SR_VERDICT_PILED + color) += trail;
        }
    }
}

/* Tile; a point is a pixel, and z counts colours. */
SR_INLINE void sr_blend_pile(SR_CONSTANT sr_blend_pile_args *a, sr_tile tile)
{
    SR_EACH (i, j, tile, 0, 0) {
        const int x = tile.x + i, y = tile.y + j;
        float glow[4], piled[4];
        sr_quarters_of(sr_at(&a->verdict, x, y, SR_VERDICT_GLOW + tile.z), a->verdict.stride, glow);
        sr_quarters_of(sr_at(&a->verdict, x, y, SR_VERDICT_PILED + tile.z), a->verdict.stride,
                       piled);
        sr_blend_roots(sr_at(&a->roots, 2 * x, 2 * y, tile.z), a->roots.stride, a->pedestal, glow,
                       piled, *sr_at(&a->verdict, x, y, SR_VERDICT_SHARE));
    }
}

#endif

/* Mends the demosaiced reference of a bracket with a frame of another exposure that was moved onto
 * it: its noisy shadows with a longer frame, its clipped highlights with a shorter one. */
#ifndef SR_KERNELS_COMPOSITE_H
#define SR_KERNELS_COMPOSITE_H

#include "kernels/variance.h"
#include "kernels/warp.h"

enum { SR_COMPOSITE_REACH = 6 };

typedef struct {
    sr_planes view, other; /* the other's weight becomes its share of the composite */
    sr_noise view_noise, other_noise;
    sr_noise reference_noise; /* which the view may still have, where earlier frames failed */
    float ceilings[3];        /* where the longer of the two clips */
    float per_weight;         /* brings the other's weight to 1 */
    float allowed;            /* share of a sample's variance that a near mean may keep */
    int32_t is_shorter, whitens, unused;
} sr_rate_exposure_args;
typedef sr_rate_exposure_args sr_blend_exposure_args;
SR_ASSERT_SIZE(sr_rate_exposure_args, 88);

SR_INLINE float sr_squared_gap(const float gap[3])
{
    return (sr_square(gap[0]) + 2 * sr_square(gap[1]) + sr_square(gap[2])) / 4;
}

/* Tile; a point is a pixel. The other frame counts only where it shows the same as the view. */
SR_INLINE void sr_rate_exposure(SR_CONSTANT sr_rate_exposure_args *a, sr_tile tile)
{
    enum { NEAR = 2, SIDE = 2 * NEAR + 1, R = SR_COMPOSITE_REACH, WIDE = 2 * R + 1 };
    enum { W = SR_TILE_W + 2 * R, H = SR_TILE_H + 2 * R };
    SR_SHARED float gaps[3][H * W], columns[3][SR_TILE_H * W];
    SR_SHARED float levels[(SR_TILE_H + 2 * NEAR) * W], fills[(SR_TILE_H + 2 * NEAR) * W];
    const sr_planes longer = a->is_shorter ? a->view : a->other;
    const float shorter = a->is_shorter ? 1.0f : 0.0f;
    SR_EACH (i, j, tile, 2 * R, 2 * R) {
        const int x = tile.x + i - R, y = tile.y + j - R;
        SR_UNROLL
        for (int c = 0; c < 3; c++)
            gaps[c][j * W + i] = sr_min(*sr_at(&a->other, x, y, c), a->ceilings[c]) -
                                 sr_min(*sr_at(&a->view, x, y, c), a->ceilings[c]);
    }
    SR_EACH (i, j, tile, 2 * NEAR, 2 * NEAR) {
        const int x = tile.x + i - NEAR, y = tile.y + j - NEAR;
        float level = 0, fill = 0;
        SR_UNROLL
        for (int c = 0; c < 3; c++) {
            const float share = c == 1 ? 0.5f : 0.25f,
                        seen = sr_min(*sr_at(&a->other, x, y, c), a->ceilings[c]);
            level += share * seen;
            fill = sr_max(fill, *sr_at(&longer, x, y, c) / a->ceilings[c]);
        }
        levels[j * W + i] = level;
        fills[j * W + i] = fill;
    }
    SR_BARRIER();
    SR_EACH (i, j, tile, 2 * R, 0) {
        SR_UNROLL
        for (int c = 0; c < 3; c++) {
            float sum = 0;
            SR_UNROLL
            for (int k = 0; k < WIDE; k++)
                sum += gaps[c][(j + k) * W + i];
            columns[c][j * W + i] = sum;
        }
    }
    SR_BARRIER();
    SR_EACH (i, j, tile, 0, 0) {
        float wide[3] = {0, 0, 0};
        SR_UNROLL
        for (int n = 0; n < 3 * WIDE; n++)
            wide[n / WIDE] += columns[n / WIDE][j * W + i + n % WIDE] * (1.0f / (WIDE * WIDE));
        float gap[3] = {0, 0, 0}, rough = 0, level = 0, fill = 0;
        SR_UNROLL
        for (int n = 0; n < SIDE * SIDE; n++) {
            const int at = (j + n / SIDE) * W + i + n % SIDE, in_gaps = at + (R - NEAR) * (W + 1);
            SR_UNROLL
            for (int c = 0; c < 3; c++)
                gap[c] += gaps[c][in_gaps] * (1.0f / (SIDE * SIDE));
            rough += sr_square(gaps[0][in_gaps] + 2 * gaps[1][in_gaps] + gaps[2][in_gaps]) *
                     (1.0f / (16 * SIDE * SIDE));
            level += levels[at] * (1.0f / (SIDE * SIDE));
            fill = sr_max(fill, fills[at]);
        }
        const float own = sr_variance(a->view_noise, level);
        const float both = own + sr_variance(a->other_noise, level),
                    slack = sr_square(SR_COMPOSITE_SLACK * level);
        /* A figure in the dark differs by less than the noise, and shows only in a wide mean. Less
         * is allowed there, unless the light itself is under the noise and can show no figure. */
        const float strict = sr_mix(1, SR_COMPOSITE_WIDE, sr_ramp(level * level / both, 0.25f, 1));
        const float surprise =
            sr_max(sr_squared_gap(gap) / (a->allowed * both + slack / 2),
                   sr_squared_gap(wide) * ((float)(WIDE * WIDE) / (SIDE * SIDE)) /
                       (strict * a->allowed * both + slack / 2));
        const float agreement = sr_ramp(surprise, 3 * SR_REJECT_FROM, SR_REJECT_FROM);
        const float clipped = sr_ramp(fill, 0.9f, 0.99f);
        /* What moved by a pixel or two leaves the means alike, but not the single values. Where the
         * light is under the reference's noise, that cannot be seen. */
        const float noisiest = sr_variance(a->reference_noise, level);
        const float astray = sr_ramp(level * level / noisiest, 1, 4) * sr_max(rough - noisiest, 0) /
                             (a->allowed * noisiest + slack / 2);
        const float doubt = (both + slack) * (1 + astray);
        const float need = sr_mix((1 - clipped) * own / doubt, clipped, shorter);
        SR_GLOBAL float *weight = sr_at(&a->other, tile.x + i, tile.y + j, SR_WARPED_WEIGHT);
        *weight = sr_min(*weight * a->per_weight, 1) * agreement * need;
    }
}

/* Tile; a point is a pixel. With `whitens`, a clipped colour is first raised to the brightest, so
 * that a highlight which no shorter frame covers is neutral. */
SR_INLINE void sr_blend_exposure(SR_CONSTANT sr_blend_exposure_args *a, sr_tile tile)
{
    const float whitens = a->whitens ? 1.0f : 0.0f;
    SR_EACH (i, j, tile, 0, 0) {
        const int x = tile.x + i, y = tile.y + j;
        const float share = *sr_at(&a->other, x, y, SR_WARPED_WEIGHT);
        const float brightest =
            sr_max(*sr_at(&a->view, x, y, 0),
                   sr_max(*sr_at(&a->view, x, y, 1), *sr_at(&a->view, x, y, 2)));
        SR_UNROLL
        for (int c = 0; c < 3; c++) {
            SR_GLOBAL float *value = sr_at(&a->view, x, y, c);
            const float raised = sr_mix(*value, brightest,
                                        whitens * sr_ramp(*value / a->ceilings[c], 0.95f, 0.995f));
            *value = sr_mix(raised, *sr_at(&a->other, x, y, c), share);
        }
    }
}

#endif

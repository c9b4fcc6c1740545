/* What the samples of other frames are expected to be: for each pixel, a parabola in each colour
 * about the middle of its four cells. Kernels that use it work on patches, so each of a patch's
 * sixteen pixels has planes of its own. */
#ifndef SR_KERNELS_GUIDE_H
#define SR_KERNELS_GUIDE_H

#include "kernels/compare.h"
#include "kernels/variance.h"

/* The planes of a pixel. All but the values are packed pairs. */
enum {
    SR_EXPECTED = 0,  /* three colours */
    SR_SLOPES = 3,    /* three colours: along x and y */
    SR_CURVATURE = 6, /* half that of brightness, along x and y */
    SR_SKEW_PRECISION =
        7, /* its mixed derivative; one over the variance of a sample about all this */
    SR_EXPECTATION_PLANES = 8,
    SR_PATCH_PIXELS = SR_PATCH * SR_PATCH
};

/* Of pixel (i, j) from the patch's corner, which may lie in the next patch. */
SR_INLINE float *sr_expectation(const sr_planes *guide, int column, int row, int i, int j)
{
    const int pixel = (j & (SR_PATCH - 1)) * SR_PATCH + (i & (SR_PATCH - 1));
    return sr_at(guide, column + (i >> 2), row + (j >> 2), pixel * SR_EXPECTATION_PLANES);
}

typedef struct {
    float value, slope_x, slope_y, precision;
} sr_guess;

/* For a sample that lies (u, v) pixels from the middle of the four cells. */
SR_INLINE sr_guess sr_guess_at(const float *at, int64_t plane, int color, float u, float v)
{
    const float values[3] = {at[0], at[plane], at[2 * plane]};
    const float pairs[3] = {at[SR_SLOPES * plane], at[(SR_SLOPES + 1) * plane],
                            at[(SR_SLOPES + 2) * plane]};
    const float slopes = sr_by_color(pairs, color), bends = at[SR_CURVATURE * plane],
                last = at[SR_SKEW_PRECISION * plane];
    const float along_x = sr_first(slopes) + sr_first(bends) * u + sr_first(last) * v;
    const float along_y = sr_second(slopes) + sr_second(bends) * v;
    const sr_guess guess = {sr_by_color(values, color) + along_x * u + along_y * v,
                            along_x + sr_first(bends) * u,
                            along_y + sr_second(bends) * v + sr_first(last) * u, sr_second(last)};
    return guess;
}

typedef struct {
    sr_planes rgb, guide;
    sr_noise noise; /* of a sample and the reference together */
} sr_expect_args;
SR_ASSERT_SIZE(sr_expect_args, 40);

enum { SR_EXPECT_REACH = 2 };

/* The value, slope and half the curvature, a quarter pixel after the second of four points. */
SR_INLINE void sr_parabola(float first, float second, float third, float fourth, float terms[3])
{
    terms[0] = -0.085f * first + 0.88f * second + 0.235f * third - 0.03f * fourth;
    terms[1] = SR_GUIDE_SLOPE * (-0.16f * first - 0.78f * second + 1.04f * third - 0.1f * fourth);
    terms[2] = SR_GUIDE_BEND * (0.75f * first - 1.25f * second + 0.25f * third + 0.25f * fourth);
}

/* Tile; a point is a pixel. */
SR_INLINE void sr_expect(const sr_expect_args *a, sr_tile tile)
{
    SR_SHARED float planes[SR_EXPECTATION_PLANES][SR_TILE_H][SR_TILE_W];
    const int64_t stride = a->rgb.stride;
    SR_EACH (i, j, tile, 0, 0) {
        float level = 0, texture = 0, bend_x = 0, bend_y = 0, skew = 0;
        SR_UNROLL
        for (int color = 0; color < 3; color++) {
            const float *at = sr_at(&a->rgb, tile.x + i, tile.y + j, color);
            const float share = color == 1 ? 0.5f : 0.25f;
            float rows[4][3], terms[3][3];
            SR_UNROLL
            for (int k = 0; k < 4; k++) {
                const float *row = at + (k - 1) * stride;
                sr_parabola(row[-1], row[0], row[1], row[2], rows[k]);
                texture += share / 8 *
                           (sr_square(row[1] - row[0]) + sr_square(at[k - 1 + stride] - at[k - 1]));
            }
            SR_UNROLL
            for (int k = 0; k < 3; k++)
                sr_parabola(rows[0][k], rows[1][k], rows[2][k], rows[3][k], terms[k]);
            planes[SR_EXPECTED + color][j][i] = terms[0][0];
            planes[SR_SLOPES + color][j][i] = sr_pack(terms[1][0], terms[0][1]);
            level += share * terms[0][0];
            bend_x += share * terms[2][0];
            bend_y += share * terms[0][2];
            skew += share * terms[1][1];
            texture +=
                share * SR_GUIDE_ROUGHNESS * (sr_square(terms[2][0]) + sr_square(terms[0][2]));
        }
        const float variance =
            sr_variance(a->noise, level) + SR_GUIDE_ALIAS * texture + SR_GAIN_SLACK * level * level;
        planes[SR_CURVATURE][j][i] = sr_pack(bend_x, bend_y);
        planes[SR_SKEW_PRECISION][j][i] = sr_pack(skew, 1 / variance);
    }
    SR_BARRIER();
    for (int plane = 0; plane < SR_EXPECTATION_PLANES; plane++)
        SR_GRID (i, j, tile.width / SR_PATCH, tile.height, SR_TILE_W / SR_PATCH, SR_TILE_H) {
            SR_UNROLL
            for (int k = 0; k < SR_PATCH; k++)
                sr_expectation(&a->guide, tile.x / SR_PATCH + i, tile.y / SR_PATCH, k,
                               j)[plane * a->guide.plane] = planes[plane][j][SR_PATCH * i + k];
        }
}

#endif

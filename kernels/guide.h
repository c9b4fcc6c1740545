/* What the samples of other frames are expected to be: for each pixel, a parabola in each colour
 * about the middle of its four cells. Kernels that use it work on runs of patches, so all that a
 * run reads lies together, at distances that the compiler knows: [row][run][pixel][plane][patch].
 */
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

enum { SR_GUIDE_RUN = 32, SR_GUIDE_FLOATS = SR_PATCH_PIXELS * SR_EXPECTATION_PLANES }; /* a patch */

/* Of pixel (i, j) of a patch. The guide has one plane, whose rows hold whole runs. */
SR_INLINE SR_GLOBAL float *sr_expectation(SR_CONSTANT sr_planes *guide, int column, int row, int i,
                                          int j)
{
    const int within = column & (SR_GUIDE_RUN - 1);
    return sr_at(guide, (column - within) * SR_GUIDE_FLOATS + within, row, 0) +
           (j * SR_PATCH + i) * SR_EXPECTATION_PLANES * SR_GUIDE_RUN;
}

/* Of three planes. A GPU loads just that one, and a CPU whole vectors of all. */
SR_INLINE float sr_plane_of_color(SR_GLOBAL const float *at, int color)
{
#ifdef SR_ON_GPU
    return at[color * SR_GUIDE_RUN];
#else
    const float values[3] = {at[0], at[SR_GUIDE_RUN], at[2 * SR_GUIDE_RUN]};
    return sr_by_color(values, color);
#endif
}

typedef struct {
    float value, slope_x, slope_y, precision;
} sr_guess;

/* For a sample that lies (u, v) pixels from the middle of the four cells. */
SR_INLINE sr_guess sr_guess_at(SR_GLOBAL const float *at, int color, float u, float v)
{
    const float value = sr_plane_of_color(at + SR_EXPECTED * SR_GUIDE_RUN, color),
                slopes = sr_plane_of_color(at + SR_SLOPES * SR_GUIDE_RUN, color),
                bends = at[SR_CURVATURE * SR_GUIDE_RUN],
                last = at[SR_SKEW_PRECISION * SR_GUIDE_RUN];
    const float along_x = sr_first(slopes) + sr_first(bends) * u + sr_first(last) * v;
    const float along_y = sr_second(slopes) + sr_second(bends) * v;
    const sr_guess guess = {value + along_x * u + along_y * v, along_x + sr_first(bends) * u,
                            along_y + sr_second(bends) * v + sr_first(last) * u, sr_second(last)};
    return guess;
}

enum { SR_EXPECT_TAPS = 4, SR_EXPECT_REACH = SR_EXPECT_TAPS - 2 };

typedef struct {
    sr_planes picture, guide;
    sr_flow flow;
    int32_t indices[SR_BATCH]; /* of the frames that need the guide where they are restless */
    int32_t frame_count, unused;
    int32_t left, top; /* of the guide, on the sensor */
    int32_t density;   /* the picture's points a pixel: 1 or 2 */
    sr_noise noise;    /* of a sample about the picture */
    float alias;       /* the picture's error, as a share of its squared slope and curvature */
} sr_expect_args;
SR_ASSERT_SIZE(sr_expect_args, 176);

SR_INLINE float sr_apply_taps(const float taps[SR_EXPECT_TAPS], const float *v, int64_t step)
{
    return taps[0] * v[0] + taps[1] * v[step] + taps[2] * v[2 * step] + taps[3] * v[3 * step];
}

/* Adds one colour of a pixel to `mixed`: the level, two curvatures, the skew and the squared slope
 * of brightness. `density` is 1 or 2, and known to the compiler. */
SR_INLINE void sr_expect_color(SR_CONSTANT sr_expect_args *a, int x, int y, int color, int density,
                               SR_LOCAL float *value, SR_LOCAL float *slopes, float mixed[5])
{
    SR_GLOBAL const float *at = sr_at(&a->picture, density * x - 1, density * y - 1, color);
    const float share = color == 1 ? 0.5f : 0.25f;
    /* For the value, the slope and half the curvature, from the point before the pixel's first on.
     * With one point a pixel they are a cubic's, a quarter pixel on; with two, those of the
     * parabola through four cells. */
    const float both[2][3][SR_EXPECT_TAPS] = {{{-0.085f, 0.88f, 0.235f, -0.03f},
                                               {-0.16f, -0.78f, 1.04f, -0.1f},
                                               {0.75f, -1.25f, 0.25f, 0.25f}},
                                              {{-1.0f / 16, 9.0f / 16, 9.0f / 16, -1.0f / 16},
                                               {-0.116f, -1.65f, 1.65f, 0.116f},
                                               {1, -1, -1, 1}}};
    const float(*taps)[SR_EXPECT_TAPS] = both[density - 1];
    float points[SR_EXPECT_TAPS][SR_EXPECT_TAPS], rows[3][SR_EXPECT_TAPS], texture = 0;
    SR_UNROLL
    for (int j = 0; j < SR_EXPECT_TAPS; j++) {
        SR_UNROLL
        for (int i = 0; i < SR_EXPECT_TAPS; i++)
            points[j][i] = at[(int64_t)j * a->picture.stride + i];
        SR_UNROLL
        for (int k = 0; k < 3; k++)
            rows[k][j] = sr_apply_taps(taps[k], points[j], 1);
    }
    SR_UNROLL
    for (int k = 0; k < 4; k++)
        texture += sr_square(points[k][1 + density] - points[k][1]) +
                   sr_square(points[1 + density][k] - points[1][k]);
    *value = sr_apply_taps(taps[0], rows[0], 1);
    *slopes = sr_pack(sr_apply_taps(taps[0], rows[1], 1), sr_apply_taps(taps[1], rows[0], 1));
    mixed[0] += share * *value;
    mixed[1] += share * sr_apply_taps(taps[0], rows[2], 1);
    mixed[2] += share * sr_apply_taps(taps[2], rows[0], 1);
    mixed[3] += share * sr_apply_taps(taps[1], rows[1], 1);
    mixed[4] += share * texture / 8;
}

SR_INLINE void sr_expect_pixel(SR_CONSTANT sr_expect_args *a, int x, int y, int density,
                               SR_LOCAL float *planes, int64_t plane)
{
    float mixed[5] = {0, 0, 0, 0, 0};
    SR_UNROLL
    for (int color = 0; color < 3; color++)
        sr_expect_color(a, x, y, color, density, planes + (SR_EXPECTED + color) * plane,
                        planes + (SR_SLOPES + color) * plane, mixed);
    const float variance = sr_variance(a->noise, mixed[0]) + SR_GAIN_SLACK * sr_square(mixed[0]) +
                           a->alias * (mixed[4] + sr_square(mixed[1]) + sr_square(mixed[2]));
    planes[SR_CURVATURE * plane] = sr_pack(mixed[1], mixed[2]);
    planes[SR_SKEW_PRECISION * plane] = sr_pack(mixed[3], 1 / variance);
}

/* A run of patches on the CPU, and a tile on the GPU. */
enum { SR_EXPECTED_WIDTH = SR_LANES > 1 ? SR_GUIDE_RUN *SR_PATCH : SR_TILE_W };

SR_INLINE bool sr_is_expected(SR_CONSTANT sr_expect_args *a, sr_tile part)
{
    const int left = a->left + part.x, top = a->top + part.y;
    int restless = 0;
    SR_UNROLL_ON_GPU
    for (int n = 0; n < a->frame_count; n++) {
        SR_GLOBAL const sr_node *first = sr_node_before(&a->flow, a->indices[n], left, top);
        const int across =
            (int)(sr_node_before(&a->flow, a->indices[n], left + part.width - 1, top) - first);
        const int below =
            (int)(sr_node_before(&a->flow, a->indices[n], left, top + part.height - 1) - first);
        SR_UNROLL
        for (int k = 0; k <= SR_EXPECTED_WIDTH / SR_NODE_STEP; k++)
            restless |=
                first[sr_imin(k, across)].restless | first[below + sr_imin(k, across)].restless;
    }
    return restless != 0;
}

SR_INLINE void sr_expect_part(SR_CONSTANT sr_expect_args *a, sr_tile tile, SR_LOCAL float *planes)
{
    enum { W = SR_EXPECTED_WIDTH, AREA = SR_TILE_H * W };
    if (a->density == 2) {
        SR_EACH (i, j, tile, 0, 0)
            sr_expect_pixel(a, tile.x + i, tile.y + j, 2, &planes[j * W + i], AREA);
    } else {
        SR_EACH (i, j, tile, 0, 0)
            sr_expect_pixel(a, tile.x + i, tile.y + j, 1, &planes[j * W + i], AREA);
    }
    SR_BARRIER();
    for (int plane = 0; plane < SR_EXPECTATION_PLANES; plane++)
        SR_GRID (i, j, tile.width / SR_PATCH, tile.height, SR_TILE_W / SR_PATCH, SR_TILE_H) {
            SR_UNROLL
            for (int k = 0; k < SR_PATCH; k++)
                sr_expectation(&a->guide, tile.x / SR_PATCH, (tile.y + j) / SR_PATCH, k,
                               j % SR_PATCH)[plane * SR_GUIDE_RUN + i] =
                    planes[plane * AREA + j * W + SR_PATCH * i + k];
        }
    SR_BARRIER();
}

/* Tile; a point is a pixel. Leaves out the parts in which no frame is restless. */
SR_INLINE void sr_expect(SR_CONSTANT sr_expect_args *a, sr_tile tile)
{
    SR_SHARED float planes[SR_EXPECTATION_PLANES * SR_TILE_H * SR_EXPECTED_WIDTH];
    for (int x = tile.x, end; x < tile.x + tile.width; x = end) {
        end = sr_imin(tile.x + tile.width, (x / SR_EXPECTED_WIDTH + 1) * SR_EXPECTED_WIDTH);
        const sr_tile part = {x, tile.y, tile.z, end - x, tile.height};
        if (sr_is_expected(a, part))
            sr_expect_part(a, part, planes);
    }
}

#endif

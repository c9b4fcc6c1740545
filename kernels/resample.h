/* From the solved or demosaiced picture to the output's grid. */
#ifndef SR_KERNELS_RESAMPLE_H
#define SR_KERNELS_RESAMPLE_H

#include "kernels/flow.h"
#include "kernels/planes.h"

typedef struct {
    sr_planes roots, values;
    sr_bands bands; /* of one frame: they undo those of the reference, which the others took on */
    int32_t left, top; /* of the region, on the sensor */
    float pedestal;
    float spread; /* the share of the next pixel in each axis, which prepares for reduction */
} sr_unroot_args;
SR_ASSERT_SIZE(sr_unroot_args, 64);

/* Tile; z counts colours. */
SR_INLINE void sr_unroot(SR_CONSTANT sr_unroot_args *a, sr_tile tile)
{
    SR_EACH_ROW (j, tile.height) {
        SR_GLOBAL const float *upper = sr_at(&a->roots, tile.x, tile.y + j, tile.z);
        SR_GLOBAL const float *lower = upper + a->roots.stride;
        SR_GLOBAL float *values = sr_at(&a->values, tile.x, tile.y + j, tile.z);
        SR_EACH_COLUMN (i, tile.width) {
            const float above = sr_mix(sr_square(upper[i]), sr_square(upper[i + 1]), a->spread);
            const float below = sr_mix(sr_square(lower[i]), sr_square(lower[i + 1]), a->spread);
            values[i] = sr_mix(above, below, a->spread) - a->pedestal;
        }
        if (a->bands.gains)
            SR_EACH_COLUMN (i, tile.width)
                values[i] *= sr_band_gain(&a->bands, 0, (float)a->left + (float)(tile.x + i) / 2,
                                          (float)a->top + (float)(tile.y + j) / 2);
    }
}

/* DNG's WarpRectilinear for one colour. */
typedef struct {
    float radial[4], tangential[2];
} sr_lens_terms;

typedef struct {
    sr_lens_terms colors[3];
    float center_x, center_y, radius; /* sensor pixels; no radius means no warp */
    int32_t unused;
} sr_lens_warp;

/* Moves a position on the sensor to where the lens drew it. */
SR_INLINE void sr_through_lens(SR_CONSTANT sr_lens_warp *warp, int color, float *x, float *y)
{
    SR_CONSTANT float *k = warp->colors[color].radial, *t = warp->colors[color].tangential;
    const float u = (*x - warp->center_x) / warp->radius, v = (*y - warp->center_y) / warp->radius;
    const float r2 = sr_min(u * u + v * v, 1);
    const float stretch = k[0] - 1 + r2 * (k[1] + r2 * (k[2] + r2 * k[3]));
    *x += warp->radius * (stretch * u + t[0] * 2 * u * v + t[1] * (r2 + 2 * u * u));
    *y += warp->radius * (stretch * v + t[1] * 2 * u * v + t[0] * (r2 + 2 * v * v));
}

typedef struct {
    sr_planes from, to;
    sr_lens_warp warp;
    sr_flow flow; /* with nodes, `from` is a part of frame `frame`, which is moved and matched */
    int32_t frame;
    int32_t first_x, first_y;       /* the output's pixel at the corner of `to` */
    float origin_x, origin_y, step; /* output pixel n lies at origin + n * step on the sensor */
    int32_t left, top;              /* the pixel of the picture at the corner of `from` */
    float density, phase;           /* sensor position p is pixel density * p + phase of it */
    int32_t x0, y0, x1, y1;         /* what may be read of `from` */
    int32_t nearest;
    float skew; /* what a step across adds to y, and a step down takes from x */
} sr_resample_args;
SR_ASSERT_SIZE(sr_resample_args, 200);

/* Run; z counts colours. */
SR_INLINE void sr_resample(SR_CONSTANT sr_resample_args *a, int x, int y, int z)
{
    float xs[SR_LANES], ys[SR_LANES], gains[SR_LANES];
    SR_EACH_LANE (lane) {
        const float across = (float)(a->first_x + x + lane), down = (float)(a->first_y + y);
        xs[lane] = a->origin_x + across * a->step - down * a->skew;
        ys[lane] = a->origin_y + down * a->step + across * a->skew;
        gains[lane] = 1;
    }
    if (a->warp.radius > 0)
        SR_EACH_LANE (lane)
            sr_through_lens(&a->warp, z, &xs[lane], &ys[lane]);
    for (int lane = 0; a->flow.nodes && lane < SR_LANES; lane++) {
        const sr_node flow = sr_flow_at(&a->flow, a->frame, sr_floor(xs[lane]), sr_floor(ys[lane]));
        xs[lane] += (float)flow.dx / SR_FLOW_ONE;
        ys[lane] += (float)flow.dy / SR_FLOW_ONE;
        gains[lane] = flow.gain;
    }
    SR_GLOBAL const float *plane = sr_at(&a->from, 0, 0, z);
    const float fine = a->nearest ? 0.0f : 1.0f;
    SR_GLOBAL float *to = sr_at(&a->to, x, y, z);
    SR_EACH_LANE (lane) {
        const float at_x = sr_clamp(xs[lane] * a->density + a->phase + (1 - fine) / 2,
                                    (float)(a->left + a->x0 + 1), (float)(a->left + a->x1 - 3));
        const float at_y = sr_clamp(ys[lane] * a->density + a->phase + (1 - fine) / 2,
                                    (float)(a->top + a->y0 + 1), (float)(a->top + a->y1 - 3));
        const int column = sr_floor(at_x), row = sr_floor(at_y);
        const int corner = (row - a->top - 1) * a->from.stride + column - a->left - 1;
        float across[4], down[4], sum = 0;
        sr_cubic_weights(fine * (at_x - (float)column), across);
        sr_cubic_weights(fine * (at_y - (float)row), down);
        SR_UNROLL
        for (int k = 0; k < 4; k++) {
            const int n = corner + k * a->from.stride;
            sum += down[k] * (across[0] * plane[n] + across[1] * plane[n + 1] +
                              across[2] * plane[n + 2] + across[3] * plane[n + 3]);
        }
        to[lane] = sum * gains[lane];
    }
}

#endif

/* Convolution with a sparse filter that changes across the sensor, such as a frame's streak. */
#ifndef SR_KERNELS_STREAK_H
#define SR_KERNELS_STREAK_H

#include "kernels/planes.h"

/* The middles of the zones along one axis, in sensor pixels. `first` and `step` are multiples of
 * 32, so a run lies between the same two. */
typedef struct {
    int32_t first, step, count;
} sr_zone_axis;

/* A panel spans the middles of four zones. Its taps carry the weights of all four, which are
 * blended. Beyond the outermost middles the filter stays as it is. */
typedef struct {
    int16_t dx, dy;   /* points by which the tap moves light */
    float weights[4]; /* upper left, upper right, lower left, lower right */
} sr_tap;
SR_ASSERT_SIZE(sr_tap, 20);

/* Taps are taken several at a time: a GPU then loads them in few pieces, and a CPU's sums pass
 * through memory less often. A panel's first group only counts its taps, in the first `dx`, and the
 * last is filled up with empty ones. */
enum { SR_TAP_GROUP = 4 };
typedef struct __attribute__((aligned(16))) {
    sr_tap taps[SR_TAP_GROUP];
} sr_stored_group;

typedef struct {
    SR_GLOBAL const sr_tap *taps; /* [panel][room], in whole groups */
    sr_zone_axis across, down;
    int32_t room, unused;
} sr_filter;
SR_ASSERT_SIZE(sr_filter, 40);

SR_INLINE int sr_panel_count(sr_zone_axis axis)
{
    return sr_imax(axis.count - 1, 1);
}

SR_INLINE int sr_panel_at(sr_zone_axis axis, int pixel)
{
    return sr_imin(sr_imax(pixel - axis.first, 0) / axis.step, sr_panel_count(axis) - 1);
}

SR_INLINE SR_GLOBAL const sr_tap *sr_panel_taps(SR_CONSTANT sr_filter *f, int column, int row)
{
    return f->taps + (int64_t)(row * sr_panel_count(f->across) + column) * f->room;
}

/* 0 to 1: the share of the panel's second zone. */
SR_INLINE float sr_panel_share(sr_zone_axis axis, int panel, float pixel)
{
    return sr_clamp((pixel - (float)(axis.first + panel * axis.step)) * (1 / (float)axis.step), 0,
                    1);
}

typedef struct {
    float left[SR_TAP_GROUP], right[SR_TAP_GROUP]; /* weights at either side of the panel */
    int offsets[SR_TAP_GROUP];                     /* floats */
} sr_tap_group;

/* `lower` is the share of the lower zones. The steps are those of a point down, and across. */
SR_INLINE sr_tap_group sr_blend_taps(SR_GLOBAL const sr_tap *first, float lower, int down,
                                     int across)
{
    const sr_stored_group stored = *(SR_GLOBAL const sr_stored_group *)first;
    const sr_tap *taps = stored.taps;
    sr_tap_group group;
    SR_UNROLL
    for (int k = 0; k < SR_TAP_GROUP; k++) {
        group.left[k] = sr_mix(taps[k].weights[0], taps[k].weights[2], lower);
        group.right[k] = sr_mix(taps[k].weights[1], taps[k].weights[3], lower);
        group.offsets[k] = taps[k].dy * down + taps[k].dx * across;
    }
    return group;
}

/* `right` is the share of the zones to the right. */
SR_INLINE float sr_add_taps(float sum, const sr_tap_group *group, float right,
                            SR_GLOBAL const float *at)
{
    SR_UNROLL
    for (int k = 0; k < SR_TAP_GROUP; k++)
        sum += sr_mix(group->left[k], group->right[k], right) * at[group->offsets[k]];
    return sum;
}

typedef struct {
    sr_filter filter;
    sr_planes from, to;
    sr_planes rest;    /* of sr_convolve: gets `from` less `to`, if it has an origin */
    sr_planes shares;  /* of sr_correlate: factors for three planes of `to`; without, it has one */
    int32_t left, top; /* of the planes' origin, on the sensor; `left` is a multiple of 32 */
    float gain;        /* of sr_correlate */
    int32_t unused;
} sr_convolve_args;
SR_ASSERT_SIZE(sr_convolve_args, 120);

typedef sr_convolve_args sr_correlate_args;

/* Sums `planes` planes under the taps, which are mirrored where `sign` is 1 instead of -1. */
SR_INLINE void sr_sum_taps(SR_CONSTANT sr_convolve_args *a, int x, int y, int sign, int planes,
                           float sums[][SR_LANES])
{
    SR_CONSTANT sr_filter *f = &a->filter;
    const int column = sr_panel_at(f->across, a->left + x);
    const int row = sr_panel_at(f->down, a->top + y);
    SR_GLOBAL const sr_tap *taps = sr_panel_taps(f, column, row);
    const float lower = sr_panel_share(f->down, row, (float)(a->top + y));
    SR_GLOBAL const float *here = sr_at(&a->from, x, y, 0);
    float right[SR_LANES];
    SR_EACH_LANE (lane)
        right[lane] = sr_panel_share(f->across, column, (float)(a->left + x + lane));
    for (int n = SR_TAP_GROUP; n < SR_TAP_GROUP + taps->dx; n += SR_TAP_GROUP) {
        const sr_tap_group group = sr_blend_taps(taps + n, lower, sign * a->from.stride, sign);
        SR_EACH_LANE (lane) {
            SR_UNROLL
            for (int plane = 0; plane < planes; plane++)
                sums[plane][lane] = sr_add_taps(sums[plane][lane], &group, right[lane],
                                                here + (int64_t)plane * a->from.plane + lane);
        }
    }
}

/* Run, of three planes. */
SR_INLINE void sr_convolve(SR_CONSTANT sr_convolve_args *a, int x, int y, int z)
{
    float sums[3][SR_LANES] = {{0}};
    sr_sum_taps(a, x, y, -1, 3, sums);
    SR_UNROLL
    for (int plane = 0; plane < 3; plane++) {
        SR_GLOBAL float *to = sr_at(&a->to, x, y, plane);
        SR_EACH_LANE (lane)
            to[lane] = sums[plane][lane];
        if (!a->rest.origin)
            continue;
        SR_GLOBAL const float *from = sr_at(&a->from, x, y, plane);
        SR_GLOBAL float *rest = sr_at(&a->rest, x, y, plane);
        SR_EACH_LANE (lane)
            rest[lane] = from[lane] - sums[plane][lane];
    }
}

/* Run. The transpose of the convolution, of one plane; it is added to `to`. */
SR_INLINE void sr_correlate(SR_CONSTANT sr_convolve_args *a, int x, int y, int z)
{
    float sums[1][SR_LANES] = {{0}};
    sr_sum_taps(a, x, y, 1, 1, sums);
    for (int plane = 0; plane < (a->shares.origin ? 3 : 1); plane++) {
        SR_GLOBAL float *to = sr_at(&a->to, x, y, plane);
        SR_GLOBAL const float *shares = a->shares.origin ? sr_at(&a->shares, x, y, plane) : to;
        SR_EACH_LANE (lane) {
            const float share = shares[lane];
            to[lane] += a->gain * sums[0][lane] * (a->shares.origin ? share : 1);
        }
    }
}

#endif

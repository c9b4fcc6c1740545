/* A demosaiced frame, moved by its smooth flow onto the reference's pixels. */
#ifndef SR_KERNELS_WARP_H
#define SR_KERNELS_WARP_H

#include "kernels/flow.h"
#include "kernels/planes.h"

/* The plane after red, green and blue: 0 beyond the frame's edge, and where it clips and others
 * do not. */
enum { SR_WARPED_WEIGHT = 3, SR_WARPED_PLANES };

typedef struct {
    sr_planes from, to;
    sr_planes solved; /* like `to`; if there, it stands in for what is clipped, where brighter */
    sr_flow flow;
    sr_bands bands;
    int32_t frame;
    int32_t left, top;               /* the corner of `to`, on the reference's sensor */
    int32_t from_left, from_top;     /* that of `from`, on the frame's */
    int32_t from_width, from_height; /* at least 4 */
    int32_t sensor_width, sensor_height;
    float weight, weight_beyond; /* within the frame's edge, and outside it */
    float per_ceiling[3];        /* one over the values that are clipped; 0 to keep those */
    /* One over green's ceiling, or 0. Light at and beside that is made white: once other frames
     * thin it, nothing tells that its colour came from clipping. */
    float per_white;
    int32_t unused;
} sr_warp_frame_args;
SR_ASSERT_SIZE(sr_warp_frame_args, 144);

SR_INLINE float sr_cubic_at(SR_GLOBAL const float *plane, int corner, int stride,
                            float across[4][SR_LANES], float down[4][SR_LANES], int lane)
{
    float sum = 0;
    SR_UNROLL
    for (int k = 0; k < 4; k++) {
        const int n = corner + k * stride;
        sum += down[k][lane] * (across[0][lane] * plane[n] + across[1][lane] * plane[n + 1] +
                                across[2][lane] * plane[n + 2] + across[3][lane] * plane[n + 3]);
    }
    return sum;
}

/* Run; a point is a pixel. `left` is a multiple of 32, so that a run lies between two nodes. */
SR_INLINE void sr_warp_frame(SR_CONSTANT sr_warp_frame_args *a, int x, int y, int z)
{
    const int left = a->left + x, top = a->top + y, stride = a->from.stride;
    const sr_patch patch = sr_patch_at(&a->flow, a->frame, left, top);
    const float weight = a->weight, weight_beyond = a->weight_beyond;
    float across[4][SR_LANES], down[4][SR_LANES], gains[SR_LANES], weights[SR_LANES],
        fullest[SR_LANES];
    int corners[SR_LANES];
    SR_EACH_LANE (lane) {
        const sr_node flow = sr_flow_in_patch(&patch, left + lane, top);
        const int column = left + lane + (flow.dx >> SR_FLOW_BITS),
                  row = top + (flow.dy >> SR_FLOW_BITS);
        float right[4], lower[4];
        sr_cubic_weights((float)(flow.dx & (SR_FLOW_ONE - 1)) / SR_FLOW_ONE, right);
        sr_cubic_weights((float)(flow.dy & (SR_FLOW_ONE - 1)) / SR_FLOW_ONE, lower);
        SR_UNROLL
        for (int k = 0; k < 4; k++) {
            across[k][lane] = right[k];
            down[k][lane] = lower[k];
        }
        corners[lane] = sr_iclamp(row - 1 - a->from_top, 0, a->from_height - 4) * stride +
                        sr_iclamp(column - 1 - a->from_left, 0, a->from_width - 4);
        const bool inside =
            (column >= 0) & (row >= 0) & (column < a->sensor_width) & (row < a->sensor_height);
        weights[lane] = inside ? weight : weight_beyond;
        gains[lane] = flow.gain;
        fullest[lane] = 0;
    }
    if (a->bands.gains)
        SR_EACH_LANE (lane)
            gains[lane] *= sr_band_gain(&a->bands, a->frame, (float)(left + lane), (float)top);
    int scattered = 0; /* most runs read side by side, which is several times faster */
    for (int lane = 0; lane < SR_LANES; lane++)
        scattered |= corners[lane] - lane - corners[0];
    SR_KEEP_ROLLED
    for (int color = 0; color < 3; color++) {
        SR_GLOBAL const float *plane = sr_at(&a->from, 0, 0, color);
        const float per_ceiling = a->per_ceiling[color];
        float values[SR_LANES];
        SR_GLOBAL float *to = sr_at(&a->to, x, y, color);
        if (scattered) {
            SR_EACH_LANE (lane)
                values[lane] = sr_cubic_at(plane, corners[lane], stride, across, down, lane);
        } else {
            SR_EACH_LANE (lane)
                values[lane] =
                    sr_cubic_at(plane + corners[0] + lane, 0, stride, across, down, lane);
        }
        SR_EACH_LANE (lane) {
            to[lane] = values[lane] * gains[lane];
            fullest[lane] = sr_max(fullest[lane], values[lane] * per_ceiling);
        }
    }
    SR_GLOBAL float *to = sr_at(&a->to, x, y, SR_WARPED_WEIGHT);
    SR_EACH_LANE (lane) {
        fullest[lane] = sr_ramp(fullest[lane], SR_WARP_CLIP_FROM, (1 + SR_WARP_CLIP_FROM) / 2);
        to[lane] = weights[lane] * (a->solved.origin ? 1 : 1 - fullest[lane]);
    }
    const int64_t plane = a->to.plane;
    for (int lane = 0; lane < SR_LANES && a->per_white > 0; lane++) {
        SR_GLOBAL float *rgb = sr_at(&a->to, x + lane, y, 0);
        float peak = 0;
        for (int n = 0; n < 16; n++)
            peak = sr_max(peak, sr_at(&a->from, n % 4, n / 4, 1)[corners[lane]]);
        const float most = peak * a->per_white > 0.99f ? rgb[plane] : 1e30f;
        for (int color = 0; color < 3; color++) {
            const float white = sr_min(rgb[color * plane], most),
                        solved = a->solved.origin ? *sr_at(&a->solved, x + lane, y, color) : white;
            rgb[color * plane] = white + fullest[lane] * sr_max(solved - white, 0);
        }
    }
}

#endif

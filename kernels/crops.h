/* Small grey pictures of one spot in each frame, moved onto the reference, to tell their blur. */
#ifndef SR_KERNELS_CROPS_H
#define SR_KERNELS_CROPS_H

#include "kernels/flow.h"
#include "kernels/mosaic.h"
#include "kernels/planes.h"

/* Pixels around a crop that its window holds too, for roll and for interpolation. */
enum { SR_CROP_RIM = 16 };

/* One crop of one frame. */
typedef struct {
    sr_raw frame;
    int32_t index;     /* of the frame */
    int32_t left, top; /* on the reference; `left` is on a node */
    int32_t x, y;      /* whole pixels from there to its window */
    int32_t unused;
} sr_cut;
SR_ASSERT_SIZE(sr_cut, 64);

typedef struct {
    SR_GLOBAL const sr_cut *cuts;
    sr_mosaic mosaic;
    sr_flow flow;
    sr_planes windows, crops; /* [cut]; the windows have a rim */
    float balance[3];
    float ceiling; /* before balancing; all frames are cut alike */
} sr_crop_args;
SR_ASSERT_SIZE(sr_crop_args, 120);

typedef sr_crop_args sr_cut_window_args, sr_warp_crop_args;

/* Run; z counts cuts. A balanced mosaic is brightness, but for colour near its own frequency. */
SR_INLINE void sr_cut_window(SR_CONSTANT sr_crop_args *a, int x, int y, int z)
{
    SR_CONSTANT sr_mosaic *m = &a->mosaic;
    const sr_cut cut = a->cuts[z];
    const sr_raw raw = cut.frame;
    const int left = cut.left + cut.x + x, plane = m->planes / 2;
    const int row = sr_fold(cut.top + cut.y + y, raw.top, raw.bottom, m->period_y, m->inverse_y);
    const uint32_t colors = sr_row_colors(m, row);
    int sites[SR_LANES], samples[SR_LANES];
    float balances[SR_LANES];
    SR_EACH_LANE (lane) {
        const int column = sr_fold(left + lane, raw.left, raw.right, m->period_x, m->inverse_x);
        sites[lane] = sr_site(&raw, m, column, row, plane);
        balances[lane] = sr_by_color(a->balance, sr_color_in_row(m, colors, column) + plane);
    }
    SR_UNROLL
    for (int lane = 0; lane < SR_LANES; lane++)
        samples[lane] = raw.samples[sites[lane]];
    SR_GLOBAL float *window = sr_at(&a->windows, x, y, z);
    SR_EACH_LANE (lane)
        window[lane] =
            sr_min(((float)samples[lane] - raw.black) * raw.gain, a->ceiling) * balances[lane];
}

/* Lagrange's weights of the points from -2 to 3. With fewer, interpolation would pass for blur. */
SR_INLINE void sr_quintic_weights(float t, float weights[6])
{
    const float inner = t * (t - 1), middle = (t + 1) * (t - 2), outer = (t + 2) * (t - 3);
    weights[0] = inner * middle * (t - 3) * (-1.0f / 120);
    weights[1] = inner * outer * (t - 2) * (1.0f / 24);
    weights[2] = middle * outer * (t - 1) * (-1.0f / 12);
    weights[3] = middle * outer * t * (1.0f / 12);
    weights[4] = inner * outer * (t + 1) * (-1.0f / 24);
    weights[5] = inner * middle * (t + 2) * (1.0f / 120);
}

/* Run; z counts cuts. Points lie a quarter pixel off the reference's, so that it too is
 * interpolated. Those between two nodes share their whole shift, which allows 4 degrees of roll. */
SR_INLINE void sr_warp_crop(SR_CONSTANT sr_crop_args *a, int x, int y, int z)
{
    enum { QUARTER = SR_FLOW_ONE / 4, LOW = 2 - SR_CROP_RIM, HIGH = SR_CROP_RIM - 3 };
    const sr_cut cut = a->cuts[z];
    const sr_patch patch = sr_patch_at(&a->flow, cut.index, cut.left + x, cut.top + y);
    const sr_node middle = sr_flow_in_patch(&patch, SR_NODE_STEP / 2, cut.top + y);
    const int right = sr_iclamp(((middle.dx + QUARTER) >> SR_FLOW_BITS) - cut.x, LOW, HIGH);
    const int below = sr_iclamp(((middle.dy + QUARTER) >> SR_FLOW_BITS) - cut.y, LOW, HIGH);
    const int from_x = (cut.x + right) * SR_FLOW_ONE - QUARTER;
    const int from_y = (cut.y + below) * SR_FLOW_ONE - QUARTER;
    SR_GLOBAL const float *window = sr_at(&a->windows, x + right - 2, y + below - 2, z);
    SR_GLOBAL float *crop = sr_at(&a->crops, x, y, z);
    SR_EACH_LANE (lane) {
        const sr_node flow = sr_flow_in_patch(&patch, x + lane, cut.top + y);
        float across[6], down[6], sum = 0;
        sr_quintic_weights(sr_clamp((float)(flow.dx - from_x) / SR_FLOW_ONE, -1.5f, 2.5f), across);
        sr_quintic_weights(sr_clamp((float)(flow.dy - from_y) / SR_FLOW_ONE, -1.5f, 2.5f), down);
        SR_UNROLL
        for (int n = 0; n < 36; n++)
            sum += down[n / 6] * across[n % 6] *
                   window[(int64_t)(n / 6) * a->windows.stride + n % 6 + lane];
        crop[lane] = sum;
    }
}

#endif

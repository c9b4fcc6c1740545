/* The finished motion of a frame: where each point of the reference lies in it.
 *
 * Binning is discontinuous, so the flow is kept in fixed point on one grid over the whole frame,
 * and positions come from it in integers; they then do not depend on how the work is cut up.
 */
#ifndef SR_KERNELS_FLOW_H
#define SR_KERNELS_FLOW_H

#include "kernels/math.h"

/* Node n lies on the left (or upper) edge of sensor pixel SR_NODE_STEP * (n - 1). */
enum { SR_NODE_STEP = 32, SR_FLOW_BITS = 12, SR_FLOW_ONE = 1 << SR_FLOW_BITS };

typedef struct {
    int32_t dx, dy; /* sensor pixels times SR_FLOW_ONE */
    float gain;     /* brings the frame's brightness here to the reference's */
    /* Not 0 where this flow fails between the node and the next ones to the right and below, so
     * that each patch there gets a flow of its own (shifts.h). It is the pixels by which that may
     * differ. */
    int32_t restless;
} sr_node;

typedef struct {
    SR_GLOBAL sr_node *nodes; /* [frame][row][column] */
    int32_t columns, rows;
} sr_flow;

SR_INLINE int32_t sr_to_fixed(float pixels)
{
    return sr_floor(sr_clamp(pixels, -1e5f, 1e5f) * SR_FLOW_ONE + 0.5f);
}

SR_INLINE SR_GLOBAL const sr_node *sr_node_before(SR_CONSTANT sr_flow *flow, int frame, int x,
                                                  int y)
{
    const int column = sr_iclamp((x + SR_NODE_STEP) / SR_NODE_STEP, 0, flow->columns - 2);
    const int row = sr_iclamp((y + SR_NODE_STEP) / SR_NODE_STEP, 0, flow->rows - 2);
    return flow->nodes + ((int64_t)frame * flow->rows + row) * flow->columns + column;
}

/* Flickering light and a rolling shutter leave bands. These gains even them out, one for every
 * SR_BAND_STEP rows of the reference in each of SR_BAND_PARTS parts of its width. */
enum { SR_BAND_STEP = 4, SR_BAND_PARTS = 8 };

typedef struct {
    SR_GLOBAL float *gains; /* [frame][band][part]; NULL where there is no banding */
    int32_t count;
    float parts_per_pixel;
} sr_bands;

SR_INLINE float sr_band_gain(SR_CONSTANT sr_bands *bands, int frame, float x, float y)
{
    const float down = (y - 0.5f) / SR_BAND_STEP, across = x * bands->parts_per_pixel - 0.5f;
    const int band = sr_iclamp((int)down, 0, bands->count - 2),
              part = sr_iclamp((int)across, 0, SR_BAND_PARTS - 2), below = part + SR_BAND_PARTS;
    const float right = sr_clamp(across - (float)part, 0, 1);
    SR_GLOBAL const float *gains =
        bands->gains + ((int64_t)frame * bands->count + band) * SR_BAND_PARTS;
    return sr_mix(sr_mix(gains[part], gains[part + 1], right),
                  sr_mix(gains[below], gains[below + 1], right),
                  sr_clamp(down - (float)band, 0, 1));
}

/* The four nodes around a point. */
typedef struct {
    sr_node corner[4];
} sr_patch;

SR_INLINE sr_patch sr_patch_at(SR_CONSTANT sr_flow *flow, int frame, int x, int y)
{
    SR_GLOBAL const sr_node *at = sr_node_before(flow, frame, x, y);
    const sr_patch patch = {{at[0], at[1], at[flow->columns], at[flow->columns + 1]}};
    return patch;
}

/* Fractions are in 128ths of the node step. */
SR_INLINE int sr_blend_fixed(int from, int to, int fraction)
{
    return from + ((to - from) * fraction >> 7);
}

/* At the point a quarter pixel right of and below the centre of pixel (x, y): the middle of that
 * pixel's four cells. */
SR_INLINE sr_node sr_flow_in_patch(const sr_patch *patch, int x, int y)
{
    const sr_node *c = patch->corner;
    const int right = 4 * (x & (SR_NODE_STEP - 1)) + 3, down = 4 * (y & (SR_NODE_STEP - 1)) + 3;
    const float right_share = (float)right / 128, down_share = (float)down / 128;
    const sr_node node = {sr_blend_fixed(sr_blend_fixed(c[0].dx, c[2].dx, down),
                                         sr_blend_fixed(c[1].dx, c[3].dx, down), right),
                          sr_blend_fixed(sr_blend_fixed(c[0].dy, c[2].dy, down),
                                         sr_blend_fixed(c[1].dy, c[3].dy, down), right),
                          sr_mix(sr_mix(c[0].gain, c[2].gain, down_share),
                                 sr_mix(c[1].gain, c[3].gain, down_share), right_share),
                          c[0].restless};
    return node;
}

SR_INLINE sr_node sr_flow_at(SR_CONSTANT sr_flow *flow, int frame, int x, int y)
{
    const sr_patch patch = sr_patch_at(flow, frame, x, y);
    return sr_flow_in_patch(&patch, x, y);
}

#endif

/* Follows the flow: for each pixel of the reference, the one sample of a frame that falls on it. */
#ifndef SR_KERNELS_TAKE_H
#define SR_KERNELS_TAKE_H

#include "kernels/defects.h"
#include "kernels/dense.h"

/* The value of a clipped sample: it says only that the light was at least the frame's white. */
#define SR_CLIPPED 1e30f

/* A place holds a sample's colour, and its position within the pixel's four cells in 128ths of a
 * pixel, where SR_PLACE_CENTER is the pixel's centre. */
enum { SR_NO_COLOR = 3, SR_PLACE_CENTER = 32 };

SR_INLINE int sr_place_x(int place)
{
    return place & 127;
}

SR_INLINE int sr_place_y(int place)
{
    return place >> 7 & 127;
}

SR_INLINE int sr_place_color(int place)
{
    return place >> 14;
}

/* The samples of a batch of frames, over a region. */
typedef struct {
    SR_GLOBAL float *values; /* [frame][plane][y][x], white-balanced, at the reference's exposure */
    SR_GLOBAL uint16_t *places; /* [frame][y][x] */
    int32_t width, height;
    int32_t planes, frame_count;
} sr_taken;

SR_INLINE SR_GLOBAL float *sr_taken_values(SR_CONSTANT sr_taken *taken, int x, int y, int frame,
                                           int plane)
{
    const int64_t row = (frame * taken->planes + plane) * taken->height + y;
    return taken->values + row * taken->width + x;
}

SR_INLINE SR_GLOBAL uint16_t *sr_taken_places(SR_CONSTANT sr_taken *taken, int x, int y, int frame)
{
    const int64_t row = frame * taken->height + y;
    return taken->places + row * taken->width + x;
}

typedef struct {
    sr_raw frames[SR_BATCH];
    int32_t indices[SR_BATCH];
    sr_pose poses[SR_BATCH];
    sr_mosaic mosaic;
    sr_flow flow;
    sr_planes dense; /* has no origin where the smooth flow is followed throughout */
    sr_bands bands;
    sr_defect_map defects; /* a mended sample is a guess, so it is not taken; may have no words */
    sr_taken taken;
    int32_t left,
        top; /* of the region, on the sensor; multiples of SR_NODE_STEP and SR_TAKE_ROWS */
    float balance[3];
    int32_t unused;
} sr_take_args;
SR_ASSERT_SIZE(sr_take_args, 1800);

/* One coordinate of a place. The site lies (along, across) from where the flow lands, in the
 * frame's axes. In the reference's that is (I + J)^-1 times as much, or nearly (I - J), where J is
 * the flow's Jacobian: the slopes, which are given per node step. */
SR_INLINE int sr_unrolled(int along, int across, int slope_along, int slope_across)
{
    enum { NODE_STEP_BITS = 5, TO_PLACE = SR_FLOW_BITS - 7, HALF_PLACE = 1 << (TO_PLACE - 1) };
    const int turned =
        along - ((along * slope_along + across * slope_across) >> (SR_FLOW_BITS + NODE_STEP_BITS));
    return sr_iclamp((turned + SR_FLOW_ONE / 2 + HALF_PLACE) >> TO_PLACE, 0, 127);
}

/* The flow of a row of a run, in fixed point, and its slopes per node step. */
typedef struct {
    int dx[SR_LANES], dy[SR_LANES];
    float gain[SR_LANES];
    int dx_x, dx_y, dy_x, dy_y;
} sr_row_flow;

SR_INLINE void sr_follow_nodes(const sr_patch *patch, int x, int y, sr_row_flow *flow)
{
    const sr_node *c = patch->corner;
    SR_EACH_LANE (lane) {
        const sr_node node = sr_flow_in_patch(patch, x + lane, y);
        flow->dx[lane] = node.dx;
        flow->dy[lane] = node.dy;
        flow->gain[lane] = node.gain;
    }
    flow->dx_x = c[1].dx - c[0].dx;
    flow->dx_y = c[2].dx - c[0].dx;
    flow->dy_x = c[1].dy - c[0].dy;
    flow->dy_y = c[2].dy - c[0].dy;
}

/* Replaces all but the gain. `patches` holds the dense flow's planes, for each lane. */
SR_INLINE void sr_follow_patches(const float *patches, sr_pose pose, int x, int y,
                                 sr_row_flow *flow)
{
    SR_EACH_LANE (lane) {
        const sr_shift affine = sr_pose_at(&pose, (float)(x + lane) + 0.25f, (float)y + 0.25f);
        const sr_shift shift = sr_pixel_shift(patches + lane, SR_LANES, (x + lane) & (SR_PATCH - 1),
                                              y & (SR_PATCH - 1));
        flow->dx[lane] = sr_floor((affine.x + shift.x) * SR_FLOW_ONE + 0.5f);
        flow->dy[lane] = sr_floor((affine.y + shift.y) * SR_FLOW_ONE + 0.5f);
    }
    flow->dx_x = sr_to_fixed(SR_NODE_STEP * pose.dx[1]);
    flow->dx_y = sr_to_fixed(SR_NODE_STEP * pose.dx[2]);
    flow->dy_x = sr_to_fixed(SR_NODE_STEP * pose.dy[1]);
    flow->dy_y = sr_to_fixed(SR_NODE_STEP * pose.dy[2]);
}

/* Where the samples of a row of a run lie. */
typedef struct {
    int sites[SR_LANES], colors[SR_LANES], places[SR_LANES];
    int defect_words[SR_LANES], defect_bits[SR_LANES];
    float gains[SR_LANES];
} sr_row_sites;

SR_INLINE void sr_locate_row(SR_CONSTANT sr_take_args *a, const sr_raw *raw,
                             const sr_row_flow *flow, int x, int y, int z, sr_row_sites *row)
{
    SR_CONSTANT sr_mosaic *m = &a->mosaic;
    const float gain = raw->gain;
    SR_EACH_LANE (lane) {
        const int middle_x = flow->dx[lane] + SR_FLOW_ONE / 4,
                  middle_y = flow->dy[lane] + SR_FLOW_ONE / 4;
        const int whole_x = (middle_x + SR_FLOW_ONE / 2 - 1) >> SR_FLOW_BITS;
        const int whole_y = (middle_y + SR_FLOW_ONE / 2 - 1) >> SR_FLOW_BITS;
        const int off_x = whole_x * SR_FLOW_ONE - middle_x,
                  off_y = whole_y * SR_FLOW_ONE - middle_y;
        const int site_x = a->left + x + lane + whole_x, site_y = a->top + y + whole_y;
        const int inner_x = sr_iclamp(site_x, raw->left, raw->right - 1);
        const int inner_y = sr_iclamp(site_y, raw->top, raw->bottom - 1);
        const int color = sr_color_at(m, inner_x, inner_y);
        const bool inside = (inner_x == site_x) & (inner_y == site_y);
        row->sites[lane] = sr_site(raw, m, inner_x, inner_y, 0);
        row->colors[lane] = color;
        row->defect_words[lane] = inner_y * (int)a->defects.stride + (inner_x >> 5);
        row->defect_bits[lane] = inner_x & 31;
        row->gains[lane] = gain * flow->gain[lane];
        row->places[lane] = (inside ? color : SR_NO_COLOR) << 14 |
                            sr_unrolled(off_y, off_x, flow->dy_y, flow->dy_x) << 7 |
                            sr_unrolled(off_x, off_y, flow->dx_x, flow->dx_y);
    }
    const int index = a->indices[z];
    if (a->bands.gains)
        SR_EACH_LANE (lane)
            row->gains[lane] *=
                sr_band_gain(&a->bands, index, (float)(a->left + x + lane), (float)(a->top + y));
}

enum { SR_TAKE_ROWS = SR_PATCH };

/* All rows are read before any is written, so that a GPU waits for them together. */
SR_INLINE void sr_take_rows(SR_CONSTANT sr_take_args *a, const sr_raw *raw,
                            sr_row_sites rows[SR_TAKE_ROWS], int x, int y, int z)
{
    if (a->defects.words) {
        SR_UNROLL_ON_GPU
        for (int j = 0; j < SR_TAKE_ROWS; j++)
            SR_EACH_LANE (lane) {
                const uint32_t word = a->defects.words[rows[j].defect_words[lane]];
                rows[j].places[lane] |= (int)(word >> rows[j].defect_bits[lane] & 1) * SR_NO_COLOR
                                        << 14;
            }
    }
    SR_KEEP_ROLLED
    for (int plane = 0; plane < a->mosaic.planes; plane++) {
        SR_GLOBAL const uint16_t *channel = raw->samples + sr_imin(plane, a->mosaic.channels - 1);
        int samples[SR_TAKE_ROWS][SR_LANES];
        SR_UNROLL_ON_GPU
        for (int j = 0; j < SR_TAKE_ROWS; j++) {
            sr_foresee(channel + rows[j].sites[SR_LANES - 1] + SR_TAKE_ROWS * raw->stride, 1);
            sr_foresee(sr_taken_values(&a->taken, x, y + j + SR_TAKE_ROWS, z, plane), 4 * SR_LANES);
            SR_UNROLL
            for (int lane = 0; lane < SR_LANES; lane++)
                samples[j][lane] = channel[rows[j].sites[lane]];
        }
        SR_UNROLL_ON_GPU
        for (int j = 0; j < SR_TAKE_ROWS; j++) {
            SR_GLOBAL float *values = sr_taken_values(&a->taken, x, y + j, z, plane);
            SR_EACH_LANE (lane) {
                const float sample = (float)samples[j][lane];
                const float value = (sample - raw->black) * rows[j].gains[lane] *
                                    sr_by_color(a->balance, rows[j].colors[lane] + plane);
                values[lane] = sample >= raw->white ? SR_CLIPPED : value;
            }
        }
    }
    SR_UNROLL_ON_GPU
    for (int j = 0; j < SR_TAKE_ROWS; j++) {
        SR_GLOBAL uint16_t *places = sr_taken_places(&a->taken, x, y + j, z);
        SR_EACH_LANE (lane)
            places[lane] = (uint16_t)rows[j].places[lane];
    }
}

/* Run; a point is a column of SR_TAKE_ROWS pixels, and z counts frames. */
SR_INLINE void sr_take(SR_CONSTANT sr_take_args *a, int x, int rows, int z)
{
    const sr_raw raw = a->frames[z];
    const int y = SR_TAKE_ROWS * rows;
    const sr_patch patch = sr_patch_at(&a->flow, a->indices[z], a->left + x, a->top + y);
    const bool dense =
        a->dense.origin && sr_has_dense_flow(&patch, &a->mosaic, a->left + x, a->top + y);
    float patches[SR_TAKEN_PLANES][SR_LANES];
    if (dense) {
        SR_UNROLL
        for (int plane = 0; plane < SR_TAKEN_PLANES; plane++) {
            SR_GLOBAL const float *from =
                sr_at(&a->dense, x / SR_PATCH, rows, SR_SPLIT_PLANES * z + plane);
            SR_UNROLL
            for (int lane = 0; lane < SR_LANES; lane++)
                patches[plane][lane] = from[lane / SR_PATCH];
        }
    }
    sr_row_sites sites[SR_TAKE_ROWS];
    SR_UNROLL_ON_GPU
    for (int row = 0; row < SR_TAKE_ROWS; row++) {
        sr_row_flow flow;
        sr_follow_nodes(&patch, a->left + x, a->top + y + row, &flow);
        if (dense)
            sr_follow_patches(&patches[0][0], a->poses[z], a->left + x, a->top + y + row, &flow);
        sr_locate_row(a, &raw, &flow, x, y + row, z, &sites[row]);
    }
    sr_take_rows(a, &raw, sites, x, y, z);
}

#endif

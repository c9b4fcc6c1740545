/* The finished flow of each pixel, where the smooth flow is restless. */
#ifndef SR_KERNELS_DENSE_H
#define SR_KERNELS_DENSE_H

#include "kernels/mosaic.h"
#include "kernels/planes.h"
#include "kernels/pose.h"

enum { SR_PATCH = 4 };

/* Planes for each frame, with a point for each patch. A set of pixels is a bit for each, as a
 * number. */
enum {
    SR_OWN_X, /* the patch's shift from the pose */
    SR_OWN_Y,
    SR_SLOPE_ACROSS, /* of that, as packed pairs */
    SR_SLOPE_DOWN,
    SR_RIVAL_X, /* on an outline, the shift of the other side */
    SR_RIVAL_Y,
    SR_RIVAL_PIXELS, /* those that follow it: a bit for each, as a number */
    SR_TAKEN_PLANES,
    SR_FREEDOM = SR_TAKEN_PLANES, /* 0 to 1: how far the patch has left the smooth flow */
    SR_SPLIT_PLANES
};

/* At pixel (x, y), among these nodes. The right edge is decided at the node, since back ends differ
 * in the width of a run. */
SR_INLINE bool sr_has_dense_flow(const sr_patch *nodes, SR_CONSTANT sr_mosaic *m, int x, int y)
{
    return nodes->corner[0].restless && sr_is_on_sensor(m, x & -SR_NODE_STEP, y);
}

/* Of pixel (i, j) of a patch, whose values these are. */
SR_INLINE sr_shift sr_pixel_shift(SR_ANY float *patch, int64_t plane, int i, int j)
{
    const float across = patch[SR_SLOPE_ACROSS * plane], down = patch[SR_SLOPE_DOWN * plane];
    const float u = (float)i - 1.5f, v = (float)j - 1.5f;
    const float own_x = patch[SR_OWN_X * plane] + u * sr_first(across) + v * sr_first(down);
    const float own_y = patch[SR_OWN_Y * plane] + u * sr_second(across) + v * sr_second(down);
    const float rival_x = patch[SR_RIVAL_X * plane], rival_y = patch[SR_RIVAL_Y * plane];
    const bool rival = (int)patch[SR_RIVAL_PIXELS * plane] >> (SR_PATCH * j + i) & 1;
    const sr_shift shift = {rival ? rival_x : own_x, rival ? rival_y : own_y};
    return shift;
}

#endif

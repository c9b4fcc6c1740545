/* A frame's affine motion. Flows that jump are kept as shifts from it, which are even on each
 * surface. */
#ifndef SR_KERNELS_POSE_H
#define SR_KERNELS_POSE_H

#include "kernels/flow.h"

typedef struct {
    float x, y;
} sr_shift;

/* At sensor position (x, y) it is [0] + [1] * x + [2] * y. */
typedef struct {
    float dx[3], dy[3];
} sr_pose;

SR_INLINE sr_shift sr_pose_at(SR_ANY sr_pose *pose, float x, float y)
{
    const sr_shift shift = {pose->dx[0] + pose->dx[1] * x + pose->dx[2] * y,
                            pose->dy[0] + pose->dy[1] * x + pose->dy[2] * y};
    return shift;
}

/* How the smooth flow differs from the pose at a pixel. */
SR_INLINE sr_shift sr_bend(sr_node flow, SR_ANY sr_pose *pose, int x, int y)
{
    const sr_shift affine = sr_pose_at(pose, (float)x + 0.25f, (float)y + 0.25f);
    const sr_shift bend = {(float)flow.dx / SR_FLOW_ONE - affine.x,
                           (float)flow.dy / SR_FLOW_ONE - affine.y};
    return bend;
}

#endif

/* OpenCL's entry points for points and runs. Tiles and strips are their own. */
#include "kernels/gpu/opencl.h"
#include "kernels/list.h"

#define SHAPED_ENTRY(name, threads_x, threads_y, points_x, points_y)                               \
    SR_BEGIN(sr_##name##_entry, sr_##name##_args, threads_x, threads_y)                            \
        const int x = range_.x + (int)get_global_id(0), y = range_.y + (int)get_global_id(1);        \
        if (x < range_.z && y < range_.w)                                                            \
            sr_##name(a, x, y, (int)get_global_id(2));                                             \
    }
#define NO_ENTRY(unused, name)

SR_KERNELS_BY_SHAPE(SR_POINT_BLOCK, SR_POINT_BLOCK, NO_ENTRY, NO_ENTRY, SHAPED_ENTRY)

/* OpenCL's entry points. Those of tiles and strips are made by cmake/OpenClSource.cmake. */
#include "kernels/gpu/launch.h"
#include "kernels/list.h"

#define POINT_ENTRY(unused, name)                                                                  \
    __kernel SR_ENTRY(sr_##name##_entry, sr_##name##_args)                                         \
    {                                                                                              \
        const int x = range.x + (int)get_global_id(0), y = range.y + (int)get_global_id(1);        \
        if (x < range.z && y < range.w)                                                            \
            sr_##name(a, x, y, (int)get_global_id(2));                                             \
    }
#define NO_ENTRY(unused, name)

SR_KERNELS_BY_SHAPE(POINT_ENTRY, POINT_ENTRY, NO_ENTRY, NO_ENTRY, _)

/* CUDA's entry points for one group of kernels, which the build names. */
#include "kernels/math.h"
#include "kernels/range.h"

#include SR_GROUP_HEADER

#define SPECIAL(name) __nvvm_read_ptx_sreg_##name()
#define ENTRY(name) void sr_##name##_entry(const sr_##name##_args args, const sr_range range)

#define POINT_ENTRY(unused, name)                                                                  \
    extern "C" __attribute__((global)) ENTRY(name)                                                 \
    {                                                                                              \
        const int x = range.x0 + SPECIAL(ctaid_x) * SPECIAL(ntid_x) + SPECIAL(tid_x);              \
        const int y = range.y0 + SPECIAL(ctaid_y) * SPECIAL(ntid_y) + SPECIAL(tid_y);              \
        if (x < range.x1 && y < range.y1)                                                          \
            sr_##name(&args, x, y, SPECIAL(ctaid_z));                                              \
    }

#define BLOCK_ENTRY(name, threads, width, height)                                                  \
    extern "C" __attribute__((global, launch_bounds(threads))) ENTRY(name)                         \
    {                                                                                              \
        const int x = range.x0 + SPECIAL(ctaid_x) * (width);                                       \
        const int y = range.y0 + SPECIAL(ctaid_y) * (height);                                      \
        const sr_tile tile = {x, y, (int)SPECIAL(ctaid_z), sr_imin(width, range.x1 - x),           \
                              sr_imin(height, range.y1 - y)};                                      \
        sr_##name(&args, tile);                                                                    \
    }
#define TILE_ENTRY(unused, name) BLOCK_ENTRY(name, SR_BLOCK_THREADS, SR_TILE_W, SR_TILE_H)
#define STRIP_HEIGHT ((range.y1 - range.y0 - 1) / SPECIAL(nctaid_y) + 1)
#define STRIP_ENTRY(unused, name) BLOCK_ENTRY(name, SR_STRIP_COLUMNS, SR_STRIP_W, STRIP_HEIGHT)

SR_GROUP(POINT_ENTRY, POINT_ENTRY, TILE_ENTRY, STRIP_ENTRY, )

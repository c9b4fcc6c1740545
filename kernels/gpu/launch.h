/* What a launch through OpenCL hands over, and how an entry point begins. */
#ifndef SR_KERNELS_GPU_LAUNCH_H
#define SR_KERNELS_GPU_LAUNCH_H

#include "kernels/math.h"

#define SR_ENTRY(name, type) void name(SR_CONSTANT type *a, const int4 range)

#define SR_BEGIN_BLOCK(name, type, threads, block, width, height)                                  \
    __kernel __attribute__((reqd_work_group_size(threads, 1, 1))) SR_ENTRY(name, type)             \
    {                                                                                              \
        const sr_tile block = sr_block_of(range, width, height);

#define SR_BEGIN_tile(name, type)                                                                  \
    SR_BEGIN_BLOCK(name, type, SR_BLOCK_THREADS, tile, SR_TILE_W, SR_TILE_H)
#define SR_BEGIN_strip(name, type)                                                                 \
    SR_BEGIN_BLOCK(name, type, SR_STRIP_COLUMNS, strip, SR_STRIP_W,                                \
                   (range.w - range.y - 1) / (int)get_num_groups(1) + 1)

SR_INLINE sr_tile sr_block_of(int4 range, int width, int height)
{
    const int x = range.x + (int)get_group_id(0) * width;
    const int y = range.y + (int)get_group_id(1) * height;
    const sr_tile block = {x, y, (int)get_group_id(2), sr_imin(width, range.z - x),
                           sr_imin(height, range.w - y)};
    return block;
}

#endif

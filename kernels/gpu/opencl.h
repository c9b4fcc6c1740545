/* How an entry point begins under OpenCL; backend/opencl/queue.c is the other side. */
#ifndef SR_KERNELS_GPU_OPENCL_H
#define SR_KERNELS_GPU_OPENCL_H

#include "kernels/math.h"

/* The arguments hold addresses, which sr_locate has found. A driver keeps on the device only the
 * buffers that it is handed, and may move them in between, so each launch is handed those that its
 * arguments point into, with the places where they must still be. The range is x0, y0, x1, y1. */
#define SR_BEGIN(name, type, threads_x, threads_y)                                                 \
    __kernel __attribute__((reqd_work_group_size(threads_x, threads_y, 1))) void name(             \
        SR_CONSTANT type *a, const int4 range_, SR_GLOBAL ulong *have_moved_,                      \
        const ulong4 places_, SR_GLOBAL char *a_, SR_GLOBAL char *b_, SR_GLOBAL char *c_,          \
        SR_GLOBAL char *d_)                                                                        \
    {                                                                                              \
        if (((ulong)a_ ^ places_.x) | ((ulong)b_ ^ places_.y) | ((ulong)c_ ^ places_.z) |          \
            ((ulong)d_ ^ places_.w)) {                                                             \
            *have_moved_ = 1;                                                                      \
            return;                                                                                \
        }

/* cmake/OpenClSource.cmake puts these in place of the head of a tile's or a strip's function. */
#define SR_BEGIN_tile(name, type)                                                                  \
    SR_BEGIN(name, type, SR_BLOCK_THREADS, 1)                                                      \
    const sr_tile tile = sr_block_of(range_, SR_TILE_W, SR_TILE_H);
#define SR_BEGIN_strip(name, type)                                                                 \
    SR_BEGIN(name, type, SR_STRIP_COLUMNS, 1)                                                      \
    const sr_tile strip =                                                                          \
        sr_block_of(range_, SR_STRIP_W, (range_.w - range_.y - 1) / (int)get_num_groups(1) + 1);

SR_INLINE sr_tile sr_block_of(int4 range, int width, int height)
{
    const int x = range.x + (int)get_group_id(0) * width;
    const int y = range.y + (int)get_group_id(1) * height;
    const sr_tile block = {x, y, (int)get_group_id(2), sr_imin(width, range.z - x),
                           sr_imin(height, range.w - y)};
    return block;
}

__kernel void sr_locate(SR_GLOBAL char *buffer, SR_GLOBAL ulong *place)
{
    *place = (ulong)buffer;
}

#endif

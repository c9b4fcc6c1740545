/* Every kernel, once. Kernel NAME takes `sr_NAME_args`, and its GPU entry point is
 * `sr_NAME_entry(sr_NAME_args args, sr_range range)`. */
#ifndef SR_KERNELS_LIST_H
#define SR_KERNELS_LIST_H

#include "kernels/groups/alignment.h"
#include "kernels/groups/demosaic.h"
#include "kernels/groups/finishing.h"
#include "kernels/groups/frames.h"
#include "kernels/groups/gathering.h"
#include "kernels/groups/grain.h"
#include "kernels/groups/layer.h"
#include "kernels/groups/light.h"
#include "kernels/groups/modes.h"
#include "kernels/groups/network.h"
#include "kernels/groups/shake.h"
#include "kernels/groups/shifting.h"
#include "kernels/groups/solve.h"
#include "kernels/groups/tracking.h"
#include "kernels/range.h"

/* Each kernel with its shape (see dialect.h); X is passed through. The CPU and CUDA compile
 * each group apart. */
#define SR_KERNELS_BY_SHAPE(POINT, RUN, TILE, STRIP, X)                                            \
    SR_FRAMES_KERNELS(POINT, RUN, TILE, STRIP, X)                                                  \
    SR_LIGHT_KERNELS(POINT, RUN, TILE, STRIP, X)                                                   \
    SR_DEMOSAIC_KERNELS(POINT, RUN, TILE, STRIP, X)                                                \
    SR_ALIGNMENT_KERNELS(POINT, RUN, TILE, STRIP, X)                                               \
    SR_TRACKING_KERNELS(POINT, RUN, TILE, STRIP, X)                                                \
    SR_SHIFTING_KERNELS(POINT, RUN, TILE, STRIP, X)                                                \
    SR_GATHERING_KERNELS(POINT, RUN, TILE, STRIP, X)                                               \
    SR_MODES_KERNELS(POINT, RUN, TILE, STRIP, X)                                                   \
    SR_SHAKE_KERNELS(POINT, RUN, TILE, STRIP, X)                                                   \
    SR_SOLVE_KERNELS(POINT, RUN, TILE, STRIP, X)                                                   \
    SR_LAYER_KERNELS(POINT, RUN, TILE, STRIP, X)                                                   \
    SR_NETWORK_KERNELS(POINT, RUN, TILE, STRIP, X)                                                 \
    SR_GRAIN_KERNELS(POINT, RUN, TILE, STRIP, X)                                                   \
    SR_FINISHING_KERNELS(POINT, RUN, TILE, STRIP, X)

/* X(name, threads_x, threads_y, points_x, points_y): on a GPU, a block of threads_x by threads_y
 * threads covers points_x by points_y points of one z; a strip may have fewer rows. */
#define SR_POINT_BLOCK(X, name) X(name, 32, 4, 32, 4)
#define SR_TILE_BLOCK(X, name) X(name, SR_BLOCK_THREADS, 1, SR_GPU_TILE_W, SR_TILE_H)
#define SR_STRIP_BLOCK(X, name)                                                                    \
    X(name, SR_GPU_STRIP_COLUMNS, 1, SR_GPU_STRIP_COLUMNS - 2 * SR_STRIP_RIM, SR_GPU_STRIP_H)
#define SR_KERNELS(X)                                                                              \
    SR_KERNELS_BY_SHAPE(SR_POINT_BLOCK, SR_POINT_BLOCK, SR_TILE_BLOCK, SR_STRIP_BLOCK, X)

#ifndef __OPENCL_C_VERSION__

typedef enum {
#define SR_KERNEL_ID(name, ...) SR_KERNEL_##name,
    SR_KERNELS(SR_KERNEL_ID)
#undef SR_KERNEL_ID
        SR_KERNEL_COUNT
} sr_kernel;

static inline bool sr_is_strip(sr_kernel kernel)
{
#define SR_NO(unused, name) false,
#define SR_YES(unused, name) true,
    static const bool strips[SR_KERNEL_COUNT] = {
        SR_KERNELS_BY_SHAPE(SR_NO, SR_NO, SR_NO, SR_YES, )};
#undef SR_NO
#undef SR_YES
    return strips[kernel];
}

#endif

#endif

/* Every kernel, once. Kernel NAME takes `sr_NAME_args`, and its GPU entry point is
 * `sr_NAME_entry(sr_NAME_args args, sr_range range)`. */
#ifndef SR_KERNELS_LIST_H
#define SR_KERNELS_LIST_H

#include "kernels/banding.h"
#include "kernels/bin.h"
#include "kernels/bound.h"
#include "kernels/calibrate.h"
#include "kernels/copy.h"
#include "kernels/defects.h"
#include "kernels/defringe.h"
#include "kernels/demosaic.h"
#include "kernels/develop.h"
#include "kernels/fit.h"
#include "kernels/layers.h"
#include "kernels/noise.h"
#include "kernels/prealign.h"
#include "kernels/resample.h"
#include "kernels/sharpen.h"
#include "kernels/stack.h"
#include "kernels/start.h"
#include "kernels/steer.h"
#include "kernels/survey.h"
#include "kernels/sweep.h"

/* The points (x, y, z) that a launch covers; the upper ends are excluded, and z starts at 0. */
typedef struct {
    int32_t x0, y0, x1, y1, depth;
} sr_range;
SR_ASSERT_SIZE(sr_range, 20);

/* Each kernel with its shape (see dialect.h); X is passed through. */
#define SR_KERNELS_BY_SHAPE(POINT, RUN, TILE, STRIP, X)                                            \
    POINT(X, copy)                                                                                 \
    TILE(X, find_defects)                                                                          \
    POINT(X, mend)                                                                                 \
    TILE(X, grey)                                                                                  \
    TILE(X, shrink)                                                                                \
    POINT(X, survey)                                                                               \
    POINT(X, outline)                                                                              \
    POINT(X, find_peaks)                                                                           \
    POINT(X, thumbnail)                                                                            \
    RUN(X, cross_power)                                                                            \
    POINT(X, column_peaks)                                                                         \
    POINT(X, choose_pose)                                                                          \
    POINT(X, subdivide)                                                                            \
    POINT(X, match)                                                                                \
    POINT(X, sum_rows)                                                                             \
    POINT(X, fit_affine)                                                                           \
    POINT(X, apply_affine)                                                                         \
    POINT(X, spline_across)                                                                        \
    POINT(X, spline_down)                                                                          \
    POINT(X, apply_spline)                                                                         \
    POINT(X, fix_flow)                                                                             \
    POINT(X, stack)                                                                                \
    POINT(X, measure_bands)                                                                        \
    POINT(X, sample_noise)                                                                         \
    POINT(X, calibrate)                                                                            \
    TILE(X, bayer_green)                                                                           \
    TILE(X, bayer_red_blue)                                                                        \
    POINT(X, any_green)                                                                            \
    POINT(X, any_red_blue)                                                                         \
    RUN(X, take)                                                                                   \
    TILE(X, compare)                                                                               \
    POINT(X, consensus)                                                                            \
    TILE(X, reject)                                                                                \
    RUN(X, bin)                                                                                    \
    RUN(X, defringe)                                                                               \
    TILE(X, start)                                                                                 \
    STRIP(X, bound)                                                                                \
    STRIP(X, steer)                                                                                \
    STRIP(X, sweep)                                                                                \
    POINT(X, measure_edges)                                                                        \
    TILE(X, unroot)                                                                                \
    STRIP(X, sharpen)                                                                              \
    RUN(X, resample)                                                                               \
    TILE(X, develop)                                                                               \
    POINT(X, show_layer)                                                                           \
    POINT(X, sum_masks)

/* X(name, threads_x, threads_y, points_x, points_y): on a GPU, a block of threads_x by threads_y
 * threads covers points_x by points_y points of one z. */
#define SR_POINT_BLOCK(X, name) X(name, 32, 4, 32, 4)
#define SR_TILE_BLOCK(X, name) X(name, SR_BLOCK_THREADS, 1, SR_GPU_TILE_W, SR_TILE_H)
#define SR_STRIP_BLOCK(X, name)                                                                    \
    X(name, SR_GPU_STRIP_COLUMNS, 1, SR_GPU_STRIP_COLUMNS - 2 * SR_STRIP_RIM, SR_GPU_STRIP_H)
#define SR_KERNELS(X)                                                                              \
    SR_KERNELS_BY_SHAPE(SR_POINT_BLOCK, SR_POINT_BLOCK, SR_TILE_BLOCK, SR_STRIP_BLOCK, X)

typedef enum {
#define SR_KERNEL_ID(name, ...) SR_KERNEL_##name,
    SR_KERNELS(SR_KERNEL_ID)
#undef SR_KERNEL_ID
        SR_KERNEL_COUNT
} sr_kernel;

#endif

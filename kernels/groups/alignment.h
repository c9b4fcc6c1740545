/* The smooth motion of each frame. */
#ifndef SR_KERNELS_GROUPS_ALIGNMENT_H
#define SR_KERNELS_GROUPS_ALIGNMENT_H

#include "kernels/banding.h"
#include "kernels/fit.h"
#include "kernels/fringe.h"
#include "kernels/prealign.h"
#include "kernels/settle.h"
#include "kernels/stack.h"

#define SR_ALIGNMENT_KERNELS(POINT, RUN, TILE, STRIP, X)                                           \
    POINT(X, thumbnail)                                                                            \
    RUN(X, cross_power)                                                                            \
    POINT(X, column_peaks)                                                                         \
    POINT(X, sum_contrast)                                                                         \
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
    POINT(X, measure_fringe)

#endif

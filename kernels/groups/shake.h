/* Each frame's own blur: measuring it, and undoing it. */
#ifndef SR_KERNELS_GROUPS_SHAKE_H
#define SR_KERNELS_GROUPS_SHAKE_H

#include "kernels/adopt.h"
#include "kernels/crops.h"
#include "kernels/restore.h"
#include "kernels/streak.h"
#include "kernels/waves.h"

#define SR_SHAKE_KERNELS(POINT, RUN, TILE, STRIP, X)                                               \
    RUN(X, cut_window)                                                                             \
    RUN(X, warp_crop)                                                                              \
    RUN(X, transform_down)                                                                         \
    RUN(X, transform_across)                                                                       \
    RUN(X, tally_crop)                                                                             \
    RUN(X, convolve)                                                                               \
    RUN(X, correlate)                                                                              \
    RUN(X, unshake)                                                                                \
    RUN(X, unshake_finely)                                                                         \
    TILE(X, discount)                                                                              \
    TILE(X, adopt_roots)                                                                           \
    TILE(X, begin_descent)                                                                         \
    RUN(X, cross_residuals)                                                                        \
    RUN(X, drop_changes)                                                                           \
    RUN(X, find_residual)                                                                          \
    RUN(X, end_descent)

#endif

/* From the solved picture to the output. */
#ifndef SR_KERNELS_GROUPS_FINISHING_H
#define SR_KERNELS_GROUPS_FINISHING_H

#include "kernels/color_noise.h"
#include "kernels/develop.h"
#include "kernels/resample.h"
#include "kernels/sharpen.h"

#define SR_FINISHING_KERNELS(POINT, RUN, TILE, STRIP, X)                                           \
    POINT(X, measure_edges)                                                                        \
    TILE(X, unroot)                                                                                \
    STRIP(X, sharpen)                                                                              \
    RUN(X, resample)                                                                               \
    RUN(X, smooth_color)                                                                           \
    TILE(X, develop)

#endif

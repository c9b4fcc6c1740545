/* From samples to cells. */
#ifndef SR_KERNELS_GROUPS_GATHERING_H
#define SR_KERNELS_GROUPS_GATHERING_H

#include "kernels/bin.h"
#include "kernels/defringe.h"
#include "kernels/layers.h"

#define SR_GATHERING_KERNELS(POINT, RUN, TILE, STRIP, X)                                           \
    RUN(X, take)                                                                                   \
    TILE(X, compare)                                                                               \
    TILE(X, reject)                                                                                \
    RUN(X, bin)                                                                                    \
    RUN(X, defringe)                                                                               \
    POINT(X, show_layer)                                                                           \
    POINT(X, sum_masks)

#endif

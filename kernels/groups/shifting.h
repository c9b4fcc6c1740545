/* A flow for each patch, where the smooth one fails. */
#ifndef SR_KERNELS_GROUPS_SHIFTING_H
#define SR_KERNELS_GROUPS_SHIFTING_H

#include "kernels/choose.h"
#include "kernels/refine.h"
#include "kernels/split.h"

#define SR_SHIFTING_KERNELS(POINT, RUN, TILE, STRIP, X)                                            \
    TILE(X, expect)                                                                                \
    RUN(X, seed_shifts)                                                                            \
    RUN(X, choose_shifts)                                                                          \
    RUN(X, weigh_shifts)                                                                           \
    RUN(X, refine_shifts)                                                                          \
    RUN(X, split_patches)

#endif

/* The mean, the maximum and the median. */
#ifndef SR_KERNELS_GROUPS_MODES_H
#define SR_KERNELS_GROUPS_MODES_H

#include "kernels/long_exposure.h"
#include "kernels/pin.h"
#include "kernels/plate.h"

#define SR_MODES_KERNELS(POINT, RUN, TILE, STRIP, X)                                               \
    POINT(X, pin_blocks)                                                                           \
    RUN(X, warp_frame)                                                                             \
    TILE(X, begin_pile)                                                                            \
    TILE(X, pile_frame)                                                                            \
    TILE(X, appraise_pile)                                                                         \
    TILE(X, add_trails)                                                                            \
    TILE(X, blend_pile)                                                                            \
    TILE(X, fill_ballot)                                                                           \
    TILE(X, vote)                                                                                  \
    POINT(X, elect)                                                                                \
    TILE(X, add_to_plate)                                                                          \
    TILE(X, finish_plate)                                                                          \
    TILE(X, blend_plate)

#endif

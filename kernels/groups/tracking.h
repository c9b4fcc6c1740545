/* Motions that the smooth flow does not hold, in pass 1. */
#ifndef SR_KERNELS_GROUPS_TRACKING_H
#define SR_KERNELS_GROUPS_TRACKING_H

#include "kernels/search.h"

#define SR_TRACKING_KERNELS(POINT, RUN, TILE, STRIP, X)                                            \
    POINT(X, search)                                                                               \
    POINT(X, note_reach)

#endif

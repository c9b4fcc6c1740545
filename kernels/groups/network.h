/* The learned correction. */
#ifndef SR_KERNELS_GROUPS_NETWORK_H
#define SR_KERNELS_GROUPS_NETWORK_H

#include "kernels/correct.h"

#define SR_NETWORK_KERNELS(POINT, RUN, TILE, STRIP, X)                                             \
    TILE(X, features)                                                                              \
    TILE(X, tally_light)                                                                           \
    TILE(X, correct)

#endif

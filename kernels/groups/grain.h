/* What the solve smoothed away. */
#ifndef SR_KERNELS_GROUPS_GRAIN_H
#define SR_KERNELS_GROUPS_GRAIN_H

#include "kernels/grain.h"

#define SR_GRAIN_KERNELS(POINT, RUN, TILE, STRIP, X)                                               \
    TILE(X, misfit)                                                                                \
    TILE(X, grain)

#endif

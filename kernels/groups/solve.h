/* From cells to the picture. */
#ifndef SR_KERNELS_GROUPS_SOLVE_H
#define SR_KERNELS_GROUPS_SOLVE_H

#include "kernels/notch.h"
#include "kernels/start.h"
#include "kernels/steer.h"
#include "kernels/sweep.h"

#define SR_SOLVE_KERNELS(POINT, RUN, TILE, STRIP, X)                                               \
    STRIP(X, start)                                                                                \
    STRIP(X, bound)                                                                                \
    STRIP(X, steer)                                                                                \
    STRIP(X, sweep)                                                                                \
    TILE(X, notch)

#endif

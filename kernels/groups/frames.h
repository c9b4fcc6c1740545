/* Single frames: their defects, grey pictures and noise. */
#ifndef SR_KERNELS_GROUPS_FRAMES_H
#define SR_KERNELS_GROUPS_FRAMES_H

#include "kernels/copy.h"
#include "kernels/defects.h"
#include "kernels/grey.h"
#include "kernels/noise.h"

#define SR_FRAMES_KERNELS(POINT, RUN, TILE, STRIP, X)                                              \
    POINT(X, copy)                                                                                 \
    TILE(X, find_defects)                                                                          \
    POINT(X, find_regular_defects)                                                                 \
    POINT(X, mend)                                                                                 \
    STRIP(X, grey)                                                                                 \
    TILE(X, shrink)                                                                                \
    POINT(X, sample_noise)                                                                         \
    POINT(X, sample_blotches)

#endif

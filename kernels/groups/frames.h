/* Single frames: their defects, grey pictures and demosaic. */
#ifndef SR_KERNELS_GROUPS_FRAMES_H
#define SR_KERNELS_GROUPS_FRAMES_H

#include "kernels/calibrate.h"
#include "kernels/copy.h"
#include "kernels/defects.h"
#include "kernels/demosaic.h"
#include "kernels/grey.h"
#include "kernels/noise.h"

#define SR_FRAMES_KERNELS(POINT, RUN, TILE, STRIP, X)                                              \
    POINT(X, copy)                                                                                 \
    TILE(X, find_defects)                                                                          \
    POINT(X, mend)                                                                                 \
    TILE(X, grey)                                                                                  \
    TILE(X, shrink)                                                                                \
    POINT(X, sample_noise)                                                                         \
    POINT(X, sample_blotches)                                                                      \
    POINT(X, calibrate)                                                                            \
    TILE(X, bayer_green)                                                                           \
    TILE(X, bayer_red_blue)                                                                        \
    POINT(X, any_green)                                                                            \
    POINT(X, any_red_blue)

#endif

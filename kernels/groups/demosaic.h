/* One frame in full colour. */
#ifndef SR_KERNELS_GROUPS_DEMOSAIC_H
#define SR_KERNELS_GROUPS_DEMOSAIC_H

#include "kernels/calibrate.h"
#include "kernels/demosaic.h"
#include "kernels/polish.h"

#define SR_DEMOSAIC_KERNELS(POINT, RUN, TILE, STRIP, X)                                            \
    POINT(X, calibrate)                                                                            \
    TILE(X, bayer_green)                                                                           \
    TILE(X, bayer_red_blue)                                                                        \
    POINT(X, any_green)                                                                            \
    POINT(X, any_red_blue)                                                                         \
    STRIP(X, polish)

#endif

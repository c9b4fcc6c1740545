/* A layer of a network. It is a group of its own, as tensor cores have another in its place. */
#ifndef SR_KERNELS_GROUPS_LAYER_H
#define SR_KERNELS_GROUPS_LAYER_H

#include "kernels/convolution.h"

#define SR_LAYER_KERNELS(POINT, RUN, TILE, STRIP, X) TILE(X, convolution)

#endif

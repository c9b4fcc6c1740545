/* Motions that the smooth flow does not hold, in pass 1. */
#ifndef SR_KERNELS_GROUPS_TRACKING_H
#define SR_KERNELS_GROUPS_TRACKING_H

#include "kernels/search.h"
#include "kernels/sky.h"

#define SR_TRACKING_KERNELS(POINT, RUN, TILE, STRIP, X)                                            \
    POINT(X, spot_stars)                                                                           \
    POINT(X, vote_layers)                                                                          \
    POINT(X, count_votes)                                                                          \
    POINT(X, continue_bends)                                                                       \
    POINT(X, seed_tracks)                                                                          \
    POINT(X, part_layers)                                                                          \
    POINT(X, search)                                                                               \
    POINT(X, note_reach)

#endif

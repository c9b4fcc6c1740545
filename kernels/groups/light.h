/* Exposure and clipping. */
#ifndef SR_KERNELS_GROUPS_LIGHT_H
#define SR_KERNELS_GROUPS_LIGHT_H

#include "kernels/composite.h"
#include "kernels/handover.h"
#include "kernels/levels.h"
#include "kernels/outline.h"
#include "kernels/survey.h"

#define SR_LIGHT_KERNELS(POINT, RUN, TILE, STRIP, X)                                               \
    POINT(X, survey)                                                                               \
    POINT(X, find_peaks)                                                                           \
    POINT(X, recode)                                                                               \
    TILE(X, rate_exposure)                                                                         \
    POINT(X, hand_over)                                                                            \
    TILE(X, blend_exposure)                                                                        \
    POINT(X, outline)                                                                              \
    POINT(X, move_grey)

#endif

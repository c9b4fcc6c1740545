/* A correction must earn its place: it is tried on samples that it was not fitted to, and applied
 * as far as it predicts them better than no correction does. */
#ifndef SR_ANALYSIS_MERIT_H
#define SR_ANALYSIS_MERIT_H

#include <math.h>

#include "kernels/math.h"

/* Sums of the witnesses' votes. All zero before the first. */
typedef struct {
    float votes, sizes, squares;
} sr_trial;

/* Takes one witness's squared errors. However large they are, it votes with at most `weight`, so
 * that no lamp or passer-by decides alone. */
static inline void sr_hear(sr_trial *trial, float without, float with, float weight)
{
    const float vote = weight * (without - with) / (without + with + 1e-20f);
    trial->votes += vote;
    trial->sizes += sr_abs(vote);
    trial->squares += vote * vote;
}

static inline void sr_join_trials(sr_trial *trial, sr_trial other)
{
    *trial = (sr_trial){trial->votes + other.votes, trial->sizes + other.sizes,
                        trial->squares + other.squares};
}

/* The share of the correction to apply, 0 to 1. It follows the majority that is left after chance
 * has had its part; a witness whom the correction does not touch counts for nothing. */
static inline float sr_merit(sr_trial trial)
{
    return sr_ramp((trial.votes - sqrtf(trial.squares)) / (trial.sizes + 1e-20f), 0,
                   SR_CLEAR_MAJORITY);
}

#endif

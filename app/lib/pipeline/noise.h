/* The noise of each frame: measured from the burst, and checked against the files' profile. */
#ifndef SR_PIPELINE_NOISE_H
#define SR_PIPELINE_NOISE_H

#include "pipeline/merge.h"

/* Sets each frame's `noise`, and `merge->noise_measured`. Needs the flow. */
superres_status sr_estimate_noise(sr_merge *merge, superres_error *error);

/* A frame's noise in the solve's values, for a colour whose `merge->balance` is `balance`. */
sr_noise sr_balanced_noise(const sr_merge *merge, int index, float balance);

/* That of the weighted mean of the frames' green, in the same values. */
sr_noise sr_merged_noise(const sr_merge *merge);

#endif

/* The noise of each frame: measured from the burst, and checked against the files' profile. */
#ifndef SR_ANALYSIS_NOISE_H
#define SR_ANALYSIS_NOISE_H

#include "analysis/findings.h"

/* Sets each frame's `noise`, and `noise_measured`. Needs the flow. */
superres_status sr_estimate_noise(sr_engine *engine, sr_analysis *analysis, superres_error *error);

#endif

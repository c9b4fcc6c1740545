/* The noise of each frame: measured from the burst, and checked against the files' profile. */
#ifndef SR_ANALYSIS_NOISE_H
#define SR_ANALYSIS_NOISE_H

#include "analysis/findings.h"

/* The reference's, and whether it was measured rather than taken from the file. Needs the flow. */
superres_status sr_estimate_noise(sr_engine *engine, const sr_analysis *analysis, sr_noise *noise,
                                  bool *is_measured, superres_error *error);

/* A frame's, given the reference's. */
sr_noise sr_noise_of_frame(const sr_engine *engine, const sr_analysis *analysis, sr_noise noise,
                           int index);

#endif

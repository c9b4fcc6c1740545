/* Finds how each frame is blurred, where the frames differ in that. */
#ifndef SR_ANALYSIS_SHAKE_H
#define SR_ANALYSIS_SHAKE_H

#include "analysis/findings.h"

/* Needs the flow and the noise. `true_noise` is the share of that noise which was not blur.
 * Where streaks must be fitted, a GPU does the errand meanwhile. */
superres_status sr_find_shake(sr_engine *engine, const sr_analysis *analysis, sr_errand *errand,
                              sr_shake *shake, float *true_noise, superres_error *error);

sr_frame_shake sr_shake_of_frame(const sr_engine *engine, const sr_analysis *analysis,
                                 const sr_shake *shake, int index);

size_t sr_shake_scratch_bytes(const sr_mosaic *mosaic, int frames);

#endif

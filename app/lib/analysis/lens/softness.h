/* The lens's blur, measured on the reference. */
#ifndef SR_ANALYSIS_SOFTNESS_H
#define SR_ANALYSIS_SOFTNESS_H

#include "analysis/findings.h"

/* Its sigma in sensor pixels; where no edge shows it, the usual one. Needs the noise. */
superres_status sr_measure_blur(sr_engine *engine, const sr_analysis *analysis, float *blur,
                                superres_error *error);

#endif

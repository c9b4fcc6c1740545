/* The lens's blur, measured on the reference. */
#ifndef SR_ANALYSIS_SOFTNESS_H
#define SR_ANALYSIS_SOFTNESS_H

#include "analysis/findings.h"

/* Sets `lens_blur`; where no edge shows it, to the usual one. Needs the noise. */
superres_status sr_measure_blur(sr_engine *engine, sr_analysis *analysis, superres_error *error);

#endif

/* Finds how each frame is blurred, where the frames differ in that. */
#ifndef SR_ANALYSIS_SHAKE_H
#define SR_ANALYSIS_SHAKE_H

#include "analysis/findings.h"

/* Needs the flow and the noise. */
superres_status sr_find_shake(sr_engine *engine, sr_analysis *analysis, superres_error *error);

#endif

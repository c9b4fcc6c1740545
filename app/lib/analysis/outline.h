/* A thumbnail of the reference, for the automatic colour settings. */
#ifndef SR_ANALYSIS_OUTLINE_H
#define SR_ANALYSIS_OUTLINE_H

#include "analysis/findings.h"

/* Sets `outline`. */
superres_status sr_outline_reference(sr_engine *engine, sr_analysis *analysis,
                                     superres_error *error);

#endif

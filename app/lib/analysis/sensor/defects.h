/* Hot, stuck and dead sites. */
#ifndef SR_ANALYSIS_DEFECTS_H
#define SR_ANALYSIS_DEFECTS_H

#include "analysis/findings.h"

/* Fills the defect map, and mends the frames in the store. */
superres_status sr_map_defects(sr_engine *engine, sr_analysis *analysis, superres_error *error);

#endif

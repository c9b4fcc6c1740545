/* Hot, stuck and dead sites. */
#ifndef SR_ANALYSIS_DEFECTS_H
#define SR_ANALYSIS_DEFECTS_H

#include "analysis/findings.h"

/* Leaves `defects` alone for frames that have been developed. */
superres_status sr_map_defects(sr_engine *engine, const sr_analysis *analysis,
                               sr_defect_map *defects, superres_error *error);

#endif

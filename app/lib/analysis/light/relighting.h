/* Light that changes between the frames of a bracket, as when a cloud passes or a lamp flickers. */
#ifndef SR_ANALYSIS_RELIGHTING_H
#define SR_ANALYSIS_RELIGHTING_H

#include "analysis/findings.h"

/* Gives `relit`, by each frame's highlights against those of the next shorter exposure. Needs the
 * flow. */
superres_status sr_measure_relighting(sr_engine *engine, const sr_analysis *analysis, float *relit,
                                      superres_error *error);

#endif

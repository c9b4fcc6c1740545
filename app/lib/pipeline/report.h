/* What the analysis found, for people. All of it needs the analysis to stand. */
#ifndef SR_PIPELINE_REPORT_H
#define SR_PIPELINE_REPORT_H

#include "analysis/findings.h"

superres_report sr_report_burst(const sr_engine *engine, const sr_analysis *analysis);

/* All but its `share`. */
superres_frame_report sr_report_frame(const sr_engine *engine, const sr_analysis *analysis,
                                      int index);

/* Warns the listener of dropped frames, and of a burst that adds no resolution. */
void sr_tell_findings(const sr_engine *engine, const sr_analysis *analysis);

#endif

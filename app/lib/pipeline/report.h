/* What the analysis found, for people. All of it needs the analysis to stand. */
#ifndef SR_PIPELINE_REPORT_H
#define SR_PIPELINE_REPORT_H

#include "render/plan.h"

/* `shares` are the frames' mean weights after rejection. */
superres_report sr_report_burst(const sr_engine *engine, const sr_analysis *analysis,
                                const float *shares);

superres_plan sr_report_plan(const sr_analysis *analysis, const sr_plan *plan);

/* All but its `share`. */
superres_frame_report sr_report_frame(const sr_engine *engine, const sr_analysis *analysis,
                                      int index);

/* `share` is the frame's mean weight after rejection. */
superres_frame_worth sr_report_worth(const sr_engine *engine, const sr_analysis *analysis,
                                     int index, float share);

/* Warns the listener of the frames that were left out. */
void sr_tell_findings(const sr_engine *engine, const sr_analysis *analysis);

#endif

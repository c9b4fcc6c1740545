/* What the analysis found, for people. All of it needs the analysis to stand. */
#ifndef SR_PIPELINE_REPORT_H
#define SR_PIPELINE_REPORT_H

#include "pipeline/merge.h"

superres_report sr_report_burst(const sr_merge *merge);

/* Its `share` is known once sr_measure_shares has run. */
superres_frame_report sr_report_frame(const sr_merge *merge, int index);

/* Warns the listener of dropped frames, and of a burst that adds no resolution. */
void sr_tell_findings(const sr_merge *merge);

#endif

/* Pass 1: all that is decided once for the whole burst. */
#ifndef SR_PIPELINE_ANALYSIS_H
#define SR_PIPELINE_ANALYSIS_H

#include "pipeline/merge.h"

/* Does nothing if the analysis stands. */
superres_status sr_analyze(sr_merge *merge, superres_error *error);

/* Readies a merge to show single frames. With a reference in the settings, looks at no pixels. */
superres_status sr_know_reference(sr_merge *merge, superres_error *error);

void sr_forget_analysis(sr_merge *merge);

#endif

#ifndef SR_PIPELINE_SHARES_H
#define SR_PIPELINE_SHARES_H

#include "pipeline/merge.h"

/* Runs rejection over the whole sensor, and sets each frame's `share`. Needs the analysis. */
superres_status sr_measure_shares(sr_merge *merge, superres_error *error);

#endif

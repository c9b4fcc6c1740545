#ifndef SR_ANALYSIS_BANDING_H
#define SR_ANALYSIS_BANDING_H

#include "analysis/findings.h"

/* Turns the readings that alignment left into `bands`, if the burst has banding at all. */
superres_status sr_even_out_bands(sr_engine *engine, sr_analysis *analysis, superres_error *error);

#endif

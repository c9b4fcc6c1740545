/* Turns the streaks into the sparse filters that pass 2 applies. */
#ifndef SR_ANALYSIS_STREAK_FILTERS_H
#define SR_ANALYSIS_STREAK_FILTERS_H

#include "analysis/findings.h"

/* Writes them to the device, and notes how far they reach. */
superres_status sr_make_streak_filters(sr_engine *engine, sr_analysis *analysis,
                                       superres_error *error);

#endif

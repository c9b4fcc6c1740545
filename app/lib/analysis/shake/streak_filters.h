/* Turns the streaks into the sparse filters that pass 2 applies. */
#ifndef SR_ANALYSIS_STREAK_FILTERS_H
#define SR_ANALYSIS_STREAK_FILTERS_H

#include "analysis/findings.h"

/* Writes them to the device. */
superres_status sr_make_streak_filters(sr_engine *engine, const sr_analysis *analysis,
                                       sr_filters *filters, superres_error *error);

#endif

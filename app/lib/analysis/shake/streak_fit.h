/* Finds the streaks that explain a zone's transfers: no weight negative, and their sum 1. */
#ifndef SR_ANALYSIS_STREAK_FIT_H
#define SR_ANALYSIS_STREAK_FIT_H

#include "analysis/shake/transfer.h"
#include "analysis/streaks.h"

/* Small crops give short streaks on half pixels, and large ones long streaks on whole pixels.
 * `streaks` is in the order of the zone's frames; one that the crops do not tell has no dots. The
 * transfers are spent. False when memory runs out. */
bool sr_fit_streaks(sr_zone_crops *zone, int rounds, sr_streak *streaks);

#endif

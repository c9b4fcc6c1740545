/* Makes a streak for every frame and zone from those that could be fitted. */
#ifndef SR_ANALYSIS_ZONES_H
#define SR_ANALYSIS_ZONES_H

#include "analysis/streaks.h"

/* Comes before the fits, which skip some frames: the memory may have held anything. */
void sr_forget_streaks(const sr_shake *shake, int frames);

/* The nearest zone that told stands in for each that did not, or that the others belie. A frame of
 * which none told is taken as sharp. */
void sr_complete_streaks(const sr_shake *shake, int frames);

#endif

/* Which frame the others are aligned to, and what follows from that. */
#ifndef SR_ANALYSIS_REFERENCE_H
#define SR_ANALYSIS_REFERENCE_H

#include "analysis/findings.h"

/* The sharpest of the darkest frames, which hold the highlights. Only their content counts, not
 * their order. It is one that is enabled; -1 if there is none. */
int sr_best_reference(const sr_analysis *analysis, bool only_unrelated);

/* Of a colour, in the white balance that a frame was shot with. */
float sr_shot_gain(const sr_engine *engine, int index, int color);

/* The white balance for looking at frames before there is a reference: the mean of them all. */
void sr_mean_balance(const sr_engine *engine, float balance[3]);

#endif

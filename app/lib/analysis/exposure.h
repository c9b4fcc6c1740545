/* Sorts frames into groups of about one exposure, by their tags where the pictures bear those out.
 */
#ifndef SR_ANALYSIS_EXPOSURE_H
#define SR_ANALYSIS_EXPOSURE_H

#include "analysis/findings.h"

enum { SR_LEVEL_BINS = 21 * 16 };

/* Of the brightness of a frame's spots: 16 bins an octave, the last one for clipped spots. */
typedef struct {
    int counts[SR_LEVEL_BINS];
    int total;
} sr_histogram;

/* A negative level is a clipped one. */
void sr_count_level(sr_histogram *histogram, float level);

/* Sets `group` and `exposure` of each frame, given a histogram for each. */
void sr_group_exposures(sr_engine *engine, sr_analysis *analysis, const sr_histogram *histograms);

#endif

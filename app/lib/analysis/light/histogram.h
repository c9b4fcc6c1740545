/* How bright a frame's probes are, and what two such counts say of the frames' exposures. */
#ifndef SR_ANALYSIS_HISTOGRAM_H
#define SR_ANALYSIS_HISTOGRAM_H

#include "analysis/light/probes.h"

enum { SR_LEVEL_BINS = 21 * 16 };

/* 16 bins an octave, the last one for clipped probes. Levels have the stated white at 1. */
typedef struct {
    int counts[SR_LEVEL_BINS];
    int total;
    int dimmed;  /* lit probes that are not counted as clipped, though some of their sites are */
    float noise; /* of a sample, where there is least */
    float mean;  /* of the probes in the middle of their cells */
    float blown; /* the share of those that is clipped */
    bool is_lit; /* something stands out of the noise in all colours, unlike a hot site */
} sr_histogram;

sr_histogram sr_count_levels(const superres_frame_info *info, const float balance[3],
                             const sr_probes *probes, int frame);

/* The exposure of `bright` over that of `dark`: `tagged`, unless their light says otherwise. */
float sr_exposure_ratio(const sr_histogram *bright, const sr_histogram *dark, float tagged);

#endif

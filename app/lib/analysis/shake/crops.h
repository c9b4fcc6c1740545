/* Where to look for blur, and the frames' crops there. */
#ifndef SR_ANALYSIS_CROPS_H
#define SR_ANALYSIS_CROPS_H

#include "analysis/findings.h"
#include "analysis/shake/transfer.h"

/* Spots of a zone: the first SR_MOST_CROPS are for fitting, and the rest are witnesses. */
enum { SR_WITNESSES = 4, SR_ZONE_SPOTS = SR_MOST_CROPS + SR_WITNESSES };

/* The reference's best textured spot in each quarter of a zone, then the second best, and so on. */
superres_status sr_choose_spots(sr_engine *engine, const sr_analysis *analysis, int zone,
                                sr_spot spots[SR_ZONE_SPOTS], superres_error *error);

/* Fills the crops of the zone's frames, which are the burst's `indices`; at most SR_BATCH. `pixels`
 * has room for one crop of each. */
superres_status sr_cut_crops(sr_engine *engine, const sr_analysis *analysis, const int *indices,
                             const sr_spot *spots, float *pixels, sr_zone_crops *zone,
                             superres_error *error);

#endif

/* Where to look for blur, and the frames' crops there. */
#ifndef SR_ANALYSIS_CROPS_H
#define SR_ANALYSIS_CROPS_H

#include "analysis/findings.h"
#include "analysis/shake/transfer.h"

/* The reference's best textured spot in each quarter of a zone, and then the second best. */
superres_status sr_choose_spots(sr_engine *engine, const sr_analysis *analysis, int zone,
                                sr_spot spots[SR_MOST_CROPS], superres_error *error);

/* Fills the pixels and the noise of the zone's frames, which are the burst's `indices`. */
superres_status sr_cut_crops(sr_engine *engine, const sr_analysis *analysis, const int *indices,
                             const sr_spot *spots, sr_zone_crops *zone, superres_error *error);

#endif

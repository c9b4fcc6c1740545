/* Where to look for blur, and the frames' crops there. They are cut into a sheet on the device, so
 * that those of many zones can be read back at once. */
#ifndef SR_ANALYSIS_CROPS_H
#define SR_ANALYSIS_CROPS_H

#include "analysis/findings.h"
#include "analysis/shake/transfer.h"

/* Spots of a zone: the first SR_MOST_CROPS are for fitting, and the rest are witnesses. */
enum { SR_WITNESSES = 4, SR_ZONE_SPOTS = SR_MOST_CROPS + SR_WITNESSES };

enum { SR_CANDIDATES_A_ZONE = 36, SR_CANDIDATE_SIDE = 32 };

typedef struct {
    sr_engine *engine;
    const sr_analysis *analysis;
    sr_planes windows;     /* on the device, for one spot of all frames */
    int indices[SR_BATCH]; /* of the frames in hand; the first is the reference */
    int frame_count;
} sr_cutter;

sr_planes sr_lay_out_windows(sr_arena *arena, int frames);

/* Cuts the spots of the reference among which sr_choose_spots chooses. */
superres_status sr_cut_candidates(const sr_cutter *cutter, int zone, float *sheet,
                                  superres_error *error);

/* The best textured spot in each quarter of a zone, then the second best, and so on. */
void sr_choose_spots(const sr_cutter *cutter, int zone, const float *sheet,
                     sr_spot spots[SR_ZONE_SPOTS]);

/* Cuts `count` crops of each frame in hand, as [crop][frame][row]. */
superres_status sr_cut_crops(const sr_cutter *cutter, const sr_spot *spots, int count, int side,
                             float *sheet, superres_error *error);

/* Fills `zone` from those, which are spent. */
void sr_transform_crops(const sr_cutter *cutter, int count, int side, float *sheet,
                        sr_zone_crops *zone);

#endif

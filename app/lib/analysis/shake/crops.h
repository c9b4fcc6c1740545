/* Where to look for blur, and the frames' crops there. They are cut and transformed into a sheet on
 * the device, so that those of many zones can be read back at once. */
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
    sr_cut *cuts;        /* on the host, for one sheet */
    sr_cut *table;       /* on the device, as the next two are: the cuts of one launch */
    float *waves, *room; /* the latter holds their windows and crops */
    int room_floats;
    int indices[SR_BATCH]; /* of the frames in hand; the first is the reference */
    int frame_count;
} sr_cutter;

/* Its parts on the device, with room for `crops` of the largest. */
sr_cutter sr_lay_out_cutter(sr_arena *arena, int crops);

/* Cuts the spots of the reference among which sr_choose_spots chooses, for `count` zones. */
superres_status sr_cut_candidates(const sr_cutter *cutter, int first, int count, float *sheet,
                                  superres_error *error);

/* The best textured spot in each quarter of a zone, then the second best, and so on. */
void sr_choose_spots(const sr_cutter *cutter, int zone, const float *sheet,
                     sr_spot spots[SR_ZONE_SPOTS]);

/* What one crop takes of a sheet. */
int sr_crop_floats(const sr_cutter *cutter, int side);

/* Cuts and transforms `count` crops of each frame in hand, as [crop][frame]. */
superres_status sr_cut_crops(const sr_cutter *cutter, const sr_spot *spots, int count, int side,
                             float *sheet, superres_error *error);

/* Fills `zone` from those. */
void sr_read_crops(const sr_cutter *cutter, int count, int side, const float *sheet,
                   sr_zone_crops *zone);

#endif

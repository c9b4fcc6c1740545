/* The reference and one frame at a time as grey pyramids, outward from the reference. */
#ifndef SR_ANALYSIS_PAIR_H
#define SR_ANALYSIS_PAIR_H

#include "analysis/motion/pyramid.h"

typedef struct {
    sr_pyramid reference, frame;
    float ceiling; /* at which the reference's pyramid was cut; 0 before there is one */
} sr_pair;

superres_status sr_make_pair(sr_engine *engine, const sr_analysis *analysis, sr_pair *pair,
                             int index, superres_error *error);

/* The same for one slot of several frames that are cut alike, but only their finest level. */
superres_status sr_add_to_pair(sr_engine *engine, const sr_analysis *analysis, sr_pair *pair,
                               int index, int slot, superres_error *error);

/* Of the difference of the two, on a level, before the root. */
sr_noise sr_pair_noise(const sr_analysis *analysis, int index, int level);

/* The frame after `index` on the way outward: down from the reference, and then up from it. Begins
 * with the reference's own index, and ends with -1. */
int sr_next_outward(const sr_analysis *analysis, int index);

/* A steady motion in frame `index` over that in frame `before`; 0 unless both lie on one side of
 * the reference. */
float sr_pace(const sr_analysis *analysis, int index, int before);

/* The size of a level's grid of blocks, without any. */
sr_tracks sr_track_grid(const sr_mosaic *mosaic, int level);

#endif

/* Thumbnails in camera RGB: of one frame, and of the merge, for the automatic colour and tone. */
#ifndef SR_ANALYSIS_OUTLINE_H
#define SR_ANALYSIS_OUTLINE_H

#include "analysis/findings.h"

enum { SR_OUTLINE_SIDE = 96, SR_OUTLINE_SPOTS = SR_OUTLINE_SIDE * SR_OUTLINE_SIDE };

typedef struct {
    int columns, rows;
    sr_outline_spot spots[SR_OUTLINE_SPOTS];
} sr_frame_outline;

/* From spots of `side` by `side` sites, at the reference's exposure. */
superres_status sr_outline_frame(sr_engine *engine, const sr_analysis *analysis, int index,
                                 int side, bool aligned, sr_frame_outline *outline,
                                 superres_error *error);

/* That of the reference where the frames are not aligned yet. */
superres_status sr_outline_merge(sr_engine *engine, const sr_analysis *analysis,
                                 sr_overview *outline, superres_error *error);

#endif

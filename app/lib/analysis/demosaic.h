/* A part of one frame in full colour. Both passes look at frames so. */
#ifndef SR_ANALYSIS_DEMOSAIC_H
#define SR_ANALYSIS_DEMOSAIC_H

#include "analysis/findings.h"

/* Pixels around a view's area that are demosaiced too. */
enum { SR_VIEW_RIM = 2 };

/* And those whose samples it depends on. */
enum { SR_VIEW_REACH = SR_VIEW_RIM + 2 * SR_POLISH_REACH + SR_RED_BLUE_REACH + SR_GREEN_REACH };

typedef struct {
    superres_rect area; /* on the sensor; its corner is the planes' origin */
    sr_planes draft; /* the samples in its first plane, and then the picture between polishings */
    sr_planes rgb;
    bool is_rough; /* left unpolished, which takes a fifth of the time */
} sr_view;

sr_view sr_lay_out_view(sr_arena *arena, superres_rect area);

/* The same memory, over a part of the area. */
sr_view sr_part_of_view(const sr_view *view, superres_rect area);

/* Fills the view with balanced values, none above `cut`. */
superres_status sr_demosaic(sr_engine *engine, const sr_analysis *analysis, const sr_view *view,
                            int index, float cut, superres_error *error);

#endif

/* What the cells of frames and of groups are made of. */
#ifndef SR_VIEWER_DRAW_CELL_H
#define SR_VIEWER_DRAW_CELL_H

#include "viewer/draw/text.h"

enum { SR_CELL_PADDING = 5, SR_CELL_LINE = 14 };

/* Fills `room`, dimmed unless it is on. The plate may be NULL or undeveloped. */
void sr_draw_thumbnail(const sr_painter *painter, const sr_plate *plate, sr_box room, bool is_on);

void sr_draw_figures(const sr_painter *painter, sr_box row, const char *left, const char *right,
                     sr_ink right_ink);
void sr_draw_tick_box(const sr_painter *painter, sr_box room, bool is_on);

#endif

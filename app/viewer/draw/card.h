/* A card's groups and their shots. */
#ifndef SR_VIEWER_DRAW_CARD_H
#define SR_VIEWER_DRAW_CARD_H

#include "viewer/draw/view.h"

void sr_draw_group_cell(const sr_painter *painter, const sr_view *view, const sr_widget *widget);
void sr_draw_shot_cell(const sr_painter *painter, const sr_view *view, const sr_widget *widget);

/* The headings, and the lines about the group at the cursor. */
void sr_draw_card_text(const sr_painter *painter, const sr_view *view);

#endif

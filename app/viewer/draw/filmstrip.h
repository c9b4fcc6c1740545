/* A frame's cell: its thumbnail and its figures. And the time line of a clip. */
#ifndef SR_VIEWER_DRAW_FILMSTRIP_H
#define SR_VIEWER_DRAW_FILMSTRIP_H

#include "viewer/draw/view.h"

void sr_draw_frame_cell(const sr_painter *painter, const sr_view *view, const sr_widget *widget);
void sr_draw_time_line(const sr_painter *painter, const sr_view *view, const sr_widget *widget);

#endif

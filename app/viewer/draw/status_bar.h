/* Zoom and size; what is under the pointer; the latest note; progress. */
#ifndef SR_VIEWER_DRAW_STATUS_BAR_H
#define SR_VIEWER_DRAW_STATUS_BAR_H

#include "viewer/draw/view.h"

void sr_draw_status_bar(const sr_painter *painter, const sr_view *view);

#endif

/* The picture, and what lies on it: the split, the crop and the labels. */
#ifndef SR_VIEWER_DRAW_CANVAS_H
#define SR_VIEWER_DRAW_CANVAS_H

#include "viewer/draw/view.h"

void sr_draw_canvas(const sr_painter *painter, const sr_view *view);

#endif

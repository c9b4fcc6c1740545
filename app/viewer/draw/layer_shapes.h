/* The layers that are drawn as shapes: flow as arrows, steering as ellipses. */
#ifndef SR_VIEWER_DRAW_LAYER_SHAPES_H
#define SR_VIEWER_DRAW_LAYER_SHAPES_H

#include "viewer/draw/view.h"

void sr_draw_layer_shapes(const sr_painter *painter, const sr_view *view, const sr_pane *pane);

#endif

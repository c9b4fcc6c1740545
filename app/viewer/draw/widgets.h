/* Buttons, choices, sliders and fields. */
#ifndef SR_VIEWER_DRAW_WIDGETS_H
#define SR_VIEWER_DRAW_WIDGETS_H

#include "viewer/draw/view.h"

void sr_draw_widget(const sr_painter *painter, const sr_view *view, const sr_widget *widget);

#endif

/* The histogram and the tone curve. */
#ifndef SR_VIEWER_DRAW_GRAPHS_H
#define SR_VIEWER_DRAW_GRAPHS_H

#include "viewer/draw/view.h"

void sr_draw_histogram(const sr_painter *painter, const sr_view *view, sr_box box);
void sr_draw_curve(const sr_painter *painter, const sr_view *view, const sr_widget *widget);

#endif

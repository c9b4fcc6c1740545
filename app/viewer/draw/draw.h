/* Paints the window. */
#ifndef SR_VIEWER_DRAW_DRAW_H
#define SR_VIEWER_DRAW_DRAW_H

#include "viewer/draw/view.h"

/* Holds the locks of the gallery and the covers meanwhile. */
void sr_draw_window(const sr_painter *painter, const sr_view *view);

#endif

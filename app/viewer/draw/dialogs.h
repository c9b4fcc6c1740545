/* The ground and the text of the dialog that is open; its widgets follow. */
#ifndef SR_VIEWER_DRAW_DIALOGS_H
#define SR_VIEWER_DRAW_DIALOGS_H

#include "viewer/draw/view.h"

void sr_draw_dialog(const sr_painter *painter, const sr_view *view);

#endif

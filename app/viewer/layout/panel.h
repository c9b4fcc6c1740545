/* The panel of adjustments, a page at a time. */
#ifndef SR_VIEWER_LAYOUT_PANEL_H
#define SR_VIEWER_LAYOUT_PANEL_H

#include "viewer/layout/layout.h"

void sr_layout_panel(const sr_state *state, sr_layout *layout);

#endif

/* The dialog that is open, over all else. */
#ifndef SR_VIEWER_LAYOUT_DIALOGS_H
#define SR_VIEWER_LAYOUT_DIALOGS_H

#include "viewer/layout/layout.h"

void sr_layout_dialog(sr_state *state, sr_layout *layout);

#endif

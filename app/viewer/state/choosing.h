/* The dialog that chooses files: what it is opened for, and what becomes of the choice. */
#ifndef SR_VIEWER_STATE_CHOOSING_H
#define SR_VIEWER_STATE_CHOOSING_H

#include "viewer/state/state.h"

/* For the value of `control` or, with NONE, for something to open. */
void sr_choosing_begin(sr_state *state, sr_control control);

/* Both go back to the dialog that it was opened from. A choice that is not there leaves it open. */
void sr_choosing_accept(sr_state *state);
void sr_choosing_cancel(sr_state *state);

#endif

/* What news does to the state. */
#ifndef SR_VIEWER_STATE_HEAR_H
#define SR_VIEWER_STATE_HEAR_H

#include "viewer/state/state.h"

/* Takes over what the news owns, where it wants that. */
void sr_state_hear(sr_state *state, sr_news *news);

#endif

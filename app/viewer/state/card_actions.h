/* The actions from SHOW_CARD to STOP_CARD. */
#ifndef SR_VIEWER_STATE_CARD_ACTIONS_H
#define SR_VIEWER_STATE_CARD_ACTIONS_H

#include "viewer/state/action.h"
#include "viewer/state/state.h"

bool sr_card_action_is_available(const sr_state *state, sr_action action);
void sr_card_action_perform(sr_state *state, sr_action action);

#endif

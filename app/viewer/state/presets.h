/* Settings that go from one burst to others: copied, or kept under a name. */
#ifndef SR_VIEWER_STATE_PRESETS_H
#define SR_VIEWER_STATE_PRESETS_H

#include "viewer/state/action.h"
#include "viewer/state/state.h"

/* The actions from COPY to DELETE_PRESET. */
bool sr_preset_action_is_available(const sr_state *state, sr_action action);
void sr_preset_action_perform(sr_state *state, sr_action action);

/* Whether the name that is typed is a preset's already. */
bool sr_preset_name_is_taken(const sr_state *state);

#endif

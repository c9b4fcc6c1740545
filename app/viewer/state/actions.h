/* What a button or a key does. */
#ifndef SR_VIEWER_ACTIONS_H
#define SR_VIEWER_ACTIONS_H

#include "viewer/state/action.h"
#include "viewer/state/state.h"

/* A line for the status bar; NULL if the button's label says it all. */
const char *sr_action_hint(sr_action action);

bool sr_action_is_available(const sr_state *state, sr_action action);

/* Whether what it brings about holds already, so that its button is lit. */
bool sr_action_is_on(const sr_state *state, sr_action action);

/* Does nothing unless it is available. */
void sr_action_perform(sr_state *state, sr_action action);

/* Of any frame, where the actions are of the selected one. */
void sr_show_frame(sr_state *state, int frame);
void sr_switch_frame(sr_state *state, int frame);

/* The point of the viewport's pane that zooming holds still: the pointer, or else the middle. */
sr_point sr_zoom_anchor(const sr_state *state);

#endif

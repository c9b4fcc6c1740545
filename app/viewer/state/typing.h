/* Typing the value of a slider. */
#ifndef SR_VIEWER_STATE_TYPING_H
#define SR_VIEWER_STATE_TYPING_H

#include "viewer/state/state.h"

/* The field that has the caret, a slider's typed value too; NULL if none has. */
sr_text_field *sr_control_caret(sr_state *state);

/* Of the slider in focus. What was typed counts only if it is accepted, and is a number. */
void sr_control_begin_typing(sr_state *state);
void sr_control_end_typing(sr_state *state, bool is_accepted);

#endif

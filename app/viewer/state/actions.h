/* What a button or a key does. */
#ifndef SR_VIEWER_ACTIONS_H
#define SR_VIEWER_ACTIONS_H

#include "viewer/state/state.h"

typedef enum {
    SR_ACTION_NONE,

    SR_ACTION_FIT,
    SR_ACTION_ACTUAL_SIZE,
    SR_ACTION_ZOOM_IN,
    SR_ACTION_ZOOM_OUT,
    SR_ACTION_SPLIT,
    SR_ACTION_SIDE_BY_SIDE,
    SR_ACTION_FLIP,
    SR_ACTION_NEXT_LAYER,
    SR_ACTION_PREVIOUS_LAYER,
    SR_ACTION_HIDE_PANELS,

    SR_ACTION_SHOW_MERGE,
    SR_ACTION_SHOW_FRAME,
    SR_ACTION_PREVIOUS_FRAME,
    SR_ACTION_NEXT_FRAME,
    SR_ACTION_ALIGN,
    SR_ACTION_PLAY,
    SR_ACTION_SWITCH_FRAME,
    SR_ACTION_MAKE_REFERENCE,
    SR_ACTION_EARLIER_FRAMES,
    SR_ACTION_LATER_FRAMES,

    SR_ACTION_PICK_GREY,
    SR_ACTION_CROP,
    SR_ACTION_UNCROP,
    SR_ACTION_UNDO,
    SR_ACTION_REDO,
    SR_ACTION_RESET,

    SR_ACTION_STOP,
    SR_ACTION_RESUME,
    SR_ACTION_COMMAND,
    SR_ACTION_ASK_SAVE,
    SR_ACTION_SAVE,

    /* These need no burst. */
    SR_ACTION_DISCARD,
    SR_ACTION_ASK_OPEN,
    SR_ACTION_ASK_FOLDER,
    SR_ACTION_GO_UP,
    SR_ACTION_GO_INTO,
    SR_ACTION_CHOOSE,
    SR_ACTION_CLOSE_DIALOG,
    SR_ACTION_BACK,
    SR_ACTION_KEYS,
    SR_ACTION_FULL_SCREEN,
    SR_ACTION_QUIT,
    SR_ACTION_COUNT
} sr_action;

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

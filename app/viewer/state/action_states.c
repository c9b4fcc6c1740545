/* Whether an action's button can be pressed, and whether it is lit. */
#include "viewer/state/actions.h"
#include "viewer/state/card_actions.h"
#include "viewer/state/presets.h"

static bool applies_to_card(sr_action action)
{
    return action == SR_ACTION_EARLIER_FRAMES || action == SR_ACTION_LATER_FRAMES ||
           (action >= SR_ACTION_UNDO && action <= SR_ACTION_BIAS);
}

bool sr_action_is_available(const sr_state *state, sr_action action)
{
    if (action >= SR_ACTION_DISCARD)
        return true;
    if (action >= SR_ACTION_SHOW_CARD)
        return sr_card_action_is_available(state, action);
    if (action >= SR_ACTION_COPY && action <= SR_ACTION_DELETE_PRESET)
        return sr_preset_action_is_available(state, action);
    if (state->shows_card ? !applies_to_card(action) : !sr_state_frame_count(state))
        return false;
    switch (action) {
    case SR_ACTION_PLAY:
        return sr_state_next_frame(state) != state->frame && !state->paused;
    case SR_ACTION_EARLIER_FRAMES:
        return state->first_in_strip > 0;
    case SR_ACTION_LATER_FRAMES:
        return state->first_in_strip + state->strip_length < sr_state_strip_count(state);
    case SR_ACTION_UNCROP:
        return state->edit.settings.crop.width > 0;
    case SR_ACTION_TURN_CROP:
        return state->ratio && sr_state_ratio(state) != 1;
    case SR_ACTION_UNDO:
    case SR_ACTION_REDO:
        return sr_history_can_move(&state->history, action == SR_ACTION_UNDO ? -1 : 1);
    case SR_ACTION_STOP:
        return state->is_saving || (state->progress.activity[0] && !state->paused);
    case SR_ACTION_ADVICE:
        return sr_state_advice_count(state) > 0;
    case SR_ACTION_RESUME:
        return state->paused && !state->is_saving;
    case SR_ACTION_ASK_SAVE:
    case SR_ACTION_EDITOR:
        return !state->is_saving && !sr_state_awaits_stretch(state);
    case SR_ACTION_SWITCH_FRAME:
    case SR_ACTION_MAKE_REFERENCE:
    case SR_ACTION_COMMAND:
        return !sr_state_awaits_stretch(state);
    case SR_ACTION_SAVE:
        return !state->is_saving && *sr_path_name(state->form.name.text);
    default:
        return true;
    }
}

bool sr_action_is_on(const sr_state *state, sr_action action)
{
    switch (action) {
    case SR_ACTION_FIT:
        return state->viewport.fitted;
    case SR_ACTION_ACTUAL_SIZE:
        return fabs(sr_viewport_zoom(&state->viewport) - 1) < 1e-9;
    case SR_ACTION_SHOW_MERGE:
        return !state->shows_frame;
    case SR_ACTION_SHOW_FRAME:
        return state->shows_frame;
    case SR_ACTION_ALIGN:
        return state->aligns_frame;
    case SR_ACTION_PLAY:
        return state->playing;
    case SR_ACTION_MAKE_REFERENCE:
        return state->edit.settings.reference == state->frame;
    case SR_ACTION_PICK_GREY:
        return state->tool == SR_TOOL_GREY;
    case SR_ACTION_BEST_MOMENT:
        return !state->edit.clip.use_moment;
    case SR_ACTION_AUTO:
        return state->edit.settings.look == SUPERRES_LOOK_AUTO;
    case SR_ACTION_INSPECT:
        return state->layer != SR_SUBJECT_NONE;
    case SR_ACTION_DARK:
    case SR_ACTION_FLAT:
    case SR_ACTION_BIAS:
        return state->edit.calibration[action - SR_ACTION_DARK] != NULL;
    case SR_ACTION_ADVICE:
        return sr_action_is_available(state, action);
    default:
        return false;
    }
}

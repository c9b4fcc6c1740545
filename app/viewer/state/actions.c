#include "viewer/state/actions.h"

#include "viewer/state/card_actions.h"
#include "viewer/state/choosing.h"
#include "viewer/state/controls.h"
#include "viewer/state/keeping.h"
#include "viewer/state/presets.h"

sr_point sr_zoom_anchor(const sr_state *state)
{
    const sr_box pane = state->viewport.pane;
    sr_point anchor = state->pointer;
    if (state->compare == SR_COMPARE_SIDE_BY_SIDE && anchor.x >= sr_box_right(pane))
        anchor.x -= pane.width;
    return sr_box_contains(pane, anchor) ? anchor : sr_box_centre(pane);
}

void sr_show_frame(sr_state *state, int frame)
{
    state->frame = frame;
    state->shows_frame = true;
    sr_state_reveal_in_strip(state, frame);
}

void sr_switch_frame(sr_state *state, int frame)
{
    sr_edit *edit = &state->edit;
    const bool was_on = sr_edit_frame_is_on(edit, frame);
    if (was_on && sr_state_frames_on(state) == 1) {
        sr_state_note(state, "The last frame cannot be switched off");
        return;
    }
    sr_edit_switch_frame(edit, frame, !was_on);
    if (edit->settings.reference == frame) {
        edit->settings.reference = SUPERRES_AUTO;
        sr_state_note(state, "The sharpest of the other frames is now the reference");
    }
}

/* A clip's reference is the frame at its moment. */
static void toggle_reference(sr_state *state)
{
    int32_t *reference = &state->edit.settings.reference;
    if (state->roll.clip.seconds > 0)
        sr_control_set(state, SR_CONTROL_MOMENT, state->roll.frames[state->frame].moment);
    else
        *reference = *reference == state->frame ? SUPERRES_AUTO : state->frame;
    sr_edit_switch_frame(&state->edit, state->frame, true);
}

static void step_frame(sr_state *state, int direction)
{
    const int count = sr_state_frame_count(state);
    state->playing = false;
    sr_show_frame(state, (state->frame + (state->shows_frame ? count + direction : 0)) % count);
}

static void toggle_play(sr_state *state)
{
    state->playing = !state->playing;
    sr_show_frame(state, state->frame);
}

static void step_layer(sr_state *state, int direction)
{
    const int count = sr_control_option_count(state, SR_CONTROL_LAYER);
    sr_control_set(state, SR_CONTROL_LAYER, ((int)state->layer + count + direction) % count);
}

static void toggle_compare(sr_state *state, sr_compare compare)
{
    state->compare = state->compare == compare ? SR_COMPARE_OFF : compare;
}

static void toggle_tool(sr_state *state, sr_tool tool)
{
    state->tool = state->tool == tool ? SR_TOOL_PAN : tool;
    state->focus = SR_CONTROL_NONE;
    if (state->tool == SR_TOOL_CROP)
        state->viewport.fitted = true;
}

static void stop(sr_state *state)
{
    if (state->is_saving) {
        state->request = SR_REQUEST_CANCEL_SAVE;
    } else {
        state->paused = true;
        state->playing = false;
    }
}

static void close_dialog(sr_state *state)
{
    if (state->dialog == SR_DIALOG_BROWSE) {
        sr_choosing_cancel(state);
        return;
    }
    sr_state_open_dialog(state, SR_DIALOG_NONE);
    state->leaving = SR_REQUEST_NONE;
}

/* The name is a free one, since an editor may have changed the file of the last time. */
static void name_editor_file(sr_state *state)
{
    sr_save_form form = state->form;
    sr_save_form_set_format(&form, SR_FILE_TIFF);
    sr_save_form_name_result(&form, state->roll.name);
    state->editor_file = form.name;
}

static void save(sr_state *state, bool is_for_editor)
{
    if (is_for_editor)
        name_editor_file(state);
    else
        sr_text_field_set(&state->editor_file, "");
    sr_state_open_dialog(state, SR_DIALOG_NONE);
    state->form.format = sr_save_form_format(&state->form);
    state->saving = state->edit;
    state->is_saving = true;
    state->request = SR_REQUEST_SAVE;
}

/* Ends one thing, the innermost first. */
static void go_back(sr_state *state)
{
    if (state->dialog)
        close_dialog(state);
    else if (state->banner.text[0])
        state->banner.text[0] = '\0';
    else if (state->tool != SR_TOOL_PAN)
        toggle_tool(state, state->tool);
    else if (state->focus)
        state->focus = SR_CONTROL_NONE;
    else if (state->playing)
        state->playing = false;
    else
        sr_action_perform(state,
                          sr_state_frame_count(state) ? SR_ACTION_STOP : SR_ACTION_STOP_CARD);
}

static void change_view(sr_state *state, sr_action action)
{
    switch (action) {
    case SR_ACTION_FIT:
        sr_viewport_fit(&state->viewport);
        break;
    case SR_ACTION_ACTUAL_SIZE:
        sr_viewport_zoom_to(&state->viewport, 1, sr_zoom_anchor(state));
        break;
    case SR_ACTION_ZOOM_IN:
    case SR_ACTION_ZOOM_OUT:
        sr_viewport_zoom_by(&state->viewport, action == SR_ACTION_ZOOM_IN ? 1 : -1,
                            sr_zoom_anchor(state));
        break;
    case SR_ACTION_SPLIT:
        toggle_compare(state, SR_COMPARE_SPLIT);
        break;
    case SR_ACTION_SIDE_BY_SIDE:
        toggle_compare(state, SR_COMPARE_SIDE_BY_SIDE);
        break;
    case SR_ACTION_FLIP:
        state->flipped = true;
        break;
    case SR_ACTION_NEXT_LAYER:
    case SR_ACTION_PREVIOUS_LAYER:
        step_layer(state, action == SR_ACTION_NEXT_LAYER ? 1 : -1);
        break;
    case SR_ACTION_INSPECT:
        sr_state_open_dialog(state, SR_DIALOG_INSPECT);
        break;
    case SR_ACTION_HIDE_PANELS:
        state->panels_hidden = !state->panels_hidden;
        state->focus = SR_CONTROL_NONE;
        break;
    default:
        break;
    }
}

static void change_frames(sr_state *state, sr_action action)
{
    switch (action) {
    case SR_ACTION_SHOW_MERGE:
        sr_state_show_merge(state);
        break;
    case SR_ACTION_SHOW_FRAME:
        sr_show_frame(state, state->frame);
        break;
    case SR_ACTION_PREVIOUS_FRAME:
    case SR_ACTION_NEXT_FRAME:
        step_frame(state, action == SR_ACTION_NEXT_FRAME ? 1 : -1);
        break;
    case SR_ACTION_ALIGN:
        state->aligns_frame = !state->aligns_frame;
        break;
    case SR_ACTION_PLAY:
        toggle_play(state);
        break;
    case SR_ACTION_SWITCH_FRAME:
        sr_switch_frame(state, state->frame);
        break;
    case SR_ACTION_MAKE_REFERENCE:
        toggle_reference(state);
        break;
    case SR_ACTION_EARLIER_FRAMES:
        state->first_in_strip -= state->strip_length;
        break;
    case SR_ACTION_LATER_FRAMES:
        state->first_in_strip += state->strip_length;
        break;
    default:
        break;
    }
}

static void change_edit(sr_state *state, sr_action action)
{
    sr_state_show_merge(state);
    switch (action) {
    case SR_ACTION_PICK_GREY:
        toggle_tool(state, SR_TOOL_GREY);
        break;
    case SR_ACTION_CROP:
        toggle_tool(state, SR_TOOL_CROP);
        break;
    case SR_ACTION_UNCROP:
        state->edit.settings.crop = (superres_rect){0};
        state->ratio = 0;
        break;
    case SR_ACTION_BEST_MOMENT:
        sr_control_reset(state, SR_CONTROL_MOMENT);
        break;
    case SR_ACTION_TURN_CROP:
        state->ratio_is_turned = !state->ratio_is_turned;
        sr_state_shape_crop(state);
        break;
    case SR_ACTION_UNDO:
    case SR_ACTION_REDO:
        sr_keeping_move(state, action == SR_ACTION_UNDO ? -1 : 1);
        sr_state_resume(state);
        break;
    case SR_ACTION_AUTO:
        state->edit.settings.look =
            sr_action_is_on(state, action) ? SUPERRES_LOOK_SHOT : SUPERRES_LOOK_AUTO;
        break;
    case SR_ACTION_RESET: {
        const sr_edit usual = sr_edit_default(state->edit.settings.color);
        sr_keeping_apply(state, sr_step_of(&usual, NULL));
        sr_state_resume(state);
        break;
    }
    default:
        if (sr_action_is_on(state, action))
            state->edit.calibration[action - SR_ACTION_DARK] = NULL;
        else
            sr_choosing_begin(state, (sr_control)(SR_CONTROL_DARK + action - SR_ACTION_DARK));
    }
}

static void change_session(sr_state *state, sr_action action)
{
    switch (action) {
    case SR_ACTION_STOP:
        stop(state);
        break;
    case SR_ACTION_RESUME:
        sr_state_resume(state);
        break;
    case SR_ACTION_COMMAND:
        sr_state_open_dialog(state, SR_DIALOG_COMMAND);
        state->request = SR_REQUEST_COMMAND;
        break;
    case SR_ACTION_ADVICE:
        sr_state_open_dialog(state, SR_DIALOG_ADVICE);
        break;
    case SR_ACTION_ASK_SAVE:
        sr_state_open_dialog(state, SR_DIALOG_SAVE);
        break;
    case SR_ACTION_SAVE:
    case SR_ACTION_EDITOR:
        save(state, action == SR_ACTION_EDITOR);
        break;
    case SR_ACTION_DISCARD:
        state->request = state->leaving;
        close_dialog(state);
        break;
    case SR_ACTION_ASK_OPEN:
        sr_choosing_begin(state, SR_CONTROL_NONE);
        break;
    case SR_ACTION_ASK_FOLDER:
        sr_choosing_begin(state, state->shows_card ? SR_CONTROL_RESULTS : SR_CONTROL_FOLDER);
        break;
    case SR_ACTION_GO_UP:
        sr_browser_go(&state->browser, "..");
        break;
    case SR_ACTION_GO_INTO:
    case SR_ACTION_CHOOSE:
        if (action == SR_ACTION_CHOOSE || !sr_browser_enter(&state->browser))
            sr_choosing_accept(state);
        break;
    case SR_ACTION_CLOSE_DIALOG:
        close_dialog(state);
        break;
    case SR_ACTION_BACK:
        go_back(state);
        break;
    case SR_ACTION_KEYS:
        sr_state_open_dialog(state, state->dialog ? SR_DIALOG_NONE : SR_DIALOG_KEYS);
        break;
    case SR_ACTION_DEVICE:
        sr_state_show_banner(state, state->device.account, false);
        break;
    case SR_ACTION_FULL_SCREEN:
        state->request = SR_REQUEST_FULL_SCREEN;
        break;
    case SR_ACTION_QUIT:
        sr_state_leave(state, SR_REQUEST_QUIT);
        break;
    default:
        break;
    }
}

void sr_action_perform(sr_state *state, sr_action action)
{
    if (!sr_action_is_available(state, action))
        return;
    if (action < SR_ACTION_SHOW_MERGE)
        change_view(state, action);
    else if (action < SR_ACTION_PICK_GREY)
        change_frames(state, action);
    else if (action < SR_ACTION_COPY)
        change_edit(state, action);
    else if (action < SR_ACTION_STOP)
        sr_preset_action_perform(state, action);
    else if (action >= SR_ACTION_SHOW_CARD && action < SR_ACTION_DISCARD)
        sr_card_action_perform(state, action);
    else
        change_session(state, action);
}

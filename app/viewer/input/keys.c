#include "viewer/input/keys.h"

#include <ctype.h>
#include <string.h>

#include "viewer/state/actions.h"
#include "viewer/state/controls.h"
#include "viewer/state/crop.h"
#include "viewer/state/curve.h"
#include "viewer/state/typing.h"

enum { FLIP_KEY = 'b' };

static const struct {
    int key;
    sr_action action;
} bindings[] = {
    {'f', SR_ACTION_FIT},
    {'0', SR_ACTION_FIT},
    {'1', SR_ACTION_ACTUAL_SIZE},
    {'+', SR_ACTION_ZOOM_IN},
    {'=', SR_ACTION_ZOOM_IN},
    {'-', SR_ACTION_ZOOM_OUT},
    {'s', SR_ACTION_SPLIT},
    {'d', SR_ACTION_SIDE_BY_SIDE},
    {FLIP_KEY, SR_ACTION_FLIP},
    {'l', SR_ACTION_NEXT_LAYER},
    {'l' | SR_SHIFT, SR_ACTION_PREVIOUS_LAYER},
    {'h', SR_ACTION_HIDE_PANELS},
    {SR_KEY_F11, SR_ACTION_FULL_SCREEN},
    {'m', SR_ACTION_SHOW_MERGE},
    {',', SR_ACTION_PREVIOUS_FRAME},
    {'.', SR_ACTION_NEXT_FRAME},
    {'a', SR_ACTION_ALIGN},
    {' ', SR_ACTION_PLAY},
    {'x', SR_ACTION_SWITCH_FRAME},
    {'r', SR_ACTION_MAKE_REFERENCE},
    {'u', SR_ACTION_AUTO},
    {'w', SR_ACTION_PICK_GREY},
    {'c', SR_ACTION_CROP},
    {'c' | SR_SHIFT, SR_ACTION_UNCROP},
    {'d' | SR_SHIFT, SR_ACTION_DARK},
    {'f' | SR_SHIFT, SR_ACTION_FLAT},
    {'b' | SR_SHIFT, SR_ACTION_BIAS},
    {'i', SR_ACTION_ADVICE},
    {'z' | SR_CTRL, SR_ACTION_UNDO},
    {'z' | SR_CTRL | SR_SHIFT, SR_ACTION_REDO},
    {'y' | SR_CTRL, SR_ACTION_REDO},
    {'r' | SR_CTRL, SR_ACTION_RESET},
    {'o' | SR_CTRL, SR_ACTION_ASK_OPEN},
    {'s' | SR_CTRL, SR_ACTION_ASK_SAVE},
    {'c' | SR_CTRL, SR_ACTION_COMMAND},
    {'c' | SR_CTRL | SR_SHIFT, SR_ACTION_COPY},
    {'v' | SR_CTRL | SR_SHIFT, SR_ACTION_PASTE},
    {'v' | SR_CTRL, SR_ACTION_PASTE},
    {'p', SR_ACTION_ASK_PRESET},
    {'e' | SR_CTRL, SR_ACTION_EDITOR},
    {'g', SR_ACTION_SHOW_CARD},
    {SR_KEY_BACKSPACE, SR_ACTION_SHOW_CARD},
    {SR_KEY_ENTER, SR_ACTION_OPEN_BURST},
    {',', SR_ACTION_PREVIOUS_SHOT},
    {'.', SR_ACTION_NEXT_SHOT},
    {'x', SR_ACTION_SWITCH_SHOT},
    {'s', SR_ACTION_SPLIT_GROUP},
    {'j', SR_ACTION_JOIN_GROUPS},
    {'s' | SR_CTRL, SR_ACTION_ASK_MERGE_CHOSEN},
    {'s' | SR_CTRL | SR_SHIFT, SR_ACTION_ASK_MERGE_ALL},
    {SR_KEY_ESCAPE, SR_ACTION_BACK},
    {SR_KEY_ENTER, SR_ACTION_RESUME},
    {'?', SR_ACTION_KEYS},
    {'q', SR_ACTION_QUIT},
    {'q' | SR_CTRL, SR_ACTION_QUIT},
};

/* A key may mean one thing in a burst and another on the card. */
static sr_action action_of(const sr_state *state, int key)
{
    for (int i = 0; i < SR_COUNT(bindings); i++)
        if (bindings[i].key == key && sr_action_is_available(state, bindings[i].action))
            return bindings[i].action;
    return SR_ACTION_NONE;
}

typedef struct {
    int x, y;
} heading;

/* Right and down are positive; zero for any other key. */
static heading arrow_of(int key)
{
    key &= ~SR_SHIFT;
    return (heading){(key == SR_KEY_RIGHT) - (key == SR_KEY_LEFT),
                     (key == SR_KEY_DOWN) - (key == SR_KEY_UP)};
}

/* In the panel it begins on the page in sight, and goes on to the others. */
static void move_focus(sr_state *state, int direction)
{
    const sr_control first = state->dialog ? SR_CONTROL_NAME : SR_CONTROL_PAGE + 1;
    const sr_control last = state->dialog ? SR_CONTROL_REPLACE : SR_CONTROL_NAME - 1;
    sr_control focus = state->focus;
    do {
        focus = (sr_control)((int)focus + direction);
        if (focus < first || focus > last)
            focus = direction > 0 ? first : last;
    } while (!sr_control_applies(state, focus) ||
             (!state->focus && sr_control_page(state, focus) != sr_state_page(state)));
    if (!state->dialog)
        sr_state_show_page(state, sr_control_page(state, focus));
    state->focus = focus;
    state->panels_hidden = false;
    sr_text_field *field = sr_control_field(state, state->focus);
    if (field)
        field->selected = true;
}

/* Each of the following says whether it had a use for the key. */

static bool edit_text(sr_state *state, int key)
{
    sr_text_field *field = sr_control_caret(state);
    if (!field)
        return false;
    if (key == SR_KEY_LEFT || key == SR_KEY_RIGHT)
        sr_text_field_move(field, key == SR_KEY_LEFT ? -1 : 1);
    else if (key == SR_KEY_HOME || key == SR_KEY_END)
        sr_text_field_move(field, key == SR_KEY_HOME ? -SR_PATH_BYTES : SR_PATH_BYTES);
    else if (key == SR_KEY_BACKSPACE || key == SR_KEY_DELETE)
        sr_text_field_erase(field, key == SR_KEY_BACKSPACE ? -1 : 1);
    else if (key == ('a' | SR_CTRL))
        field->selected = true;
    else if (key == ('v' | SR_CTRL))
        state->request = SR_REQUEST_PASTE;
    else
        return false;
    return true;
}

static bool edit_curve(sr_state *state, int key)
{
    const heading arrow = arrow_of(key);
    if (!arrow.x && !arrow.y && key != SR_KEY_INSERT && key != SR_KEY_DELETE)
        return false;
    superres_settings *settings = &state->edit.settings;
    sr_curve_begin(settings, &state->tones);
    const int last = settings->curve_points - 1;
    int index = (int)sr_within(state->curve_point, 0, last);
    const superres_curve_point point = settings->curve[index];
    const superres_curve_point next = settings->curve[index < last ? index + 1 : index - 1];

    if (key == SR_KEY_INSERT) {
        const sr_point between = {(point.input + next.input) / 2, (point.output + next.output) / 2};
        index = (int)fmax(index, sr_curve_add(settings, between));
    } else if (key == SR_KEY_DELETE) {
        sr_curve_remove(settings, index);
    } else if (arrow.y || key & SR_SHIFT) {
        sr_curve_move(settings, index,
                      (sr_point){point.input + arrow.x / 100.0, point.output - arrow.y / 100.0});
    } else {
        index += arrow.x;
    }
    state->curve_point = (int)sr_within(index, 0, settings->curve_points - 1);
    return true;
}

static bool edit_control(sr_state *state, int key)
{
    if (state->focus == SR_CONTROL_CURVE)
        return edit_curve(state, key);
    if (edit_text(state, key))
        return true;
    const heading arrow = arrow_of(key);
    if (arrow.x)
        sr_control_step(state, state->focus, arrow.x * (key & SR_SHIFT ? 4 : 1));
    else if (arrow.y)
        move_focus(state, arrow.y);
    else if (key == SR_KEY_DELETE && !state->dialog)
        sr_control_reset(state, state->focus);
    else
        return false;
    return true;
}

static bool move_picture(sr_state *state, int key)
{
    const heading arrow = arrow_of(key);
    if (!arrow.x && !arrow.y)
        return false;
    if (state->tool == SR_TOOL_CROP) {
        const sr_box whole = sr_state_whole(state);
        const double step = ceil(whole.width / 100);
        const unsigned edge = arrow.x ? SR_EDGE_RIGHT : SR_EDGE_BOTTOM;
        const unsigned edges = key & SR_SHIFT ? edge : SR_EDGE_ALL;
        state->edit.settings.crop =
            sr_crop_drag(sr_state_crop(state), whole, sr_state_ratio(state), edges, (sr_point){0},
                         (sr_point){arrow.x * step, arrow.y * step});
    } else {
        const double step = key & SR_SHIFT ? 400 : 80;
        sr_viewport_pan(&state->viewport, (sr_point){-arrow.x * step, -arrow.y * step});
    }
    return true;
}

static bool move_in_list(sr_list *list, int key)
{
    const heading arrow = arrow_of(key);
    const sr_pick how = key & SR_SHIFT ? SR_PICK_RANGE : SR_PICK_ONE;
    const int plain = key & ~SR_SHIFT;
    if (arrow.x || arrow.y)
        sr_list_step(list, arrow.x, arrow.y, how);
    else if (plain == SR_KEY_PAGE_UP || plain == SR_KEY_PAGE_DOWN)
        sr_list_step(list, 0, plain == SR_KEY_PAGE_UP ? -list->rows : list->rows, how);
    else if (plain == SR_KEY_HOME || plain == SR_KEY_END)
        sr_list_pick(list, plain == SR_KEY_HOME ? 0 : list->count - 1, how);
    else if (key == ('a' | SR_CTRL))
        sr_list_pick_all(list);
    else
        return false;
    return true;
}

/* The location has the keys that edit text, but for Ctrl+A while it is all selected. */
static bool use_browser(sr_state *state, int key)
{
    sr_browser *browser = &state->browser;
    if ((key != ('a' | SR_CTRL) || !browser->location.selected) && edit_text(state, key))
        return true;
    if (!move_in_list(&browser->list, key))
        return false;
    sr_browser_drop_typing(browser);
    return true;
}

/* No key is a shortcut while a value is typed. */
static bool type_value(sr_state *state, int key)
{
    const bool moves_on = (key & ~SR_SHIFT) == SR_KEY_TAB || arrow_of(key).y;
    if (moves_on || key == SR_KEY_ENTER || key == SR_KEY_ESCAPE)
        sr_control_end_typing(state, key != SR_KEY_ESCAPE);
    else
        edit_text(state, key);
    return !moves_on;
}

static bool use_controls(sr_state *state, int key)
{
    if (state->is_typing && type_value(state, key))
        return true;
    if (state->dialog == SR_DIALOG_INSPECT && arrow_of(key).y)
        sr_control_step(state, SR_CONTROL_LAYER, arrow_of(key).y);
    if (state->dialog == SR_DIALOG_PRESETS)
        return edit_text(state, key) ||
               (arrow_of(key).y && move_in_list(&state->presets.list, key & ~SR_SHIFT));
    if (state->dialog == SR_DIALOG_BROWSE)
        return use_browser(state, key);
    if (state->dialog ? !state->focus : !sr_state_frame_count(state) && !state->shows_card)
        return false;
    if ((key & ~SR_SHIFT) == SR_KEY_TAB) {
        move_focus(state, key & SR_SHIFT ? -1 : 1);
        return true;
    }
    if (key == SR_KEY_ENTER && state->tool != SR_TOOL_PAN && !state->dialog) {
        state->tool = SR_TOOL_PAN;
        state->focus = SR_CONTROL_NONE;
        return true;
    }
    if (state->focus && (state->dialog || key != ('a' | SR_CTRL)))
        return edit_control(state, key);
    if (state->shows_card) {
        const bool has_moved = move_in_list(&state->overview.list, key);
        if (has_moved)
            state->overview.frame = state->first_in_strip = 0;
        return has_moved;
    }
    return move_picture(state, key);
}

static sr_action action_in_dialog(const sr_state *state, int key)
{
    const sr_dialog dialog = state->dialog;
    const sr_action usual = action_of(state, key);
    const bool confirms = key == SR_KEY_ENTER || key == ('s' | SR_CTRL);
    if (usual == SR_ACTION_BACK)
        return usual;
    if (dialog == SR_DIALOG_BROWSE && key == (SR_KEY_UP | SR_CTRL))
        return SR_ACTION_GO_UP;
    if (dialog == SR_DIALOG_BROWSE)
        return key == SR_KEY_ENTER               ? SR_ACTION_GO_INTO
               : key == (SR_KEY_ENTER | SR_CTRL) ? SR_ACTION_CHOOSE
                                                 : SR_ACTION_NONE;
    if ((dialog == SR_DIALOG_SAVE || dialog == SR_DIALOG_MERGE) && usual == SR_ACTION_ASK_OPEN)
        return SR_ACTION_ASK_FOLDER;
    if (dialog == SR_DIALOG_PRESETS && confirms)
        return state->presets.name.text[0] ? SR_ACTION_SAVE_PRESET : SR_ACTION_APPLY_PRESET;
    if (dialog == SR_DIALOG_PRESETS)
        return SR_ACTION_NONE;
    if (dialog == SR_DIALOG_MERGE)
        return confirms ? SR_ACTION_MERGE_CARD : SR_ACTION_NONE;
    if (dialog == SR_DIALOG_SAVE)
        return confirms ? SR_ACTION_SAVE : SR_ACTION_NONE;
    if (dialog == SR_DIALOG_UNSAVED && usual == SR_ACTION_QUIT)
        return SR_ACTION_DISCARD;
    if (dialog == SR_DIALOG_UNSAVED)
        return confirms ? SR_ACTION_ASK_SAVE : SR_ACTION_NONE;
    if (key == SR_KEY_ENTER)
        return SR_ACTION_CLOSE_DIALOG;
    return usual == SR_ACTION_QUIT || usual == SR_ACTION_KEYS ? usual : SR_ACTION_NONE;
}

void sr_key_press(sr_state *state, int key)
{
    if (state->drag.kind >= SR_DRAG_CROP)
        return;
    state->note[0] = '\0';
    if (!use_controls(state, key))
        sr_action_perform(state,
                          state->dialog ? action_in_dialog(state, key) : action_of(state, key));
    sr_state_commit(state);
}

void sr_key_release(sr_state *state, int key)
{
    if ((key & ~(SR_SHIFT | SR_CTRL)) == FLIP_KEY)
        state->flipped = false;
}

void sr_key_type(sr_state *state, const char *text)
{
    if (!state->is_typing && !state->drag.kind && sr_control_is_slider(state->focus) && text[0] &&
        strchr("0123456789+-.", text[0]))
        sr_control_begin_typing(state);
    sr_text_field *field = sr_control_caret(state);
    if (field)
        sr_text_field_type(field, text);
    else if (strlen(text) == 1 && !isalpha((unsigned char)text[0]))
        sr_key_press(state, (unsigned char)text[0]);
}

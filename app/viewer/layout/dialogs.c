#include "viewer/layout/dialogs.h"

#include <string.h>

#include "viewer/layout/rows.h"
#include "viewer/state/controls.h"
#include "viewer/state/presets.h"

enum {
    PADDING = 20,
    TITLE_HEIGHT = 36,
    BUTTONS_HEIGHT = 36,
    FORM_ROW_HEIGHT = 32,
    ENTRY_HEIGHT = 24
};

/* Places the dialog and its title, leaves `content` points in dialog_text, and gives the row for
 * buttons. */
static sr_box open_dialog(const sr_state *state, sr_layout *layout, const char *title, double width,
                          double content)
{
    const double height = 2 * PADDING + TITLE_HEIGHT + content + BUTTONS_HEIGHT;
    layout->dialog = sr_box_around(sr_box_centre(state->window), width, height);
    sr_box rest = sr_box_inset(layout->dialog, PADDING, PADDING);
    sr_box heading = sr_cut_top(&rest, TITLE_HEIGHT);
    heading = sr_cut_top(&heading, SR_BUTTON_HEIGHT);
    sr_add_widget(layout, (sr_widget){.kind = SR_WIDGET_HEADING, .box = heading, .label = title});
    layout->dialog_text = sr_cut_top(&rest, content);
    return sr_cut_bottom(&rest, SR_BUTTON_HEIGHT);
}

static void add_default_button(sr_layout *layout, sr_box *row, const char *label, sr_action action)
{
    sr_add_widget(layout, (sr_widget){.kind = SR_WIDGET_DEFAULT_BUTTON,
                                      .box = sr_cut_right(row, 104),
                                      .label = label,
                                      .action = action});
    sr_cut_right(row, SR_GAP);
}

/* Its size is the same for every format, so that nothing moves under the pointer. */
static void add_save_dialog(const sr_state *state, sr_layout *layout)
{
    enum { MOST_ROWS = 8, MESSAGE_HEIGHT = 64 };
    sr_box buttons = open_dialog(
        state, layout, state->shows_card ? "Merge bursts of the card" : "Save the picture", 640,
        MOST_ROWS * FORM_ROW_HEIGHT + MESSAGE_HEIGHT);
    for (sr_control control = SR_CONTROL_NAME; control <= SR_CONTROL_REPLACE; control++) {
        if (!sr_control_applies(state, control))
            continue;
        sr_box row = sr_cut_top(&layout->dialog_text, FORM_ROW_HEIGHT);
        if (control == SR_CONTROL_FOLDER || control == SR_CONTROL_RESULTS)
            sr_add_button_at_end(layout, &row, "Choose…", SR_ACTION_ASK_FOLDER);
        sr_add_control_row(layout, state, row, control);
    }
    sr_cut_top(&layout->dialog_text, SR_MARGIN);
    if (state->shows_card)
        add_default_button(layout, &buttons, "Merge", SR_ACTION_MERGE_CARD);
    else
        add_default_button(layout, &buttons, "Save", SR_ACTION_SAVE);
    sr_add_button_at_end(layout, &buttons, "Cancel", SR_ACTION_CLOSE_DIALOG);
}

static void add_entries(sr_list *list, sr_widget_kind kind, sr_layout *layout, sr_box room)
{
    layout->dialog_list = room;
    sr_list_fit(list, 1, (int)(room.height / ENTRY_HEIGHT));
    sr_add_scroll_bar(layout, list, sr_cut_right(&room, SR_SCROLL_BAR_WIDTH));
    for (int i = list->first_row; i < list->first_row + list->rows && i < list->count; i++)
        sr_add_widget(
            layout, (sr_widget){.kind = kind, .box = sr_cut_top(&room, ENTRY_HEIGHT), .index = i});
}

static const char *choice_label(const sr_browser *browser)
{
    if (browser->wants_folder)
        return "Use folder";
    for (int i = browser->folder_count; i < browser->list.count; i++)
        if (browser->list.chosen[i])
            return "Open files";
    return "Open folder";
}

static void add_browser(sr_state *state, sr_layout *layout)
{
    enum { ROWS = 18, PLACES_WIDTH = 150, MESSAGE_HEIGHT = 24 };
    sr_browser *browser = &state->browser;
    static const char *const titles[SR_CONTROL_COUNT] = {
        [SR_CONTROL_NONE] = "Open frames, a burst's folder or a card",
        [SR_CONTROL_FOLDER] = "Choose a folder",
        [SR_CONTROL_RESULTS] = "Choose a folder",
        [SR_CONTROL_DARK] = "Choose the dark frames, or their folder",
        [SR_CONTROL_FLAT] = "Choose the flat frames, or their folder",
        [SR_CONTROL_BIAS] = "Choose the bias frames, or their folder"};
    const char *title = titles[state->browsing_for];
    sr_box buttons =
        open_dialog(state, layout, title, 800,
                    FORM_ROW_HEIGHT + 2 * SR_GAP + ROWS * ENTRY_HEIGHT + MESSAGE_HEIGHT);
    sr_box row = sr_cut_top(&layout->dialog_text, FORM_ROW_HEIGHT);
    sr_add_button_at_end(layout, &row, "Up", SR_ACTION_GO_UP);
    sr_add_control_row(layout, state, row, SR_CONTROL_LOCATION);

    sr_box room =
        sr_box_inset(sr_cut_top(&layout->dialog_text, ROWS * ENTRY_HEIGHT + 2 * SR_GAP), 0, SR_GAP);
    sr_box places = sr_cut_left(&room, PLACES_WIDTH);
    sr_cut_left(&room, SR_GAP);
    for (int i = 0; i < browser->places.count; i++)
        sr_add_widget(layout, (sr_widget){.kind = SR_WIDGET_PLACE,
                                          .box = sr_cut_top(&places, ENTRY_HEIGHT),
                                          .index = i});
    add_entries(&browser->list, SR_WIDGET_ENTRY, layout, room);
    add_default_button(layout, &buttons, choice_label(browser), SR_ACTION_CHOOSE);
    sr_add_button_at_end(layout, &buttons, "Cancel", SR_ACTION_CLOSE_DIALOG);
}

static void add_presets(sr_state *state, sr_layout *layout)
{
    enum { LIST_HEIGHT = 9 * ENTRY_HEIGHT };
    sr_box buttons =
        open_dialog(state, layout, "Presets", 520, FORM_ROW_HEIGHT + SR_GAP + LIST_HEIGHT);
    sr_box row = sr_cut_top(&layout->dialog_text, FORM_ROW_HEIGHT);
    sr_add_button_at_end(layout, &row,
                         sr_preset_name_is_taken(state) ? "Replace" : "Keep these settings",
                         SR_ACTION_SAVE_PRESET);
    sr_add_control_row(layout, state, row, SR_CONTROL_PRESET);
    sr_cut_top(&layout->dialog_text, SR_GAP);
    add_entries(&state->presets.list, SR_WIDGET_PRESET, layout, layout->dialog_text);
    add_default_button(layout, &buttons, "Use", SR_ACTION_APPLY_PRESET);
    sr_add_button_at_end(layout, &buttons, "Close", SR_ACTION_CLOSE_DIALOG);
    sr_add_button(layout, &buttons, "Delete", SR_ACTION_DELETE_PRESET);
}

/* It hangs from its button. */
static void add_inspect_menu(const sr_state *state, sr_layout *layout)
{
    sr_box button = {0};
    for (int i = 0; i < layout->widget_count; i++)
        if (layout->widgets[i].action == SR_ACTION_INSPECT)
            button = layout->widgets[i].box;
    layout->dialog =
        (sr_box){button.x, sr_box_bottom(button) + 2, 320,
                 sr_control_option_count(state, SR_CONTROL_LAYER) * SR_ROW_HEIGHT + 2 * SR_GAP};
    sr_box rest = sr_box_inset(layout->dialog, SR_GAP, SR_GAP);
    sr_add_option_list(layout, state, &rest, SR_CONTROL_LAYER);
}

static void add_unsaved_dialog(const sr_state *state, sr_layout *layout)
{
    sr_box buttons = open_dialog(state, layout, "Save the picture?", 460, 40);
    add_default_button(layout, &buttons, "Save…", SR_ACTION_ASK_SAVE);
    sr_add_button_at_end(layout, &buttons, "Cancel", SR_ACTION_CLOSE_DIALOG);
    sr_add_button(layout, &buttons, "Discard (Q)", SR_ACTION_DISCARD);
}

static void add_text_dialog(const sr_state *state, sr_layout *layout, const char *title,
                            double height)
{
    sr_box buttons = open_dialog(state, layout, title, 920, height);
    add_default_button(layout, &buttons, "Close", SR_ACTION_CLOSE_DIALOG);
}

static double command_height(const char *command)
{
    enum { LETTERS_A_LINE = 80, LINE_HEIGHT = 16 };
    const double lines = ceil((command ? (double)strlen(command) : 0) / LETTERS_A_LINE);
    return sr_within(lines + 2, 3, 28) * LINE_HEIGHT;
}

void sr_layout_dialog(sr_state *state, sr_layout *layout)
{
    switch (state->dialog) {
    case SR_DIALOG_NONE:
        break;
    case SR_DIALOG_KEYS:
        add_text_dialog(state, layout, "Keys", 550);
        break;
    case SR_DIALOG_COMMAND:
        add_text_dialog(state, layout, "This command makes the same file, and is on the clipboard",
                        command_height(state->command));
        break;
    case SR_DIALOG_ADVICE:
        add_text_dialog(state, layout, "Advice", fmin(20 + 40 * sr_state_advice_count(state), 500));
        break;
    case SR_DIALOG_INSPECT:
        add_inspect_menu(state, layout);
        break;
    case SR_DIALOG_PRESETS:
        add_presets(state, layout);
        break;
    case SR_DIALOG_SAVE:
    case SR_DIALOG_MERGE:
        add_save_dialog(state, layout);
        break;
    case SR_DIALOG_BROWSE:
        add_browser(state, layout);
        break;
    case SR_DIALOG_UNSAVED:
        add_unsaved_dialog(state, layout);
        break;
    }
}

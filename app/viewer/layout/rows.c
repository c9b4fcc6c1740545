#include "viewer/layout/rows.h"

#include <string.h>

#include "viewer/state/controls.h"

enum { VALUE_WIDTH = 64, PADDING = 8 };

/* Layout knows no font, so this allows for a wide one. */
static double room_for(const char *label)
{
    double width = 2 * PADDING;
    for (; *label; label++)
        if ((*label & 0xC0) != 0x80) /* else it continues a character */
            width += strchr("mwMW%", *label) || *label & 0x80 ? 11
                     : strchr(" fijlrt.", *label)             ? 4
                                                              : 7.5;
    return ceil(width);
}

static sr_box button_in(sr_box room)
{
    return sr_box_inset(room, 0, (room.height - SR_BUTTON_HEIGHT) / 2);
}

void sr_add_widget(sr_layout *layout, sr_widget widget)
{
    if (layout->widget_count < SR_MAX_WIDGETS)
        layout->widgets[layout->widget_count++] = widget;
}

static void add_button_in(sr_layout *layout, sr_box room, const char *label, sr_action action)
{
    const sr_widget button = {
        .kind = SR_WIDGET_BUTTON, .box = button_in(room), .label = label, .action = action};
    sr_add_widget(layout, button);
}

void sr_add_button(sr_layout *layout, sr_box *row, const char *label, sr_action action)
{
    add_button_in(layout, sr_cut_left(row, room_for(label)), label, action);
    sr_cut_left(row, SR_GAP);
}

void sr_add_button_at_end(sr_layout *layout, sr_box *row, const char *label, sr_action action)
{
    add_button_in(layout, sr_cut_right(row, room_for(label)), label, action);
    sr_cut_right(row, SR_GAP);
}

static double room_for_options(const sr_state *state, sr_control control)
{
    double width = 0;
    for (int i = 0; i < sr_control_option_count(state, control); i++)
        width += room_for(sr_control_spec_of(control)->options[i]);
    return width;
}

/* The options share out whatever room their labels leave. */
void sr_add_options(sr_layout *layout, const sr_state *state, sr_box room, sr_control control)
{
    const int count = sr_control_option_count(state, control);
    const double spare = (room.width - room_for_options(state, control)) / count;
    room = button_in(room);
    for (int i = 0; i < count; i++) {
        const char *label = sr_control_spec_of(control)->options[i];
        sr_add_widget(layout, (sr_widget){.kind = SR_WIDGET_OPTION,
                                          .box = sr_cut_left(&room, room_for(label) + spare),
                                          .label = label,
                                          .control = control,
                                          .index = i});
    }
}

void sr_add_choice(sr_layout *layout, const sr_state *state, sr_box *row, sr_control control)
{
    sr_add_options(layout, state, sr_cut_left(row, room_for_options(state, control)), control);
}

void sr_add_control_row(sr_layout *layout, const sr_state *state, sr_box row, sr_control control)
{
    sr_add_widget(layout, (sr_widget){.kind = SR_WIDGET_LABEL,
                                      .box = sr_cut_left(&row, SR_LABEL_WIDTH),
                                      .label = sr_control_spec_of(control)->label,
                                      .control = control});
    if (sr_control_option_count(state, control)) {
        sr_add_options(layout, state, row, control);
        return;
    }
    const bool is_text = sr_control_field(state, control) != NULL;
    if (!is_text) {
        const sr_box value = sr_cut_right(&row, VALUE_WIDTH);
        sr_add_widget(layout,
                      (sr_widget){.kind = SR_WIDGET_VALUE, .box = value, .control = control});
    }
    sr_add_widget(layout, (sr_widget){.kind = is_text ? SR_WIDGET_TEXT_FIELD : SR_WIDGET_SLIDER,
                                      .box = sr_box_inset(row, 0, is_text ? 2 : 0),
                                      .control = control});
}

void sr_add_option_list(sr_layout *layout, const sr_state *state, sr_box *rest, sr_control control)
{
    for (int i = 0; i < sr_control_option_count(state, control); i++)
        sr_add_widget(layout, (sr_widget){.kind = SR_WIDGET_OPTION,
                                          .box = sr_cut_top(rest, SR_ROW_HEIGHT),
                                          .label = sr_control_spec_of(control)->options[i],
                                          .control = control,
                                          .index = i});
}

void sr_add_scroll_bar(sr_layout *layout, const sr_list *list, sr_box box)
{
    if (sr_list_row_count(list) > list->rows)
        sr_add_widget(layout, (sr_widget){.kind = SR_WIDGET_SCROLL_BAR, .box = box});
}

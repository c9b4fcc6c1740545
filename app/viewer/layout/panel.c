#include "viewer/layout/panel.h"

#include "viewer/layout/rows.h"
#include "viewer/state/controls.h"

enum { HEADING_HEIGHT = 24, HISTOGRAM_HEIGHT = 44, TALLEST_HISTOGRAM = 110 };

/* Gives the right half of the heading's row, for buttons. */
static sr_box add_heading(sr_layout *layout, sr_box *rest, const char *title)
{
    sr_cut_top(rest, 4);
    sr_box row = sr_cut_top(rest, HEADING_HEIGHT);
    const sr_box box = sr_cut_left(&row, row.width / 2);
    sr_add_widget(layout, (sr_widget){.kind = SR_WIDGET_HEADING, .box = box, .label = title});
    return row;
}

static void add_rows(sr_layout *layout, const sr_state *state, sr_box *rest, sr_control first,
                     sr_control last)
{
    for (sr_control control = first; control <= last; control++)
        if (sr_control_spec_of(control)->is_list)
            sr_add_option_list(layout, state, rest, control);
        else
            sr_add_control_row(layout, state, sr_cut_top(rest, SR_ROW_HEIGHT), control);
}

static void add_calibration(sr_layout *layout, sr_box row)
{
    sr_add_widget(layout, (sr_widget){.kind = SR_WIDGET_LABEL,
                                      .box = sr_cut_left(&row, SR_LABEL_WIDTH),
                                      .label = "Calibrate"});
    sr_add_button(layout, &row, "Darks…", SR_ACTION_DARK);
    sr_add_button(layout, &row, "Flats…", SR_ACTION_FLAT);
    sr_add_button(layout, &row, "Bias…", SR_ACTION_BIAS);
}

static void add_history(sr_layout *layout, sr_box row)
{
    sr_add_button(layout, &row, "Undo", SR_ACTION_UNDO);
    sr_add_button(layout, &row, "Redo", SR_ACTION_REDO);
    sr_add_button_at_end(layout, &row, "Reset all", SR_ACTION_RESET);
}

static void add_adjust_page(const sr_state *state, sr_layout *layout, sr_box rest)
{
    add_heading(layout, &rest, "Light");
    add_rows(layout, state, &rest, SR_CONTROL_BRIGHTNESS, SR_CONTROL_BALANCE - 1);
    sr_box beside = add_heading(layout, &rest, "Colour");
    if (!state->shows_card)
        sr_add_button_at_end(layout, &beside, "Pick grey", SR_ACTION_PICK_GREY);
    add_rows(layout, state, &rest, SR_CONTROL_BALANCE, SR_CONTROL_TONE);
    rest = sr_box_inset(rest, 0, 3);
    const sr_box curve = sr_cut_top(&rest, fmin(rest.height, rest.width));
    if (sr_control_applies(state, SR_CONTROL_CURVE))
        sr_add_widget(
            layout,
            (sr_widget){.kind = SR_WIDGET_CURVE, .box = curve, .control = SR_CONTROL_CURVE});
}

static void add_merge_page(const sr_state *state, sr_layout *layout, sr_box rest)
{
    add_heading(layout, &rest, "What to make");
    add_rows(layout, state, &rest, SR_CONTROL_MODE, SR_CONTROL_MODE);
    add_heading(layout, &rest, "Detail");
    add_rows(layout, state, &rest, SR_CONTROL_MODE + 1, SR_CONTROL_RATIO - 1);
    add_calibration(layout, sr_cut_top(&rest, SR_ROW_HEIGHT));
}

static void add_crop_page(const sr_state *state, sr_layout *layout, sr_box rest)
{
    sr_box beside = add_heading(layout, &rest, "Shape");
    sr_add_button_at_end(layout, &beside, "Turn", SR_ACTION_TURN_CROP);
    add_rows(layout, state, &rest, SR_CONTROL_RATIO, SR_CONTROL_RATIO);
    sr_cut_top(&rest, SR_GAP);
    add_rows(layout, state, &rest, SR_CONTROL_ROTATE, SR_CONTROL_ROTATE);
    sr_box row = sr_cut_top(&rest, SR_ROW_HEIGHT + SR_MARGIN);
    sr_add_button(layout, &row, "Uncrop", SR_ACTION_UNCROP);
    sr_add_button_at_end(layout, &row, "Done", SR_ACTION_CROP);
}

void sr_layout_panel(const sr_state *state, sr_layout *layout)
{
    sr_box rest = sr_box_inset(layout->panel, SR_MARGIN, SR_MARGIN - 2);
    add_history(layout, sr_cut_bottom(&rest, SR_ROW_HEIGHT));

    const double spare = (state->window.height - SR_LEAST_HEIGHT) / 5;
    const sr_box top = sr_cut_top(&rest, fmin(HISTOGRAM_HEIGHT + spare, TALLEST_HISTOGRAM));
    if (state->shows_card)
        layout->panel_subject = top;
    else
        sr_add_widget(layout, (sr_widget){.kind = SR_WIDGET_HISTOGRAM, .box = top});

    sr_box row = sr_cut_top(&rest, SR_ROW_HEIGHT + SR_GAP);
    sr_add_button(layout, &row, "  Auto  ", SR_ACTION_AUTO);
    sr_add_button(layout, &row, "Presets…", SR_ACTION_ASK_PRESET);
    sr_add_button_at_end(layout, &row, "Paste", SR_ACTION_PASTE);
    sr_add_button_at_end(layout, &row, "Copy", SR_ACTION_COPY);
    sr_add_options(layout, state, sr_cut_top(&rest, SR_ROW_HEIGHT), SR_CONTROL_PAGE);
    if (sr_state_page(state) == SR_PAGE_ADJUST)
        add_adjust_page(state, layout, rest);
    else if (sr_state_page(state) == SR_PAGE_MERGE)
        add_merge_page(state, layout, rest);
    else
        add_crop_page(state, layout, rest);
}

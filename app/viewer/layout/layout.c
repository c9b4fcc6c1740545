#include "viewer/layout/layout.h"

#include <string.h>

#include "viewer/layout/card.h"
#include "viewer/layout/dialogs.h"
#include "viewer/layout/panel.h"
#include "viewer/layout/rows.h"

enum {
    TOOLBAR_HEIGHT = 40,
    STATUS_HEIGHT = 28,
    PANEL_WIDTH = 304,
    STRIP_HEIGHT = 148,
    TALL_STRIP_HEIGHT = 172,
    TALL_WINDOW = 900,
    STRIP_HEADER_HEIGHT = 34,
    CELL_WIDTH = 128,
    MOST_CELLS = 60,
    SWITCH_SIDE = 24,
    PROGRESS_WIDTH = 220,
    DIVIDER_REACH = 10,
    KNOB_RADIUS = 7
};

double sr_layout_density(int width, int height, double preferred)
{
    const double fitting = fmin((double)width / SR_LEAST_WIDTH, (double)height / SR_LEAST_HEIGHT);
    return fmax(fmin(preferred, fitting), 0.25);
}

void sr_layout_resize(sr_state *state, int width, int height, double density)
{
    sr_viewport *view = &state->viewport;
    if (view->density > 0)
        view->magnification *= view->density / density;
    view->density = density;
    state->window = (sr_box){0, 0, fmax(width / density, SR_LEAST_WIDTH),
                             fmax(height / density, SR_LEAST_HEIGHT)};
}

static void add_toolbar(const sr_state *state, sr_layout *layout)
{
    sr_box row = sr_box_inset(layout->toolbar, SR_MARGIN, 0);
    sr_add_button_at_end(layout, &row, " ? ", SR_ACTION_KEYS);
    sr_add_button(layout, &row, "Open…", SR_ACTION_ASK_OPEN);
    if (state->shows_card)
        sr_layout_card_buttons(layout, row);
    else if (state->overview.card.group_count > 1 || (state->overview.notes && !state->is_guessed))
        sr_add_button(layout, &row, "‹ Card", SR_ACTION_SHOW_CARD);
    if (!sr_state_frame_count(state))
        return;
    sr_add_button_at_end(layout, &row, "Save…", SR_ACTION_ASK_SAVE);
    sr_add_button_at_end(layout, &row, "Open in editor", SR_ACTION_EDITOR);
    sr_add_button_at_end(layout, &row, "Copy command", SR_ACTION_COMMAND);

    sr_cut_left(&row, SR_GAP);
    sr_add_button(layout, &row, "Fit", SR_ACTION_FIT);
    sr_add_button(layout, &row, "100%", SR_ACTION_ACTUAL_SIZE);
    sr_cut_left(&row, SR_GAP);
    sr_add_choice(layout, state, &row, SR_CONTROL_COMPARE);
    sr_cut_left(&row, SR_MARGIN);
    sr_add_button(layout, &row, "Inspect…", SR_ACTION_INSPECT);
}

static sr_box add_frame_buttons(const sr_state *state, sr_layout *layout, sr_box row)
{
    sr_add_button(layout, &row, "Result", SR_ACTION_SHOW_MERGE);
    sr_add_button(layout, &row, "Frame", SR_ACTION_SHOW_FRAME);
    sr_cut_left(&row, SR_GAP);
    sr_add_button(layout, &row, "Aligned", SR_ACTION_ALIGN);
    sr_add_button(layout, &row, "Play", SR_ACTION_PLAY);
    sr_cut_left(&row, SR_GAP);
    sr_add_button(layout, &row, "As reference", SR_ACTION_MAKE_REFERENCE);
    const bool is_on = sr_edit_frame_is_on(&state->edit, state->frame);
    sr_add_button(layout, &row, is_on ? "Switch off" : "Switch on", SR_ACTION_SWITCH_FRAME);
    if (sr_action_is_available(state, SR_ACTION_ADVICE))
        sr_add_button(layout, &row, "Advice", SR_ACTION_ADVICE);
    return row;
}

static void add_strip_header(const sr_state *state, sr_layout *layout, sr_box row)
{
    if (state->shows_card)
        sr_add_button(layout, &row, "Split before this frame", SR_ACTION_SPLIT_GROUP);
    else
        row = add_frame_buttons(state, layout, row);
    if (state->strip_length < sr_state_strip_count(state)) {
        sr_add_button_at_end(layout, &row, "›", SR_ACTION_LATER_FRAMES);
        sr_add_button_at_end(layout, &row, "‹", SR_ACTION_EARLIER_FRAMES);
    }
    layout->strip_summary = row;
}

static double strip_height(const sr_state *state)
{
    return state->window.height >= TALL_WINDOW ? TALL_STRIP_HEIGHT : STRIP_HEIGHT;
}

static void add_filmstrip(sr_state *state, sr_layout *layout)
{
    sr_box rest = sr_box_inset(layout->filmstrip, SR_MARGIN, 0);
    const sr_box header = sr_cut_top(&rest, STRIP_HEADER_HEIGHT);
    sr_cut_bottom(&rest, SR_GAP);

    const int count = sr_state_strip_count(state);
    const sr_widget_kind kind = state->shows_card ? SR_WIDGET_SHOT : SR_WIDGET_FRAME;
    const double room = fmin(floor((rest.width + SR_GAP) / (CELL_WIDTH + SR_GAP)), MOST_CELLS);
    state->strip_length = (int)fmin(room, count);
    state->first_in_strip = (int)sr_within(state->first_in_strip, 0, count - state->strip_length);
    add_strip_header(state, layout, header);

    const double width = (rest.width + SR_GAP) / room - SR_GAP;
    for (int i = 0; i < state->strip_length; i++) {
        const int frame = state->first_in_strip + i;
        const sr_box cell = sr_cut_left(&rest, width);
        const sr_box corner = {sr_box_right(cell) - SWITCH_SIDE - 2, cell.y + 2, SWITCH_SIDE,
                               SWITCH_SIDE};
        sr_cut_left(&rest, SR_GAP);
        sr_add_widget(layout, (sr_widget){.kind = kind, .box = cell, .index = frame});
        sr_add_widget(layout, (sr_widget){.kind = kind + 1, .box = corner, .index = frame});
    }
}

static void add_clip_bar(const sr_state *state, sr_layout *layout)
{
    enum { HEIGHT = 64, CONTROLS_WIDTH = 230, VALUE_WIDTH = 76 };
    layout->clip_bar = sr_cut_bottom(&layout->canvas, HEIGHT);
    sr_box rest = sr_box_inset(layout->clip_bar, SR_MARGIN, SR_GAP);
    sr_box controls = sr_cut_left(&rest, CONTROLS_WIDTH);
    sr_add_control_row(layout, state, sr_cut_top(&controls, SR_ROW_HEIGHT), SR_CONTROL_FRAMES);
    sr_add_button(layout, &controls, "Best moment", SR_ACTION_BEST_MOMENT);
    sr_add_widget(layout, (sr_widget){.kind = SR_WIDGET_VALUE,
                                      .box = sr_cut_right(&controls, VALUE_WIDTH),
                                      .control = SR_CONTROL_MOMENT});
    sr_cut_left(&rest, SR_GAP);
    sr_add_widget(
        layout,
        (sr_widget){.kind = SR_WIDGET_TIME_LINE, .box = rest, .control = SR_CONTROL_MOMENT});
}

static void add_status_bar(const sr_state *state, sr_layout *layout)
{
    sr_box row = sr_box_inset(layout->status_bar, SR_MARGIN, 0);
    if (state->device.kind)
        sr_add_button_at_end(layout, &row, state->device.kind, SR_ACTION_DEVICE);
    if (sr_action_is_available(state, SR_ACTION_STOP))
        sr_add_button_at_end(layout, &row, "Stop", SR_ACTION_STOP);
    else if (sr_action_is_available(state, SR_ACTION_RESUME))
        sr_add_button_at_end(layout, &row, "Resume", SR_ACTION_RESUME);
    else if (sr_action_is_available(state, SR_ACTION_STOP_CARD))
        sr_add_button_at_end(layout, &row, "Stop", SR_ACTION_STOP_CARD);
    layout->progress = sr_cut_right(&row, PROGRESS_WIDTH);
    sr_cut_right(&row, SR_MARGIN);
    layout->status_text = row;
}

/* It lies over a picture, which must not move; the card's thumbnails make room for it. */
static void add_banner(const sr_state *state, sr_layout *layout)
{
    enum { WIDTH = 760, FROM_TOP = 44, LETTERS_A_LINE = 100, LINE_HEIGHT = 17, FRAME_HEIGHT = 44 };
    const double lines = ceil((double)strlen(state->banner.text) / LETTERS_A_LINE);
    const double height = FRAME_HEIGHT + LINE_HEIGHT * fmin(lines + 1, state->shows_card ? 6 : 18);
    sr_box room = layout->canvas;
    sr_cut_top(&room, FROM_TOP);
    room = state->shows_card ? sr_cut_bottom(&layout->canvas, height) : sr_cut_top(&room, height);
    layout->banner = sr_box_around(sr_box_centre(room), WIDTH, height);
}

static void add_invitation(sr_layout *layout)
{
    layout->invitation = sr_box_around(sr_box_centre(layout->canvas), 600, 220);
    sr_add_widget(
        layout, (sr_widget){.kind = SR_WIDGET_DEFAULT_BUTTON,
                            .box = sr_box_around(sr_box_at(layout->invitation, 0.5, 0.74), 120, 30),
                            .label = "Open…",
                            .action = SR_ACTION_ASK_OPEN});
}

static double on_pixel(const sr_state *state, double points)
{
    return round(points * state->viewport.density) / state->viewport.density;
}

static void fit_viewport(sr_state *state, sr_box canvas)
{
    sr_viewport *view = &state->viewport;
    view->pane = canvas;
    if (state->compare == SR_COMPARE_SIDE_BY_SIDE)
        view->pane.width = on_pixel(state, canvas.width / 2);
    view->bounds = state->tool == SR_TOOL_CROP ? sr_state_whole(state) : sr_state_crop(state);
    view->scale = state->edit.settings.scale;
    sr_viewport_settle(view);
}

/* A comparison always holds the merge; the flip only changes its side. */
static void add_panes(const sr_state *state, sr_layout *layout)
{
    const sr_subject merge = {SR_SUBJECT_MERGE, 0}, lone = {SR_SUBJECT_BEFORE, 0};
    sr_pane *left = &layout->panes[0], *right = &layout->panes[1];
    *left =
        (sr_pane){layout->canvas, state->viewport, sr_state_subject(state), sr_state_layer(state)};
    if (!state->compare) {
        if (state->flipped)
            *left = (sr_pane){layout->canvas, state->viewport, .subject = lone};
        layout->pane_count = 1;
        return;
    }

    *right = *left;
    sr_pane *before = state->flipped ? right : left, *after = state->flipped ? left : right;
    after->subject = merge;
    before->subject = state->shows_frame ? sr_state_subject(state) : lone;
    before->layer = (sr_subject){0};
    if (state->compare == SR_COMPARE_SPLIT) {
        left->box = sr_cut_left(&right->box, on_pixel(state, state->split * right->box.width));
        layout->divider =
            sr_box_around(sr_box_at(right->box, 0, 0.5), 2 * DIVIDER_REACH, right->box.height);
    } else {
        left->box = sr_cut_left(&right->box, state->viewport.pane.width);
        right->viewport.pane.x = right->box.x;
    }
    layout->pane_count = 2;
}

void sr_layout_build(sr_state *state, sr_layout *layout)
{
    *layout = (sr_layout){.canvas = state->window};
    const bool has_burst = sr_state_frame_count(state) > 0;
    layout->status_bar = sr_cut_bottom(&layout->canvas, STATUS_HEIGHT);
    if (!state->panels_hidden)
        layout->toolbar = sr_cut_top(&layout->canvas, TOOLBAR_HEIGHT);
    if (!state->panels_hidden && (has_burst || state->shows_card)) {
        layout->panel = sr_cut_right(&layout->canvas, PANEL_WIDTH);
        layout->filmstrip = sr_cut_bottom(&layout->canvas, strip_height(state));
        sr_layout_panel(state, layout);
        add_filmstrip(state, layout);
        if (state->roll.clip.seconds > 0)
            add_clip_bar(state, layout);
    }
    if (!state->panels_hidden)
        add_toolbar(state, layout);
    add_status_bar(state, layout);
    if (state->banner.text[0])
        add_banner(state, layout);

    fit_viewport(state, layout->canvas);
    if (has_burst)
        add_panes(state, layout);
    else if (state->shows_card)
        sr_layout_card(state, layout);
    else if (!sr_state_activity(state).activity[0])
        add_invitation(layout);
    layout->first_of_dialog = layout->widget_count;
    sr_layout_dialog(state, layout);
}

const sr_widget *sr_layout_widget_at(const sr_layout *layout, sr_point point)
{
    const int first = sr_box_is_empty(layout->dialog) ? 0 : layout->first_of_dialog;
    for (int i = layout->widget_count - 1; i >= first; i--) {
        const sr_widget *widget = &layout->widgets[i];
        if (widget->kind >= SR_WIDGET_BUTTON && sr_box_contains(widget->box, point))
            return widget;
    }
    return NULL;
}

const sr_pane *sr_layout_pane_at(const sr_layout *layout, sr_point point)
{
    for (int i = 0; i < layout->pane_count && sr_box_is_empty(layout->dialog); i++)
        if (sr_box_contains(layout->panes[i].box, point))
            return &layout->panes[i];
    return NULL;
}

sr_box sr_layout_track(const sr_widget *widget)
{
    return sr_box_inset(widget->box, KNOB_RADIUS, KNOB_RADIUS);
}

const sr_shot *sr_layout_shot_of(const sr_state *state, const sr_widget *widget)
{
    const sr_overview *overview = &state->overview;
    if (widget->kind == SR_WIDGET_GROUP)
        return sr_overview_group(overview, widget->index)->shots[0];
    if (widget->kind == SR_WIDGET_SHOT || widget->kind == SR_WIDGET_SHOT_SWITCH)
        return sr_overview_group(overview, overview->list.cursor)->shots[widget->index];
    return NULL;
}

static void wish_for(sr_orders *orders, sr_subject subject, sr_box region)
{
    if (subject.kind != SR_SUBJECT_NONE && !sr_box_is_empty(region))
        orders->wishes[orders->wish_count++] = (sr_wish){subject, region};
}

void sr_layout_orders(const sr_state *state, const sr_layout *layout, sr_orders *orders)
{
    const sr_viewport *view = &state->viewport;
    *orders = (sr_orders){.roll = state->roll.number,
                          .attempt = state->attempt,
                          .edit = state->edit,
                          .seen = sr_viewport_seen_in(view, view->pane),
                          .bounds = view->bounds,
                          .density = view->magnification * view->density,
                          .paused = state->paused};
    orders->edit.clip =
        state->committed.clip; /* which is slow, and so waits for the end of a drag */
    for (int i = layout->pane_count - 1; i >= 0; i--) {
        const sr_pane *pane = &layout->panes[i];
        const sr_box region = sr_viewport_seen_in(&pane->viewport, pane->box);
        wish_for(orders, pane->subject, region);
        wish_for(orders, pane->layer, region);
        if (state->playing && pane->subject.kind >= SR_SUBJECT_FRAME)
            wish_for(orders, (sr_subject){pane->subject.kind, sr_state_next_frame(state)}, region);
    }
}

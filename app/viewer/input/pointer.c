#include "viewer/input/pointer.h"

#include "viewer/state/controls.h"
#include "viewer/state/crop.h"
#include "viewer/state/curve.h"
#include "viewer/state/typing.h"

enum { REACH = 10 }; /* points within which a handle is caught */

static sr_point in_plot(sr_box plot, sr_point point)
{
    return (sr_point){(point.x - plot.x) / plot.width, 1 - (point.y - plot.y) / plot.height};
}

static int curve_point_near(const superres_settings *settings, sr_box plot, sr_point pointer)
{
    int nearest = -1;
    double least = REACH;
    for (int i = 0; i < settings->curve_points; i++) {
        const sr_point at =
            sr_box_at(plot, settings->curve[i].input, 1 - settings->curve[i].output);
        const double distance = hypot(at.x - pointer.x, at.y - pointer.y);
        if (distance < least) {
            least = distance;
            nearest = i;
        }
    }
    return nearest;
}

static unsigned crop_grip(const sr_state *state, const sr_pane *pane)
{
    return sr_crop_grip(sr_state_crop(state), sr_state_whole(state),
                        sr_viewport_to_picture(&pane->viewport, state->pointer),
                        REACH / pane->viewport.magnification);
}

/* Goes by the distance on screen, so that a drag may leave the pane that it began in. */
static void drag_crop(sr_state *state)
{
    const sr_drag *drag = &state->drag;
    const double magnification = state->viewport.magnification;
    const sr_point by = {state->pointer.x - drag->start.x, state->pointer.y - drag->start.y};
    const sr_point to = {drag->from.x + by.x / magnification, drag->from.y + by.y / magnification};
    if (drag->edges || hypot(by.x, by.y) > REACH)
        state->edit.settings.crop = sr_crop_drag(
            drag->box, sr_state_whole(state), sr_state_ratio(state), drag->edges, drag->from, to);
}

/* The middle of the thumb follows the pointer. */
static void drag_scroll_bar(sr_state *state)
{
    sr_list *list = sr_state_list(state);
    const double down = 1 - in_plot(state->drag.box, state->pointer).y;
    if (list)
        list->first_row = (int)lround(down * sr_list_row_count(list) - list->rows / 2.0);
}

void sr_pointer_move(sr_state *state, const sr_layout *layout, sr_point to)
{
    const sr_point by = {to.x - state->pointer.x, to.y - state->pointer.y};
    state->pointer = to;
    switch (state->drag.kind) {
    case SR_DRAG_NONE:
        break;
    case SR_DRAG_PAN:
        sr_viewport_pan(&state->viewport, by);
        break;
    case SR_DRAG_SPLIT:
        state->split = sr_within(in_plot(layout->canvas, to).x, 0.02, 0.98);
        break;
    case SR_DRAG_SCROLL:
        drag_scroll_bar(state);
        break;
    case SR_DRAG_CROP:
        drag_crop(state);
        break;
    case SR_DRAG_SLIDER:
        sr_control_slide(state, state->focus, in_plot(state->drag.box, to).x);
        break;
    case SR_DRAG_CURVE:
        sr_curve_move(&state->edit.settings, state->curve_point, in_plot(state->drag.box, to));
        break;
    }
}

static void press_curve(sr_state *state, sr_box plot, sr_click click)
{
    superres_settings *settings = &state->edit.settings;
    if (click == SR_CLICK_RIGHT && settings->tone != SUPERRES_TONE_CURVE)
        return;
    sr_curve_begin(settings, &state->tones);
    int index = curve_point_near(settings, plot, state->pointer);
    if (click == SR_CLICK_RIGHT) {
        sr_curve_remove(settings, index);
        return;
    }
    if (index < 0)
        index = sr_curve_add(settings, in_plot(plot, state->pointer));
    if (index >= 0) {
        state->curve_point = index;
        state->drag = (sr_drag){.kind = SR_DRAG_CURVE, .box = plot};
    }
}

static void press_slider(sr_state *state, const sr_widget *slider, sr_click click)
{
    if (click == SR_CLICK_DOUBLE) {
        sr_control_reset(state, slider->control);
        return;
    }
    state->drag = (sr_drag){.kind = SR_DRAG_SLIDER, .box = sr_layout_track(slider)};
    sr_control_slide(state, slider->control, in_plot(state->drag.box, state->pointer).x);
}

static void press_field(sr_text_field *field, sr_click click)
{
    sr_text_field_move(field, SR_PATH_BYTES);
    field->selected = click == SR_CLICK_DOUBLE;
}

static void press_item(sr_state *state, int index, sr_click click, sr_action on_double_click)
{
    const sr_pick how = click == SR_CLICK_CTRL    ? SR_PICK_TOGGLE
                        : click == SR_CLICK_SHIFT ? SR_PICK_RANGE
                                                  : SR_PICK_ONE;
    sr_list_pick(sr_state_list(state), index, how);
    if (click == SR_CLICK_DOUBLE)
        sr_action_perform(state, on_double_click);
}

static void press_widget(sr_state *state, const sr_widget *widget, sr_click click)
{
    if (click == SR_CLICK_RIGHT && widget->kind != SR_WIDGET_CURVE)
        return;
    if (widget->control > SR_CONTROL_PAGE) {
        state->focus = widget->control;
        sr_state_show_merge(state);
    }
    switch (widget->kind) {
    case SR_WIDGET_OPTION:
        sr_control_set(state, widget->control, widget->index);
        if (state->dialog == SR_DIALOG_INSPECT)
            sr_action_perform(state, SR_ACTION_CLOSE_DIALOG);
        break;
    case SR_WIDGET_VALUE:
        sr_control_begin_typing(state);
        break;
    case SR_WIDGET_PRESET:
        sr_text_field_set(&state->presets.name, "");
        press_item(state, widget->index, click == SR_CLICK_DOUBLE ? click : SR_CLICK_SINGLE,
                   SR_ACTION_APPLY_PRESET);
        break;
    case SR_WIDGET_SLIDER:
    case SR_WIDGET_TIME_LINE:
        press_slider(state, widget, click);
        break;
    case SR_WIDGET_CURVE:
        press_curve(state, sr_layout_track(widget), click);
        break;
    case SR_WIDGET_TEXT_FIELD:
        press_field(sr_control_field(state, widget->control), click);
        break;
    case SR_WIDGET_SCROLL_BAR:
        state->drag = (sr_drag){.kind = SR_DRAG_SCROLL, .box = widget->box};
        drag_scroll_bar(state);
        break;
    case SR_WIDGET_PLACE:
        sr_browser_go(&state->browser, state->browser.places.paths[widget->index]);
        break;
    case SR_WIDGET_ENTRY:
        sr_browser_drop_typing(&state->browser);
        press_item(state, widget->index, click, SR_ACTION_GO_INTO);
        break;
    case SR_WIDGET_GROUP:
        state->focus = SR_CONTROL_NONE;
        state->overview.frame = state->first_in_strip = 0;
        press_item(state, widget->index, click, SR_ACTION_OPEN_BURST);
        break;
    case SR_WIDGET_SHOT:
    case SR_WIDGET_SHOT_SWITCH:
        state->overview.frame = widget->index;
        if (widget->kind == SR_WIDGET_SHOT_SWITCH)
            sr_action_perform(state, SR_ACTION_SWITCH_SHOT);
        break;
    case SR_WIDGET_FRAME:
        state->playing = false;
        sr_show_frame(state, widget->index);
        break;
    case SR_WIDGET_FRAME_SWITCH:
        sr_switch_frame(state, widget->index);
        break;
    default:
        sr_action_perform(state, widget->action);
    }
}

static void press_picture(sr_state *state, const sr_layout *layout, const sr_pane *pane,
                          sr_click click)
{
    const sr_point at = sr_viewport_to_picture(&pane->viewport, state->pointer);
    const sr_tool tool = click == SR_CLICK_RIGHT ? SR_TOOL_PAN : state->tool;
    state->focus = SR_CONTROL_NONE;
    if (tool == SR_TOOL_GREY && sr_box_contains(pane->viewport.bounds, at)) {
        state->request = SR_REQUEST_GREY;
        state->tool = SR_TOOL_PAN;
    } else if (tool == SR_TOOL_CROP) {
        state->drag = (sr_drag){SR_DRAG_CROP, sr_state_crop(state), state->pointer, at,
                                crop_grip(state, pane)};
        sr_state_show_merge(state);
    } else if (sr_box_contains(layout->divider, state->pointer)) {
        state->drag.kind = SR_DRAG_SPLIT;
    } else if (click == SR_CLICK_DOUBLE) {
        sr_action_perform(state, state->viewport.fitted ? SR_ACTION_ACTUAL_SIZE : SR_ACTION_FIT);
    } else {
        state->drag.kind = SR_DRAG_PAN;
    }
}

void sr_pointer_press(sr_state *state, const sr_layout *layout, sr_click click)
{
    const sr_widget *widget = sr_layout_widget_at(layout, state->pointer);
    const sr_pane *pane = sr_layout_pane_at(layout, state->pointer);
    if (state->drag.kind)
        return;
    state->note[0] = '\0';
    sr_control_end_typing(state, true);
    sr_state_commit(state);
    if (!state->dialog && (pane || sr_box_contains(layout->banner, state->pointer)))
        state->banner.text[0] = '\0';
    if (widget)
        press_widget(state, widget, click);
    else if (state->dialog >= SR_DIALOG_KEYS && state->dialog <= SR_DIALOG_INSPECT)
        sr_action_perform(state, SR_ACTION_CLOSE_DIALOG);
    else if (pane)
        press_picture(state, layout, pane, click);
    if (!state->drag.kind)
        sr_state_commit(state);
}

void sr_pointer_release(sr_state *state)
{
    state->drag.kind = SR_DRAG_NONE;
    sr_state_commit(state);
}

void sr_pointer_wheel(sr_state *state, const sr_layout *layout, int notches)
{
    const sr_widget *widget = sr_layout_widget_at(layout, state->pointer);
    sr_list *list = sr_state_list(state);
    if (!notches || state->drag.kind >= SR_DRAG_CROP)
        return;
    if (widget && (widget->kind == SR_WIDGET_SLIDER || widget->kind == SR_WIDGET_TIME_LINE)) {
        sr_control_end_typing(state, true);
        sr_control_step(state, widget->control, notches);
        sr_state_commit(state);
    } else if (sr_layout_pane_at(layout, state->pointer)) {
        sr_viewport_zoom_by(&state->viewport, notches, sr_zoom_anchor(state));
    } else if (!state->dialog && sr_box_contains(layout->filmstrip, state->pointer)) {
        state->first_in_strip -= notches;
    } else if (list) {
        list->first_row -= notches * (list->columns > 1 ? 1 : 3);
    }
}

static sr_cursor cursor_for_edges(unsigned edges)
{
    if (edges == SR_EDGE_LEFT || edges == SR_EDGE_RIGHT)
        return SR_CURSOR_ACROSS;
    if (edges == SR_EDGE_TOP || edges == SR_EDGE_BOTTOM)
        return SR_CURSOR_UPRIGHT;
    return edges == SR_EDGE_ALL ? SR_CURSOR_MOVE : SR_CURSOR_CROSS;
}

sr_cursor sr_pointer_cursor(const sr_state *state, const sr_layout *layout)
{
    const sr_pane *pane = sr_layout_pane_at(layout, state->pointer);
    if (state->drag.kind == SR_DRAG_PAN)
        return SR_CURSOR_MOVE;
    if (state->drag.kind == SR_DRAG_CROP)
        return cursor_for_edges(state->drag.edges);
    if (!pane || state->drag.kind >= SR_DRAG_SLIDER)
        return SR_CURSOR_ARROW;
    if (state->tool == SR_TOOL_CROP)
        return cursor_for_edges(crop_grip(state, pane));
    if (state->tool == SR_TOOL_GREY)
        return SR_CURSOR_CROSS;
    return sr_box_contains(layout->divider, state->pointer) ? SR_CURSOR_ACROSS : SR_CURSOR_ARROW;
}

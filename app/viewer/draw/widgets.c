#include "viewer/draw/widgets.h"

#include <stdio.h>

#include "viewer/draw/browser.h"
#include "viewer/draw/card.h"
#include "viewer/draw/cell.h"
#include "viewer/draw/filmstrip.h"
#include "viewer/draw/graphs.h"
#include "viewer/state/controls.h"

static bool has_focus(const sr_view *view, const sr_widget *widget)
{
    return widget->control && widget->control == view->state->focus;
}

static bool is_hovered(const sr_view *view, const sr_widget *widget)
{
    return !view->state->drag.kind &&
           sr_layout_widget_at(view->layout, view->state->pointer) == widget;
}

/* `shape` may reach beyond the widget, which then has square corners on that side. */
static void draw_face(const sr_painter *painter, const sr_view *view, const sr_widget *widget,
                      sr_box shape, bool is_on)
{
    const bool is_available =
        !widget->action || sr_action_is_available(view->state, widget->action);
    const sr_painter inside = sr_paint_within(painter, widget->box);
    sr_paint_rounded(&inside, shape, SR_CORNER_RADIUS, is_on ? SR_INK_ACCENT : SR_INK_BUTTON);
    if (is_available && is_hovered(view, widget))
        sr_paint_rounded(&inside, shape, SR_CORNER_RADIUS, SR_INK_HOVER);
    const sr_ink ink = !is_available ? SR_INK_DISABLED : is_on ? SR_INK_WHITE : SR_INK_TEXT;
    sr_paint_text(painter, widget->box, (sr_style){SR_FONT_BODY, ink, SR_CENTRE}, widget->label);
}

static void draw_listed_option(const sr_painter *painter, const sr_view *view,
                               const sr_widget *widget)
{
    const bool is_on = sr_control_value(view->state, widget->control) == widget->index;
    sr_box row = widget->box;
    if (is_hovered(view, widget))
        sr_paint_rounded(painter, row, SR_CORNER_RADIUS, SR_INK_HOVER);
    const sr_point mark = sr_box_centre(sr_cut_left(&row, 24));
    sr_paint_disc(painter, mark, 7, is_on ? SR_INK_ACCENT : SR_INK_TRACK);
    if (is_on)
        sr_paint_disc(painter, mark, 3, SR_INK_WHITE);
    const sr_ink ink = !is_on                    ? SR_INK_QUIET
                       : has_focus(view, widget) ? SR_INK_FOCUS
                                                 : SR_INK_WHITE;
    sr_paint_text(painter, row, (sr_style){SR_FONT_BODY, ink, SR_LEFT}, widget->label);
}

static void draw_option(const sr_painter *painter, const sr_view *view, const sr_widget *widget)
{
    const bool is_first = widget->index == 0;
    const bool is_last = widget->index + 1 == sr_control_option_count(view->state, widget->control);
    sr_box shape = widget->box;
    sr_cut_left(&shape, is_first ? 0 : -2 * SR_CORNER_RADIUS);
    sr_cut_right(&shape, is_last ? 0 : -2 * SR_CORNER_RADIUS);
    draw_face(painter, view, widget, shape,
              sr_control_value(view->state, widget->control) == widget->index);
    sr_box seam = widget->box;
    if (!is_first)
        sr_paint_box(painter, sr_cut_left(&seam, 1), SR_INK_PANEL);
}

static void draw_slider(const sr_painter *painter, const sr_view *view, const sr_widget *widget)
{
    const sr_box track = sr_layout_track(widget);
    const sr_point knob = sr_box_at(track, sr_control_position(view->state, widget->control), 0.5);
    const sr_point start = sr_box_at(track, 0, 0.5);
    const bool is_signed = sr_control_spec_of(widget->control)->least < 0;
    sr_paint_line(painter, start, sr_box_at(track, 1, 0.5), 3, SR_INK_TRACK);
    sr_paint_line(painter, is_signed ? sr_box_centre(track) : start, knob, 3, SR_INK_ACCENT);
    if (has_focus(view, widget))
        sr_paint_disc(painter, knob, 8, SR_INK_FOCUS);
    sr_paint_disc(painter, knob, 6, is_hovered(view, widget) ? SR_INK_WHITE : 0xD0D0D0FFU);
}

/* Scrolls so that the caret is in sight. */
static void draw_text_field(const sr_painter *painter, const sr_view *view, const sr_widget *widget,
                            const sr_text_field *field)
{
    const bool is_focused = has_focus(view, widget);
    sr_paint_rounded(painter, widget->box, SR_CORNER_RADIUS, SR_INK_WELL);
    sr_paint_outline(painter, widget->box, SR_CORNER_RADIUS, 1,
                     is_focused ? SR_INK_FOCUS : SR_INK_TRACK);

    char before[SR_PATH_BYTES];
    snprintf(before, sizeof before, "%.*s", (int)field->caret, field->text);
    const sr_box room = sr_box_inset(widget->box, 8, 5);
    const double caret = sr_text_width(painter, SR_FONT_BODY, before);
    const sr_box line = {room.x - fmax(0, caret + 2 - room.width), room.y,
                         sr_text_width(painter, SR_FONT_BODY, field->text), room.height};
    const sr_painter inside = sr_paint_within(painter, room);
    if (is_focused && field->selected)
        sr_paint_box(&inside, line, SR_INK_ACCENT);
    else if (is_focused)
        sr_paint_box(&inside, (sr_box){line.x + caret, line.y, 1, line.height}, SR_INK_WHITE);
    sr_paint_text(&inside, line, (sr_style){SR_FONT_BODY, SR_INK_WHITE, SR_LEFT}, field->text);
}

static void draw_value(const sr_painter *painter, const sr_view *view, const sr_widget *widget)
{
    if (view->state->is_typing && has_focus(view, widget)) {
        draw_text_field(painter, view, widget, &view->state->typed);
        return;
    }
    if (is_hovered(view, widget))
        sr_paint_rounded(painter, widget->box, SR_CORNER_RADIUS, SR_INK_HOVER);
    char text[32];
    sr_control_describe(view->state, widget->control, text, sizeof text);
    sr_paint_text(painter, widget->box, (sr_style){SR_FONT_BODY, SR_INK_TEXT, SR_RIGHT}, text);
}

void sr_draw_widget(const sr_painter *painter, const sr_view *view, const sr_widget *widget)
{
    const sr_ink label_ink = has_focus(view, widget) ? SR_INK_FOCUS : SR_INK_QUIET;
    switch (widget->kind) {
    case SR_WIDGET_HEADING:
        sr_paint_text(painter, widget->box, (sr_style){SR_FONT_BOLD, SR_INK_TEXT, SR_LEFT},
                      widget->label);
        break;
    case SR_WIDGET_LABEL:
        sr_paint_text(painter, widget->box, (sr_style){SR_FONT_BODY, label_ink, SR_LEFT},
                      widget->label);
        break;
    case SR_WIDGET_VALUE:
        draw_value(painter, view, widget);
        break;
    case SR_WIDGET_HISTOGRAM:
        sr_draw_histogram(painter, view, widget->box);
        break;
    case SR_WIDGET_BUTTON:
        draw_face(painter, view, widget, widget->box, sr_action_is_on(view->state, widget->action));
        break;
    case SR_WIDGET_DEFAULT_BUTTON:
        draw_face(painter, view, widget, widget->box, true);
        break;
    case SR_WIDGET_OPTION:
        if (sr_control_spec_of(widget->control)->is_list)
            draw_listed_option(painter, view, widget);
        else
            draw_option(painter, view, widget);
        break;
    case SR_WIDGET_SLIDER:
        draw_slider(painter, view, widget);
        break;
    case SR_WIDGET_TIME_LINE:
        sr_draw_time_line(painter, view, widget);
        break;
    case SR_WIDGET_CURVE:
        sr_draw_curve(painter, view, widget);
        break;
    case SR_WIDGET_TEXT_FIELD:
        draw_text_field(painter, view, widget, sr_control_field(view->state, widget->control));
        break;
    case SR_WIDGET_SCROLL_BAR:
        sr_draw_scroll_bar(painter, sr_state_list(view->state), widget->box);
        break;
    case SR_WIDGET_PRESET:
        sr_draw_preset(painter, view, widget);
        break;
    case SR_WIDGET_PLACE:
        sr_draw_place(painter, view, widget);
        break;
    case SR_WIDGET_ENTRY:
        sr_draw_entry(painter, view, widget);
        break;
    case SR_WIDGET_GROUP:
        sr_draw_group_cell(painter, view, widget);
        break;
    case SR_WIDGET_SHOT:
        sr_draw_shot_cell(painter, view, widget);
        break;
    case SR_WIDGET_SHOT_SWITCH:
        sr_draw_tick_box(
            painter, widget->box,
            !sr_overview_note(&view->state->overview, sr_layout_shot_of(view->state, widget))
                 ->is_off);
        break;
    case SR_WIDGET_FRAME:
        sr_draw_frame_cell(painter, view, widget);
        break;
    case SR_WIDGET_FRAME_SWITCH:
        sr_draw_tick_box(painter, widget->box,
                         sr_edit_frame_is_on(&view->state->edit, widget->index));
        break;
    }
}

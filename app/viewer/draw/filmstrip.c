#include "viewer/draw/filmstrip.h"

#include <stdio.h>

#include "viewer/draw/badge.h"

enum { PADDING = 5, LINE_HEIGHT = 14 };

static void draw_thumbnail(const sr_painter *painter, const sr_gallery *gallery, int frame,
                           sr_box room)
{
    if (frame >= gallery->frame_count || !gallery->thumbnails[frame].rgba)
        return;
    const sr_plate *plate = &gallery->thumbnails[frame];
    const double filling = fmax(room.width / plate->width, room.height / plate->height);
    const sr_painter inside = sr_paint_within(painter, room);
    sr_paint_plate(
        &inside, plate,
        sr_box_around(sr_box_centre(room), plate->width * filling, plate->height * filling), 0);
}

static void draw_figures(const sr_painter *painter, sr_box row, const char *left, const char *right,
                         sr_ink right_ink)
{
    sr_paint_text(painter, row, (sr_style){SR_FONT_SMALL, SR_INK_QUIET, SR_LEFT}, left);
    sr_paint_text(painter, row, (sr_style){SR_FONT_SMALL, right_ink, SR_RIGHT}, right);
}

static void draw_exposure(const sr_painter *painter, sr_box row, const sr_roll_frame *frame)
{
    char time[32] = "Exposure", stops[32] = "";
    if (frame->exposure_time > 0.3F)
        snprintf(time, sizeof time, "%.3g s", frame->exposure_time);
    else if (frame->exposure_time > 0)
        snprintf(time, sizeof time, "1/%.0f s", 1 / frame->exposure_time);
    if (frame->report.exposure > 0)
        snprintf(stops, sizeof stops, "%+.1f EV",
                 roundf(10 * log2f(frame->report.exposure)) / 10 + 0.0);
    draw_figures(painter, row, time, stops, SR_INK_TEXT);
}

/* What is well below the reference stands out: it may be the frame that spoils the burst. */
static void draw_percentage(const sr_painter *painter, sr_box row, const char *label, float value)
{
    char text[16];
    snprintf(text, sizeof text, "%.0f%%", 100 * value);
    draw_figures(painter, row, label, text, value < 0.6F ? SR_INK_ALERT : SR_INK_TEXT);
}

void sr_draw_frame_cell(const sr_painter *painter, const sr_view *view, const sr_widget *widget)
{
    const sr_state *state = view->state;
    const sr_roll_frame *frame = &state->roll.frames[widget->index];
    const bool is_on = sr_edit_frame_is_on(&state->edit, widget->index);
    sr_paint_rounded(painter, widget->box, SR_CORNER_RADIUS, SR_INK_WELL);
    if (widget->index == state->frame)
        sr_paint_outline(painter, widget->box, SR_CORNER_RADIUS, 2,
                         state->shows_frame ? SR_INK_FOCUS : SR_INK_DISABLED);

    sr_box room = sr_box_inset(widget->box, PADDING, PADDING - 1);
    const sr_box share = sr_cut_bottom(&room, LINE_HEIGHT);
    const sr_box sharpness = sr_cut_bottom(&room, LINE_HEIGHT);
    draw_exposure(painter, sr_cut_bottom(&room, LINE_HEIGHT), frame);
    if (frame->report.size)
        draw_percentage(painter, sharpness, "Sharpness", frame->report.sharpness);
    if (!is_on)
        draw_figures(painter, share, "Switched off", "", SR_INK_TEXT);
    else if (frame->report.use == SUPERRES_FRAME_UNRELATED)
        draw_figures(painter, share, "", "Does not match", SR_INK_ALERT);
    else if (frame->report.size && frame->report.use == SUPERRES_FRAME_USED)
        draw_percentage(painter, share, "Used", frame->report.share);

    sr_cut_bottom(&room, 2);
    draw_thumbnail(painter, view->gallery, widget->index, room);
    if (!is_on)
        sr_paint_box(painter, room, 0x1B1B1BC0U);
    const bool is_reference = widget->index == sr_state_reference(state);
    char number[32];
    snprintf(number, sizeof number, is_reference ? "%d reference" : "%d", widget->index + 1);
    sr_draw_tag(painter, room, number, is_reference ? SR_INK_MARK : SR_INK_WHITE);
}

void sr_draw_frame_switch(const sr_painter *painter, const sr_view *view, const sr_widget *widget)
{
    const sr_box box = sr_box_inset(widget->box, 4, 4);
    const bool is_on = sr_edit_frame_is_on(&view->state->edit, widget->index);
    sr_paint_rounded(painter, box, 3, is_on ? SR_INK_ACCENT : SR_INK_SHADE);
    if (!is_on) {
        sr_paint_outline(painter, box, 3, 1, SR_INK_QUIET);
        return;
    }
    const sr_point bend = sr_box_at(box, 0.42, 0.72);
    sr_paint_line(painter, sr_box_at(box, 0.24, 0.53), bend, 1.8, SR_INK_WHITE);
    sr_paint_line(painter, bend, sr_box_at(box, 0.76, 0.3), 1.8, SR_INK_WHITE);
}

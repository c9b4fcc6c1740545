#include "viewer/draw/filmstrip.h"

#include <stdio.h>

#include "viewer/draw/badge.h"
#include "viewer/draw/cell.h"
#include "viewer/draw/streak.h"
#include "viewer/state/controls.h"

static void draw_exposure(const sr_painter *painter, sr_box row, const sr_roll_frame *frame)
{
    char time[32] = "Exposure", stops[32] = "";
    if (frame->moment >= 0)
        snprintf(time, sizeof time, "At %.2f s", frame->moment);
    else if (frame->exposure_time > 0.3F)
        snprintf(time, sizeof time, "%.3g s", frame->exposure_time);
    else if (frame->exposure_time > 0)
        snprintf(time, sizeof time, "1/%.0f s", 1 / frame->exposure_time);
    if (frame->found.report.exposure > 0)
        snprintf(stops, sizeof stops, "%+.1f EV",
                 roundf(10 * log2f(frame->found.report.exposure)) / 10 + 0.0);
    sr_draw_figures(painter, row, time, stops, SR_INK_TEXT);
}

/* What is well below the reference stands out: it may be the frame that spoils the burst. */
static void draw_percentage(const sr_painter *painter, sr_box row, const char *label, float value)
{
    char text[16];
    snprintf(text, sizeof text, "%.0f%%", 100 * value);
    sr_draw_figures(painter, row, label, text, value < 0.6F ? SR_INK_ALERT : SR_INK_TEXT);
}

static const char *name_reason(superres_reason reason)
{
    static const char *const names[] = {[SUPERRES_REASON_UNRELATED] = "Does not match",
                                        [SUPERRES_REASON_DARK] = "Too dark",
                                        [SUPERRES_REASON_BLOWN] = "Blown out",
                                        [SUPERRES_REASON_BLURRED] = "Blurred",
                                        [SUPERRES_REASON_MOVED] = "Scene changed"};
    return (int)reason < SR_COUNT(names) ? names[reason] : "Gave little";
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

    sr_box room = sr_box_inset(widget->box, SR_CELL_PADDING, SR_CELL_PADDING - 1);
    const sr_box share = sr_cut_bottom(&room, SR_CELL_LINE);
    const sr_box sharpness = sr_cut_bottom(&room, SR_CELL_LINE);
    draw_exposure(painter, sr_cut_bottom(&room, SR_CELL_LINE), frame);
    if (frame->found.report.size)
        draw_percentage(painter, sharpness, "Sharpness", frame->found.report.sharpness);
    if (!is_on)
        sr_draw_figures(painter, share, "Switched off", "", SR_INK_TEXT);
    else if (frame->found.worth.reason > SUPERRES_REASON_SWITCHED_OFF)
        sr_draw_figures(painter, share, "", name_reason(frame->found.worth.reason), SR_INK_ALERT);
    else if (frame->found.report.size && frame->found.report.use == SUPERRES_FRAME_USED)
        draw_percentage(painter, share, "Used", frame->found.worth.worth);

    sr_cut_bottom(&room, 2);
    const sr_gallery *gallery = view->gallery;
    sr_draw_thumbnail(
        painter, widget->index < gallery->frame_count ? &gallery->thumbnails[widget->index] : NULL,
        room, is_on);
    sr_draw_frame_streak(painter, state, widget->index, room, 34);
    const bool is_reference = widget->index == sr_state_reference(state);
    char number[32];
    snprintf(number, sizeof number, is_reference ? "%d reference" : "%d", widget->index + 1);
    sr_draw_tag(painter, room, number, is_reference ? SR_INK_MARK : SR_INK_WHITE);
}

/* What is outside the stretch is shaded. */
void sr_draw_time_line(const sr_painter *painter, const sr_view *view, const sr_widget *widget)
{
    const sr_state *state = view->state;
    const sr_roll *roll = &state->roll;
    const sr_box line = sr_box_inset(sr_layout_track(widget), 0, -4);
    sr_paint_box(painter, line, SR_INK_WELL);
    sr_box rest = line;
    for (int i = 0; i < SR_GLIMPSES; i++)
        sr_draw_thumbnail(painter, &view->gallery->glimpses[i],
                          sr_cut_left(&rest, line.width / SR_GLIMPSES), true);
    if (roll->clip.has_stretch) {
        const double from = fmin(roll->frames[0].moment / roll->clip.seconds, 1);
        const double to = fmin(roll->frames[roll->files.count - 1].moment / roll->clip.seconds, 1);
        const sr_box stretch =
            sr_box_inset(sr_box_between(sr_box_at(line, from, 0), sr_box_at(line, to, 1)), -3, 0);
        sr_paint_surround(painter, line, stretch, 0x00000070U);
        sr_paint_outline(painter, stretch, 2, 2, SR_INK_MARK);
    }
    const sr_point knob = sr_box_at(line, sr_control_position(state, SR_CONTROL_MOMENT), 0.5);
    sr_paint_rounded(painter, sr_box_around(knob, 5, widget->box.height), 2, SR_INK_SHADE);
    sr_paint_rounded(painter, sr_box_around(knob, 3, widget->box.height), 1,
                     state->focus == SR_CONTROL_MOMENT ? SR_INK_FOCUS : SR_INK_WHITE);
}

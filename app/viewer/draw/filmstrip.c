#include "viewer/draw/filmstrip.h"

#include <stdio.h>

#include "viewer/draw/badge.h"
#include "viewer/draw/cell.h"
#include "viewer/draw/streak.h"

static void draw_exposure(const sr_painter *painter, sr_box row, const sr_roll_frame *frame)
{
    char time[32] = "Exposure", stops[32] = "";
    if (frame->exposure_time > 0.3F)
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

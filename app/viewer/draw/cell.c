#include "viewer/draw/cell.h"

void sr_draw_thumbnail(const sr_painter *painter, const sr_plate *plate, sr_box room, bool is_on)
{
    if (!plate || !plate->rgba)
        return;
    const double filling = fmax(room.width / plate->width, room.height / plate->height);
    const sr_painter inside = sr_paint_within(painter, room);
    sr_paint_plate(
        &inside, plate,
        sr_box_around(sr_box_centre(room), plate->width * filling, plate->height * filling), 0);
    if (!is_on)
        sr_paint_box(painter, room, 0x1B1B1BC0U);
}

void sr_draw_figures(const sr_painter *painter, sr_box row, const char *left, const char *right,
                     sr_ink right_ink)
{
    sr_paint_text(painter, row, (sr_style){SR_FONT_SMALL, SR_INK_QUIET, SR_LEFT}, left);
    sr_paint_text(painter, row, (sr_style){SR_FONT_SMALL, right_ink, SR_RIGHT}, right);
}

void sr_draw_tick_box(const sr_painter *painter, sr_box room, bool is_on)
{
    const sr_box box = sr_box_inset(room, 4, 4);
    sr_paint_rounded(painter, box, 3, is_on ? SR_INK_ACCENT : SR_INK_SHADE);
    if (!is_on) {
        sr_paint_outline(painter, box, 3, 1, SR_INK_QUIET);
        return;
    }
    const sr_point bend = sr_box_at(box, 0.42, 0.72);
    sr_paint_line(painter, sr_box_at(box, 0.24, 0.53), bend, 1.8, SR_INK_WHITE);
    sr_paint_line(painter, bend, sr_box_at(box, 0.76, 0.3), 1.8, SR_INK_WHITE);
}

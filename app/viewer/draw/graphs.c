#include "viewer/draw/graphs.h"

static void draw_well(const sr_painter *painter, sr_box box, sr_box plot, bool has_rows)
{
    sr_paint_rounded(painter, box, SR_CORNER_RADIUS, SR_INK_WELL);
    for (int quarter = 1; quarter < 4; quarter++) {
        const sr_point at = sr_box_at(plot, quarter / 4.0, quarter / 4.0);
        sr_paint_box(painter, (sr_box){at.x, plot.y, 1, plot.height}, SR_INK_GRID);
        if (has_rows)
            sr_paint_box(painter, (sr_box){plot.x, at.y, plot.width, 1}, SR_INK_GRID);
    }
}

static double count_at(const float *counts, double across)
{
    const double bin = sr_within(across * SR_HISTOGRAM_BINS - 0.5, 0, SR_HISTOGRAM_BINS - 1.001);
    const int below = (int)bin;
    return counts[below] + (bin - below) * (counts[below + 1] - counts[below]);
}

/* Colours add up, so that where all three agree the graph is grey. */
static sr_ink ink_of(const double heights[3], double height)
{
    sr_ink ink = 0xFF;
    bool is_lit = false;
    for (int c = 0; c < 3; c++) {
        ink |= (heights[c] > height ? 0xB4U : 0x48U) << (24 - 8 * c);
        is_lit |= heights[c] > height;
    }
    return is_lit ? ink : 0;
}

/* Heights are square roots, against the tallest bin but for the two ends, where clipping piles up.
 */
void sr_draw_histogram(const sr_painter *painter, const sr_view *view, sr_box box)
{
    const sr_tones *tones = &view->state->tones;
    const sr_box plot = sr_box_inset(box, 4, 4);
    draw_well(painter, box, plot, false);
    double tallest = 1e-3;
    for (int c = 0; c < 3; c++)
        for (int bin = 1; bin < SR_HISTOGRAM_BINS - 1; bin++)
            tallest = fmax(tallest, tones->counts[c][bin]);

    const sr_area area = sr_paint_area(painter, plot);
    for (int x = area.left; x < area.right; x++) {
        const double across = (x + 0.5 - area.left) / (area.right - area.left);
        double heights[3];
        for (int c = 0; c < 3; c++)
            heights[c] =
                sqrt(count_at(tones->counts[c], across) / tallest) * (area.bottom - area.top);
        for (int y = area.top; y < area.bottom; y++)
            sr_paint_pixel(painter, x, y, ink_of(heights, area.bottom - y - 0.5), 255);
    }
}

void sr_draw_curve(const sr_painter *painter, const sr_view *view, const sr_widget *widget)
{
    const sr_state *state = view->state;
    const sr_box plot = sr_layout_track(widget);
    const bool has_focus = state->focus == SR_CONTROL_CURVE;
    draw_well(painter, widget->box, plot, true);
    if (has_focus)
        sr_paint_outline(painter, widget->box, SR_CORNER_RADIUS, 1, SR_INK_FOCUS);

    const float *response = state->tones.response;
    const double step = 1.0 / (SR_RESPONSE_POINTS - 1);
    for (int i = 0; i + 1 < SR_RESPONSE_POINTS; i++) {
        const double from = i * step, to = from + step;
        if (i % 2)
            sr_paint_line(painter, sr_box_at(plot, from, 1 - from), sr_box_at(plot, to, 1 - to), 1,
                          SR_INK_TRACK);
        sr_paint_line(painter, sr_box_at(plot, from, 1 - response[i]),
                      sr_box_at(plot, to, 1 - response[i + 1]), 1.6, SR_INK_TEXT);
    }
    const superres_settings *settings = &state->edit.settings;
    for (int i = 0; settings->tone == SUPERRES_TONE_CURVE && i < settings->curve_points; i++) {
        const sr_point at =
            sr_box_at(plot, settings->curve[i].input, 1 - settings->curve[i].output);
        sr_paint_disc(painter, at, 5, SR_INK_WHITE);
        sr_paint_disc(painter, at, 3.5,
                      has_focus && i == state->curve_point ? SR_INK_ACCENT : SR_INK_WELL);
    }
}

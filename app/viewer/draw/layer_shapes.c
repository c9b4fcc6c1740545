#include "viewer/draw/layer_shapes.h"

#include <stdio.h>

#include "viewer/draw/badge.h"

enum { ARROW_SPACING = 48, ELLIPSE_SPACING = 26, ELLIPSE_REACH = 4, ELLIPSE_SIDES = 20 };

static bool layer_at(const sr_view *view, const sr_pane *pane, sr_point on_screen, float values[3])
{
    const sr_point at = sr_viewport_to_picture(&pane->viewport, on_screen);
    sr_sample sample;
    if (!sr_box_contains(pane->viewport.bounds, at) ||
        !sr_gallery_sample(view->gallery, pane->layer, at, sr_view_density(view), &sample))
        return false;
    for (int i = 0; i < 3; i++)
        values[i] = sample.values[i];
    return true;
}

static void draw_arrow(const sr_painter *painter, sr_point from, sr_point run, double width,
                       sr_ink ink)
{
    const sr_point tip = {from.x + run.x, from.y + run.y};
    const double length = hypot(run.x, run.y), barb = fmin(6, length / 2) / fmax(length, 1e-6);
    sr_paint_disc(painter, from, width, ink);
    sr_paint_line(painter, from, tip, width, ink);
    for (int side = -1; side <= 1; side += 2)
        sr_paint_line(painter, tip,
                      (sr_point){tip.x - barb * (run.x + side * run.y / 2),
                                 tip.y - barb * (run.y - side * run.x / 2)},
                      width, ink);
}

static sr_point arrow_origin(sr_box box, int index)
{
    const int columns = (int)(box.width / ARROW_SPACING) + 1;
    const int column = index % columns, row = index / columns;
    return (sr_point){box.x + (column + 0.5) * ARROW_SPACING, box.y + (row + 0.5) * ARROW_SPACING};
}

/* The longest arrow in sight nearly reaches the next one, and a badge gives its length. */
static void draw_flow(const sr_painter *painter, const sr_view *view, const sr_pane *pane)
{
    const sr_box box = sr_box_overlap(
        pane->box, sr_viewport_box_to_screen(&pane->viewport, pane->viewport.bounds));
    const int count =
        ((int)(box.width / ARROW_SPACING) + 1) * ((int)(box.height / ARROW_SPACING) + 1);
    float flow[3];
    double longest = 0;
    for (int i = 0; i < count; i++)
        if (layer_at(view, pane, arrow_origin(box, i), flow))
            longest = fmax(longest, hypotf(flow[0], flow[1]));

    const double stretch = 0.75 * ARROW_SPACING / fmax(longest, 0.5);
    for (int i = 0; i < count; i++)
        if (layer_at(view, pane, arrow_origin(box, i), flow)) {
            const sr_point run =
                sr_upright_direction((sr_point){flow[0] * stretch, flow[1] * stretch},
                                     view->state->roll.shape.orientation);
            draw_arrow(painter, arrow_origin(box, i), run, 2.8, SR_INK_SHADE);
            draw_arrow(painter, arrow_origin(box, i), run, 1.4, SR_INK_MARK);
        }
    char text[64];
    snprintf(text, sizeof text, "Frame %d: longest arrow %.2f px", pane->layer.frame + 1, longest);
    sr_draw_badge(painter, sr_box_inset(box, 10, 38), SR_CENTRE, text);
}

/* The image of a circle under the tensor, so it is long where the smoothing is strong. */
static void draw_ellipse(const sr_painter *painter, sr_point centre, const float tensor[3],
                         int orientation, sr_ink ink)
{
    const double radius = 0.45 * ELLIPSE_SPACING / fmax(tensor[0] + tensor[2], 1e-30);
    sr_point before = centre;
    for (int i = 0; i <= ELLIPSE_SIDES; i++) {
        const double x = radius * cos(2 * M_PI * i / ELLIPSE_SIDES);
        const double y = radius * sin(2 * M_PI * i / ELLIPSE_SIDES);
        const sr_point out = sr_upright_direction(
            (sr_point){tensor[0] * x + tensor[1] * y, tensor[1] * x + tensor[2] * y}, orientation);
        const sr_point at = {centre.x + out.x, centre.y + out.y};
        if (i > 0)
            sr_paint_line(painter, before, at, 1.3, ink);
        before = at;
    }
}

static void draw_steering(const sr_painter *painter, const sr_view *view, const sr_pane *pane)
{
    const sr_point pointer = view->state->pointer;
    const sr_point middle =
        sr_box_contains(pane->box, pointer) ? pointer : sr_box_centre(pane->box);
    sr_paint_disc(painter, middle, (ELLIPSE_REACH + 1) * ELLIPSE_SPACING, 0x00000060U);
    for (int y = -ELLIPSE_REACH; y <= ELLIPSE_REACH; y++)
        for (int x = -ELLIPSE_REACH; x <= ELLIPSE_REACH; x++) {
            const sr_point at = {middle.x + x * ELLIPSE_SPACING, middle.y + y * ELLIPSE_SPACING};
            float tensor[3];
            if (hypot(x, y) < ELLIPSE_REACH + 0.5 && layer_at(view, pane, at, tensor))
                draw_ellipse(painter, at, tensor, view->state->roll.shape.orientation,
                             x || y ? SR_INK_MARK : SR_INK_WHITE);
        }
}

void sr_draw_layer_shapes(const sr_painter *painter, const sr_view *view, const sr_pane *pane)
{
    if (pane->layer.kind == SR_SUBJECT_FLOW)
        draw_flow(painter, view, pane);
    else if (pane->layer.kind == SR_SUBJECT_STEERING)
        draw_steering(painter, view, pane);
}

#include "viewer/draw/paint.h"

#include <string.h>

sr_area sr_paint_area(const sr_painter *painter, sr_box box)
{
    const sr_area clip = painter->clip;
    const double density = painter->density;
    return (sr_area){(int)sr_within(round(box.x * density), clip.left, clip.right),
                     (int)sr_within(round(box.y * density), clip.top, clip.bottom),
                     (int)sr_within(round(sr_box_right(box) * density), clip.left, clip.right),
                     (int)sr_within(round(sr_box_bottom(box) * density), clip.top, clip.bottom)};
}

sr_painter sr_paint_within(const sr_painter *painter, sr_box box)
{
    sr_painter inner = *painter;
    inner.clip = sr_paint_area(painter, box);
    return inner;
}

static void blend(uint8_t *pixel, sr_ink ink, unsigned opacity)
{
    for (int c = 0; c < 3; c++) {
        const unsigned colour = ink >> (24 - 8 * c) & 0xFF;
        pixel[c] = (uint8_t)((colour * opacity + pixel[c] * (255 - opacity) + 127) / 255);
    }
}

void sr_paint_pixel(const sr_painter *painter, int x, int y, sr_ink ink, unsigned coverage)
{
    if (coverage)
        blend(painter->rgba + y * painter->stride + 4 * x, ink, (ink & 0xFF) * coverage / 255);
}

static void fill_row(const sr_painter *painter, int left, int right, int y, sr_ink ink)
{
    const uint8_t solid[4] = {ink >> 24, ink >> 16, ink >> 8, ink};
    uint8_t *row = painter->rgba + y * painter->stride;
    if (solid[3] == 0xFF)
        for (int x = left; x < right; x++)
            memcpy(row + 4 * x, solid, sizeof solid);
    else
        for (int x = left; x < right; x++)
            blend(row + 4 * x, ink, solid[3]);
}

void sr_paint_box(const sr_painter *painter, sr_box box, sr_ink ink)
{
    const sr_area area = sr_paint_area(painter, box);
    for (int y = area.top; y < area.bottom; y++)
        fill_row(painter, area.left, area.right, y, ink);
}

/* Of a pixel whose centre lies `distance` pixels outside an edge. */
static unsigned coverage_at(double distance)
{
    return distance >= 0.5 ? 0 : distance <= -0.5 ? 255 : (unsigned)(255 * (0.5 - distance));
}

/* A box with round corners, in pixels. */
typedef struct {
    sr_point centre, straight; /* half the lengths of its straight sides */
    double radius;
} lozenge;

static lozenge lozenge_of(const sr_painter *painter, sr_box box, double radius)
{
    const double density = painter->density;
    const sr_box pixels = sr_box_between(
        (sr_point){round(box.x * density), round(box.y * density)},
        (sr_point){round(sr_box_right(box) * density), round(sr_box_bottom(box) * density)});
    radius = fmin(radius * density, fmin(pixels.width, pixels.height) / 2);
    return (lozenge){
        sr_box_centre(pixels), {pixels.width / 2 - radius, pixels.height / 2 - radius}, radius};
}

static double distance_outside(const lozenge *shape, int x, int y)
{
    const double dx = fabs(x + 0.5 - shape->centre.x) - shape->straight.x;
    const double dy = fabs(y + 0.5 - shape->centre.y) - shape->straight.y;
    return (dx > 0 && dy > 0 ? sqrt(dx * dx + dy * dy) : dx > dy ? dx : dy) - shape->radius;
}

void sr_paint_rounded(const sr_painter *painter, sr_box box, double radius, sr_ink ink)
{
    const lozenge shape = lozenge_of(painter, box, radius);
    const sr_area area = sr_paint_area(painter, box);
    for (int y = area.top; y < area.bottom; y++)
        if (fabs(y + 0.5 - shape.centre.y) <= shape.straight.y)
            fill_row(painter, area.left, area.right, y, ink);
        else
            for (int x = area.left; x < area.right; x++)
                sr_paint_pixel(painter, x, y, ink, coverage_at(distance_outside(&shape, x, y)));
}

void sr_paint_outline(const sr_painter *painter, sr_box box, double radius, double width,
                      sr_ink ink)
{
    const lozenge shape = lozenge_of(painter, box, radius);
    const double thickness = fmax(1, round(width * painter->density));
    const sr_area area = sr_paint_area(painter, box);
    const sr_area hollow =
        sr_paint_area(painter, sr_box_inset(box, radius + width + 2, radius + width + 2));
    for (int y = area.top; y < area.bottom; y++)
        for (int x = area.left; x < area.right; x++) {
            if (y >= hollow.top && y < hollow.bottom && x >= hollow.left && x < hollow.right) {
                x = hollow.right - 1;
                continue;
            }
            const double distance = distance_outside(&shape, x, y);
            sr_paint_pixel(painter, x, y, ink,
                           coverage_at(distance) - coverage_at(distance + thickness));
        }
}

void sr_paint_disc(const sr_painter *painter, sr_point centre, double radius, sr_ink ink)
{
    sr_paint_line(painter, centre, centre, 2 * radius, ink);
}

void sr_paint_line(const sr_painter *painter, sr_point from, sr_point to, double width, sr_ink ink)
{
    const double reach = width / 2 + 1 / painter->density;
    const sr_area area =
        sr_paint_area(painter, sr_box_inset(sr_box_between(from, to), -reach, -reach));
    const sr_point run = {to.x - from.x, to.y - from.y};
    const double length_squared = fmax(run.x * run.x + run.y * run.y, 1e-12);
    for (int y = area.top; y < area.bottom; y++)
        for (int x = area.left; x < area.right; x++) {
            double dx = (x + 0.5) / painter->density - from.x;
            double dy = (y + 0.5) / painter->density - from.y;
            const double along = sr_within((dx * run.x + dy * run.y) / length_squared, 0, 1);
            dx -= along * run.x;
            dy -= along * run.y;
            const double distance = (sqrt(dx * dx + dy * dy) - width / 2) * painter->density;
            sr_paint_pixel(painter, x, y, ink, coverage_at(distance));
        }
}

void sr_paint_surround(const sr_painter *painter, sr_box outer, sr_box inner, sr_ink ink)
{
    const sr_area area = sr_paint_area(painter, outer);
    const sr_area hole = sr_paint_area(painter, sr_box_overlap(inner, outer));
    for (int y = area.top; y < area.bottom; y++)
        if (y >= hole.top && y < hole.bottom && hole.left < hole.right) {
            fill_row(painter, area.left, hole.left, y, ink);
            fill_row(painter, hole.right, area.right, y, ink);
        } else {
            fill_row(painter, area.left, area.right, y, ink);
        }
}

/* Points and boxes. On screen the unit is the point, which a dense display draws with several
 * pixels; in the picture it is the pixel of the upright, uncropped result at scale 1. */
#ifndef SR_VIEWER_GEOMETRY_H
#define SR_VIEWER_GEOMETRY_H

#include <math.h>
#include <stdbool.h>

#define SR_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

typedef struct {
    double x, y;
} sr_point;

typedef struct {
    double x, y, width, height;
} sr_box;

static inline double sr_within(double value, double low, double high)
{
    return fmin(fmax(value, low), high);
}

static inline double sr_box_right(sr_box box)
{
    return box.x + box.width;
}

static inline double sr_box_bottom(sr_box box)
{
    return box.y + box.height;
}

/* The point at these fractions of the box's width and height. */
static inline sr_point sr_box_at(sr_box box, double across, double down)
{
    return (sr_point){box.x + across * box.width, box.y + down * box.height};
}

static inline sr_point sr_box_centre(sr_box box)
{
    return sr_box_at(box, 0.5, 0.5);
}

static inline sr_box sr_box_around(sr_point centre, double width, double height)
{
    return (sr_box){centre.x - width / 2, centre.y - height / 2, width, height};
}

static inline sr_box sr_box_between(sr_point a, sr_point b)
{
    return (sr_box){fmin(a.x, b.x), fmin(a.y, b.y), fabs(a.x - b.x), fabs(a.y - b.y)};
}

static inline bool sr_box_is_empty(sr_box box)
{
    return box.width <= 0 || box.height <= 0;
}

static inline bool sr_box_equal(sr_box a, sr_box b)
{
    return a.x == b.x && a.y == b.y && a.width == b.width && a.height == b.height;
}

static inline bool sr_box_contains(sr_box box, sr_point p)
{
    return p.x >= box.x && p.x < sr_box_right(box) && p.y >= box.y && p.y < sr_box_bottom(box);
}

static inline sr_box sr_box_inset(sr_box box, double sides, double ends)
{
    return (sr_box){box.x + sides, box.y + ends, box.width - 2 * sides, box.height - 2 * ends};
}

static inline sr_box sr_box_overlap(sr_box a, sr_box b)
{
    const double x = fmax(a.x, b.x), y = fmax(a.y, b.y);
    return (sr_box){x, y, fmax(0, fmin(sr_box_right(a), sr_box_right(b)) - x),
                    fmax(0, fmin(sr_box_bottom(a), sr_box_bottom(b)) - y)};
}

/* Each of these takes a strip off one side of `rest` and returns it. */

static inline sr_box sr_cut_left(sr_box *rest, double width)
{
    const sr_box strip = {rest->x, rest->y, width, rest->height};
    rest->x += width;
    rest->width -= width;
    return strip;
}

static inline sr_box sr_cut_right(sr_box *rest, double width)
{
    rest->width -= width;
    return (sr_box){sr_box_right(*rest), rest->y, width, rest->height};
}

static inline sr_box sr_cut_top(sr_box *rest, double height)
{
    const sr_box strip = {rest->x, rest->y, rest->width, height};
    rest->y += height;
    rest->height -= height;
    return strip;
}

static inline sr_box sr_cut_bottom(sr_box *rest, double height)
{
    rest->height -= height;
    return (sr_box){rest->x, sr_box_bottom(*rest), rest->width, height};
}

/* Turns a direction on the sensor into one in the upright picture; `orientation` is TIFF's. */
static inline sr_point sr_upright_direction(sr_point sensor, int orientation)
{
    const sr_point turned = orientation >= 5 ? (sr_point){sensor.y, sensor.x} : sensor;
    const int mirror = orientation >= 1 ? (orientation - 1) % 4 : 0;
    return (sr_point){mirror == 1 || mirror == 2 ? -turned.x : turned.x,
                      mirror >= 2 ? -turned.y : turned.y};
}

#endif

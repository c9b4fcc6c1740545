#ifndef SR_ENGINE_RECT_H
#define SR_ENGINE_RECT_H

#include <superres/types.h>

#include "kernels/list.h"

static inline int sr_ceil_div(int value, int divisor)
{
    return (value + divisor - 1) / divisor;
}

/* To a multiple of a power of two. */
static inline int sr_round_down(int value, int multiple)
{
    return value & -multiple;
}

static inline int sr_round_up(int value, int multiple)
{
    return sr_round_down(value + multiple - 1, multiple);
}

static inline superres_rect sr_rect_between(int left, int top, int right, int bottom)
{
    return (superres_rect){left, top, right - left, bottom - top};
}

static inline superres_rect sr_grown(superres_rect r, int rim)
{
    return (superres_rect){r.x - rim, r.y - rim, r.width + 2 * rim, r.height + 2 * rim};
}

static inline superres_rect sr_union(superres_rect a, superres_rect b)
{
    return sr_rect_between(sr_imin(a.x, b.x), sr_imin(a.y, b.y),
                           sr_imax(a.x + a.width, b.x + b.width),
                           sr_imax(a.y + a.height, b.y + b.height));
}

static inline bool sr_contains(superres_rect outer, superres_rect inner)
{
    return inner.x >= outer.x && inner.y >= outer.y &&
           inner.x + inner.width <= outer.x + outer.width &&
           inner.y + inner.height <= outer.y + outer.height;
}

static inline sr_range sr_range_of(superres_rect r, int depth)
{
    return (sr_range){r.x, r.y, r.x + r.width, r.y + r.height, depth};
}

static inline sr_range sr_extent(int width, int height, int depth)
{
    return (sr_range){0, 0, width, height, depth};
}

/* The points of `part`, at `density` to a pixel, in planes whose origin is the corner of `area`. */
static inline superres_rect sr_points_of(superres_rect part, superres_rect area, int density)
{
    return (superres_rect){density * (part.x - area.x), density * (part.y - area.y),
                           density * part.width, density * part.height};
}

#endif

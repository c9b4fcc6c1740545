#include "viewer/state/crop.h"

enum { LEAST_SIDE = 16 };

sr_box sr_crop_box(superres_rect crop, sr_box whole)
{
    const sr_box kept = sr_box_overlap((sr_box){crop.x, crop.y, crop.width, crop.height}, whole);
    return sr_box_is_empty(kept) ? whole : kept;
}

unsigned sr_crop_grip(sr_box crop, sr_box whole, sr_point point, double reach)
{
    if (!sr_box_contains(sr_box_inset(crop, -reach, -reach), point))
        return 0;
    unsigned edges = 0;
    if (point.x < crop.x + reach)
        edges |= SR_EDGE_LEFT;
    else if (point.x > sr_box_right(crop) - reach)
        edges |= SR_EDGE_RIGHT;
    if (point.y < crop.y + reach)
        edges |= SR_EDGE_TOP;
    else if (point.y > sr_box_bottom(crop) - reach)
        edges |= SR_EDGE_BOTTOM;
    return edges || sr_box_equal(crop, whole) ? edges : SR_EDGE_ALL;
}

static sr_box dragged(sr_box crop, unsigned edges, sr_point from, sr_point to)
{
    if (!edges)
        return sr_box_between(from, to);
    const sr_point by = {to.x - from.x, to.y - from.y};
    const sr_point first = {crop.x + (edges & SR_EDGE_LEFT ? by.x : 0),
                            crop.y + (edges & SR_EDGE_TOP ? by.y : 0)};
    const sr_point last = {sr_box_right(crop) + (edges & SR_EDGE_RIGHT ? by.x : 0),
                           sr_box_bottom(crop) + (edges & SR_EDGE_BOTTOM ? by.y : 0)};
    return sr_box_between(first, last);
}

/* Along one axis of a drag: the place that stays, and the share of the length before it. */
typedef struct {
    double at, before, room;
} hold;

static hold hold_of(double start, double length, bool has_first, bool has_last, double pulled,
                    double whole)
{
    if (!has_first && !has_last)
        return (hold){start + length / 2, 0.5, whole};
    const double at = has_first ? start + length : start;
    return pulled < at ? (hold){at, 1, at} : (hold){at, 0, whole - at};
}

/* It grows from the opposite corner, or from the middle of the opposite edge. */
static sr_box in_ratio(sr_box crop, sr_box whole, double ratio, unsigned edges, sr_box loose)
{
    const sr_point pulled = sr_box_centre(loose);
    const hold x = hold_of(crop.x, crop.width, edges & SR_EDGE_LEFT, edges & SR_EDGE_RIGHT,
                           pulled.x, whole.width);
    const hold y = hold_of(crop.y, crop.height, edges & SR_EDGE_TOP, edges & SR_EDGE_BOTTOM,
                           pulled.y, whole.height);
    const double wanted = fmax(edges & (SR_EDGE_LEFT | SR_EDGE_RIGHT) ? loose.width : 0,
                               edges & (SR_EDGE_TOP | SR_EDGE_BOTTOM) ? loose.height * ratio : 0);
    const double width =
        fmax(fmin(wanted, fmin(x.room, y.room * ratio)), LEAST_SIDE * fmax(ratio, 1));
    return (sr_box){x.at - x.before * width, y.at - y.before * width / ratio, width, width / ratio};
}

static superres_rect setting_of(sr_box box, sr_box whole)
{
    box.width = sr_within(round(box.width), LEAST_SIDE, whole.width);
    box.height = sr_within(round(box.height), LEAST_SIDE, whole.height);
    box.x = sr_within(round(box.x), 0, whole.width - box.width);
    box.y = sr_within(round(box.y), 0, whole.height - box.height);
    if (sr_box_equal(box, whole))
        return (superres_rect){0};
    return (superres_rect){(int)box.x, (int)box.y, (int)box.width, (int)box.height};
}

superres_rect sr_crop_drag(sr_box crop, sr_box whole, double ratio, unsigned edges, sr_point from,
                           sr_point to)
{
    const sr_box box = dragged(crop, edges, from, to);
    if (edges == SR_EDGE_ALL)
        return setting_of(box, whole);
    if (ratio == 0)
        return setting_of(sr_box_overlap(box, whole), whole);
    if (edges)
        return setting_of(in_ratio(crop, whole, ratio, edges, box), whole);
    const sr_box corner = {sr_within(from.x, 0, whole.width), sr_within(from.y, 0, whole.height), 0,
                           0};
    return setting_of(in_ratio(corner, whole, ratio, SR_EDGE_RIGHT | SR_EDGE_BOTTOM, box), whole);
}

superres_rect sr_crop_shape(sr_box crop, sr_box whole, double ratio)
{
    const double share = fmax(crop.width / whole.width, crop.height / whole.height);
    const double width = share * fmin(whole.width, whole.height * ratio);
    return setting_of(sr_box_around(sr_box_centre(crop), width, width / ratio), whole);
}

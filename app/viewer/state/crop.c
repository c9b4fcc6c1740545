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

superres_rect sr_crop_drag(sr_box crop, sr_box whole, unsigned edges, sr_point from, sr_point to)
{
    sr_box box = dragged(crop, edges, from, to);
    if (edges != SR_EDGE_ALL)
        box = sr_box_overlap(box, whole);
    box.width = sr_within(round(box.width), LEAST_SIDE, whole.width);
    box.height = sr_within(round(box.height), LEAST_SIDE, whole.height);
    box.x = sr_within(round(box.x), 0, whole.width - box.width);
    box.y = sr_within(round(box.y), 0, whole.height - box.height);
    if (sr_box_equal(box, whole))
        return (superres_rect){0};
    return (superres_rect){(int)box.x, (int)box.y, (int)box.width, (int)box.height};
}

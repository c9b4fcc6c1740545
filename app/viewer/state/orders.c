#include "viewer/state/orders.h"

bool sr_orders_equal(const sr_orders *a, const sr_orders *b)
{
    for (int i = 0; i < a->wish_count; i++)
        if (!sr_subject_equal(a->wishes[i].subject, b->wishes[i].subject) ||
            !sr_box_equal(a->wishes[i].region, b->wishes[i].region))
            return false;
    return a->wish_count == b->wish_count && a->roll == b->roll && a->attempt == b->attempt &&
           sr_box_equal(a->seen, b->seen) && sr_box_equal(a->bounds, b->bounds) &&
           a->density == b->density && a->paused == b->paused &&
           sr_edit_change(&a->edit, &b->edit) == SR_CHANGE_NONE;
}

sr_box sr_orders_region(const sr_orders *orders, sr_subject subject)
{
    for (int i = 0; i < orders->wish_count; i++)
        if (sr_subject_equal(orders->wishes[i].subject, subject))
            return orders->wishes[i].region;
    return (sr_box){0};
}

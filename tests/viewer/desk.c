#include "desk.h"

#include <stdlib.h>
#include <string.h>

static void refresh(desk *d)
{
    sr_layout_build(&d->state, &d->layout);
}

int desk_open(void **fixture)
{
    desk *d = calloc(1, sizeof *d);
    if (!d)
        return -1;
    *fixture = d;
    superres_settings settings;
    superres_settings_init(&settings, sizeof settings);
    sr_state_start(&d->state, &settings);
    desk_resize(d, 1280, 720, 1);

    sr_roll roll = {.number = 1,
                    .name = "quay",
                    .shape = {DESK_WIDTH, DESK_HEIGHT, 1},
                    .named_reference = SUPERRES_AUTO,
                    .frames = calloc(DESK_FRAMES, sizeof *roll.frames)};
    for (int i = 0; i < DESK_FRAMES; i++)
        sr_listing_add(&roll.files, strdup("frame.dng"));
    desk_hear(d, (sr_news){.kind = SR_NEWS_OPENED, .roll = roll});

    desk_hear(d, (sr_news){.kind = SR_NEWS_ALIGNED,
                           .alignment = {d->state.edit, DESK_REFERENCE, {5200, 8}, ""}});
    return 0;
}

int desk_close(void **fixture)
{
    desk *d = *fixture;
    sr_state_clear(&d->state);
    free(d);
    return 0;
}

void desk_resize(desk *d, int width, int height, double preferred_density)
{
    sr_layout_resize(&d->state, width, height, sr_layout_density(width, height, preferred_density));
    refresh(d);
}

void desk_hear(desk *d, sr_news news)
{
    sr_state_hear(&d->state, &news);
    refresh(d);
}

void desk_key(desk *d, int key)
{
    sr_key_press(&d->state, key);
    refresh(d);
}

void desk_move(desk *d, sr_point to)
{
    sr_pointer_move(&d->state, &d->layout, to);
    refresh(d);
}

void desk_wheel(desk *d, int notches)
{
    sr_pointer_wheel(&d->state, &d->layout, notches);
    refresh(d);
}

void desk_click(desk *d, sr_point at, sr_click click)
{
    desk_move(d, at);
    sr_pointer_press(&d->state, &d->layout, click);
    sr_pointer_release(&d->state);
    refresh(d);
}

void desk_drag(desk *d, sr_point from, sr_point to)
{
    desk_move(d, from);
    sr_pointer_press(&d->state, &d->layout, SR_CLICK_SINGLE);
    refresh(d);
    desk_move(d, sr_box_centre(sr_box_between(from, to)));
    desk_move(d, to);
    sr_pointer_release(&d->state);
    refresh(d);
}

const sr_widget *desk_find(const desk *d, sr_widget_kind kind, sr_control control, int index)
{
    int i = 0;
    for (const sr_widget *widget = d->layout.widgets; i < d->layout.widget_count; i++, widget++)
        if (widget->kind == kind && widget->control == control && widget->index == index)
            break;
    assert_true(i < d->layout.widget_count);
    return &d->layout.widgets[i];
}

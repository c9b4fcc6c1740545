#include "desk.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "viewer/state/hear.h"
#include "viewer/work/mailbox.h"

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
    for (int i = 0; i < DESK_FRAMES; i++) {
        char name[32];
        snprintf(name, sizeof name, "frame %d.dng", i);
        sr_listing_add(&roll.files, strdup(name));
    }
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
    sr_news_clear(&news);
    refresh(d);
}

void desk_key(desk *d, int key)
{
    sr_key_press(&d->state, key);
    refresh(d);
}

void desk_type(desk *d, const char *text)
{
    for (; *text; text++)
        sr_key_type(&d->state, (char[]){*text, '\0'});
    refresh(d);
}

void desk_press(desk *d, sr_action action)
{
    const sr_widget *widget = d->layout.widgets + d->layout.widget_count;
    while (--widget > d->layout.widgets && widget->action != action)
        continue;
    assert_int_equal(widget->action, action);
    desk_click(d, sr_box_centre(widget->box), SR_CLICK_SINGLE);
}

void desk_choose(desk *d, sr_control control, int option)
{
    desk_click(d, sr_box_centre(desk_find(d, SR_WIDGET_OPTION, control, option)->box),
               SR_CLICK_SINGLE);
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

bool desk_lies_within(sr_box inner, sr_box outer)
{
    const sr_box common = sr_box_overlap(inner, outer);
    return common.width > inner.width - 1e-6 && common.height > inner.height - 1e-6;
}

void desk_assert_tidy(const desk *d)
{
    const sr_layout *layout = &d->layout;
    assert_in_range(layout->widget_count, 1, SR_MAX_WIDGETS - 1);
    for (int i = 0; i < layout->widget_count; i++) {
        const sr_widget *widget = &layout->widgets[i];
        const bool is_in_dialog = i >= layout->first_of_dialog;
        assert_true(widget->box.width >= 20 && widget->box.height >= 20);
        assert_true(desk_lies_within(widget->box, d->state.window));
        const bool is_on_canvas = !sr_box_is_empty(sr_box_overlap(widget->box, layout->canvas));
        assert_true(is_in_dialog ? desk_lies_within(widget->box, layout->dialog)
                                 : !is_on_canvas || !layout->pane_count);
        for (int j = is_in_dialog ? layout->first_of_dialog : 0; j < i; j++)
            if (widget->kind != SR_WIDGET_FRAME_SWITCH && widget->kind != SR_WIDGET_SHOT_SWITCH)
                assert_true(sr_box_is_empty(
                    sr_box_inset(sr_box_overlap(widget->box, layout->widgets[j].box), 1e-6, 1e-6)));
    }
}

static int random_below(uint32_t *seed, int limit)
{
    *seed = *seed * 1664525 + 1013904223;
    return (int)(*seed >> 8) % limit;
}

void desk_act_at_random(desk *d, uint32_t *seed)
{
    static const char letters[] = "f1+-sdlm,.a xrwczyjgpve";
    const sr_point a = {random_below(seed, 1280), random_below(seed, 720)};
    const sr_point b = {random_below(seed, 1600) - 160, random_below(seed, 900) - 90};
    const int modifiers[] = {0, 0, SR_SHIFT, SR_CTRL}, modifier = modifiers[random_below(seed, 4)];
    switch (random_below(seed, 6)) {
    case 0:
        desk_key(d, letters[random_below(seed, (int)strlen(letters))] | modifier);
        break;
    case 1:
        desk_key(d, (SR_KEY_ESCAPE + random_below(seed, SR_KEY_F11 - SR_KEY_ESCAPE)) | modifier);
        break;
    case 2:
        desk_click(d, a, (sr_click)random_below(seed, 5));
        break;
    case 3:
        desk_drag(d, a, b);
        break;
    case 4:
        desk_type(d, &"-1.5"[random_below(seed, 4)]);
        break;
    default:
        desk_wheel(d, random_below(seed, 9) - 4);
    }
}

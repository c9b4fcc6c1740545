/* Where things are: widgets, the view of the picture, and the orders that follow from it. */
#include "desk.h"

static void nothing_overlaps_or_is_cut_off_at_any_size(void **fixture)
{
    desk *d = *fixture;
    const int sizes[][3] = {{640, 480, 1},   {1120, 700, 1},  {1280, 720, 1}, {1080, 1920, 1},
                            {1920, 1080, 2}, {3840, 2160, 2}, {7680, 2160, 1}};
    for (int i = 0; i < SR_COUNT(sizes); i++)
        for (sr_dialog dialog = SR_DIALOG_NONE; dialog <= SR_DIALOG_UNSAVED; dialog++) {
            sr_state_show_page(&d->state, (sr_page)(dialog % 3));
            sr_state_open_dialog(&d->state, dialog);
            desk_resize(d, sizes[i][0], sizes[i][1], sizes[i][2]);
            assert_near(d->state.window.width * d->state.viewport.density, sizes[i][0], 1e-6);
            desk_assert_tidy(d);
        }
}

static void the_wheel_holds_the_point_under_the_pointer(void **fixture)
{
    desk *d = *fixture;
    const sr_point pointers[] = {{300, 200}, {800, 380}};
    d->state.compare = SR_COMPARE_SIDE_BY_SIDE;
    for (int i = 0; i < SR_COUNT(pointers); i++) {
        desk_key(d, '1');
        desk_move(d, pointers[i]);
        const sr_viewport *view = &d->layout.panes[i].viewport;
        const sr_point before = sr_viewport_to_picture(view, pointers[i]);
        desk_wheel(d, 6);
        const sr_point after = sr_viewport_to_picture(view, pointers[i]);
        assert_near(sr_viewport_zoom(view), 4, 1e-9);
        assert_near(after.x, before.x, 0.5);
        assert_near(after.y, before.y, 0.5);
    }
}

static void zoom_runs_from_fit_to_3200_percent(void **fixture)
{
    desk *d = *fixture;
    const sr_viewport *view = &d->state.viewport;
    const double fit = sr_viewport_zoom(view);
    assert_true(desk_lies_within(sr_viewport_box_to_screen(view, view->bounds), d->layout.canvas));
    desk_move(d, (sr_point){400, 300});
    desk_wheel(d, 100);
    assert_near(sr_viewport_zoom(view), 32, 1e-9);
    desk_wheel(d, -100);
    assert_true(view->fitted);
    assert_near(sr_viewport_zoom(view), fit, 1e-12);
}

static void actual_size_counts_pixels_of_a_dense_display(void **fixture)
{
    desk *d = *fixture;
    desk_resize(d, 3840, 2160, 2);
    desk_key(d, '1');
    sr_orders orders;
    sr_layout_orders(&d->state, &d->layout, &orders);
    assert_near(orders.density, d->state.edit.settings.scale, 1e-9);
    assert_near(orders.seen.width * orders.density, d->layout.canvas.width * 2, 1e-6);
}

static void panning_follows_the_pointer_and_stops_at_the_edge(void **fixture)
{
    desk *d = *fixture;
    const sr_viewport *view = &d->state.viewport;
    desk_key(d, '1');
    desk_drag(d, (sr_point){400, 300}, (sr_point){500, 260});
    assert_near(view->centre.x, DESK_WIDTH / 2.0 - 50, 1e-9);
    assert_near(view->centre.y, DESK_HEIGHT / 2.0 + 20, 1e-9);
    desk_drag(d, (sr_point){400, 300}, (sr_point){90000, 90000});
    assert_near(sr_viewport_to_screen(view, (sr_point){0, 0}).x, d->layout.canvas.x, 1e-9);
    assert_near(sr_viewport_to_screen(view, (sr_point){0, 0}).y, d->layout.canvas.y, 1e-9);
}

static void a_split_asks_only_for_what_each_side_shows(void **fixture)
{
    desk *d = *fixture;
    desk_key(d, '1');
    desk_key(d, 's');
    desk_drag(d, sr_box_centre(d->layout.divider), sr_box_at(d->layout.canvas, 0.25, 0.5));
    sr_orders orders;
    sr_layout_orders(&d->state, &d->layout, &orders);
    assert_int_equal(orders.wish_count, 2);
    assert_int_equal(orders.wishes[0].subject.kind, SR_SUBJECT_MERGE);
    assert_int_equal(orders.wishes[1].subject.kind, SR_SUBJECT_BEFORE);
    assert_near(orders.wishes[0].region.width, 0.75 * orders.seen.width, 1e-6);
    assert_near(sr_box_right(orders.wishes[1].region), orders.wishes[0].region.x, 1e-6);
}

static void the_flip_lasts_while_its_key_is_held(void **fixture)
{
    desk *d = *fixture;
    desk_key(d, 'b');
    assert_int_equal(d->layout.panes[0].subject.kind, SR_SUBJECT_BEFORE);
    sr_key_release(&d->state, 'b' | SR_SHIFT);
    desk_move(d, d->state.pointer);
    assert_int_equal(d->layout.panes[0].subject.kind, SR_SUBJECT_MERGE);
}

static void a_comparison_always_holds_the_merge(void **fixture)
{
    desk *d = *fixture;
    const sr_pane *panes = d->layout.panes;
    for (const char *key = "s.a b.dm"; *key; key++) {
        desk_key(d, *key);
        assert_int_equal(d->layout.pane_count, 2);
        assert_true((panes[0].subject.kind == SR_SUBJECT_MERGE) !=
                    (panes[1].subject.kind == SR_SUBJECT_MERGE));
    }
}

static void the_filmstrip_scrolls_to_the_frame_on_show(void **fixture)
{
    desk *d = *fixture;
    desk_key(d, ',');
    desk_key(d, ',');
    assert_int_equal(d->layout.panes[0].subject.frame, DESK_FRAMES - 1);
    desk_move(d, sr_box_centre(desk_find(d, SR_WIDGET_FRAME, 0, DESK_FRAMES - 1)->box));
    desk_wheel(d, 100);
    assert_int_equal(d->state.first_in_strip, 0);
}

/* TIFF says on which side of the picture the sensor's first row and first column lie. */
static void directions_turn_with_each_orientation(void **fixture)
{
    (void)fixture;
    const sr_point expected[] = {{1, 2}, {-1, 2}, {-1, -2}, {1, -2},
                                 {2, 1}, {-2, 1}, {-2, -1}, {2, -1}};
    for (int i = 0; i < SR_COUNT(expected); i++) {
        const sr_point turned = sr_upright_direction((sr_point){1, 2}, i + 1);
        assert_true(turned.x == expected[i].x && turned.y == expected[i].y);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DESK_TEST(nothing_overlaps_or_is_cut_off_at_any_size),
        DESK_TEST(the_wheel_holds_the_point_under_the_pointer),
        DESK_TEST(zoom_runs_from_fit_to_3200_percent),
        DESK_TEST(actual_size_counts_pixels_of_a_dense_display),
        DESK_TEST(panning_follows_the_pointer_and_stops_at_the_edge),
        DESK_TEST(a_split_asks_only_for_what_each_side_shows),
        DESK_TEST(the_flip_lasts_while_its_key_is_held),
        DESK_TEST(a_comparison_always_holds_the_merge),
        DESK_TEST(the_filmstrip_scrolls_to_the_frame_on_show),
        cmocka_unit_test(directions_turn_with_each_orientation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

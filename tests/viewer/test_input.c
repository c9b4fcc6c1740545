/* What keys and the pointer do to the edit, and the rules for saving and closing. */
#include <string.h>

#include "desk.h"
#include "viewer/state/controls.h"

static sr_box track_of(const desk *d, sr_widget_kind kind, sr_control control)
{
    return sr_layout_track(desk_find(d, kind, control, 0));
}

static void brighten(desk *d)
{
    const sr_box track = track_of(d, SR_WIDGET_SLIDER, SR_CONTROL_EXPOSURE);
    desk_drag(d, sr_box_centre(track), sr_box_at(track, 0.625, 0.5));
}

static void a_whole_drag_is_one_step_to_undo(void **fixture)
{
    desk *d = *fixture;
    const float *exposure = &d->state.edit.settings.exposure;
    brighten(d);
    assert_near(*exposure, 2, 0);
    desk_key(d, 'z' | SR_CTRL);
    assert_near(*exposure, 0, 0);
    assert_false(sr_action_is_available(&d->state, SR_ACTION_UNDO));
    desk_key(d, 'z' | SR_CTRL | SR_SHIFT);
    assert_near(*exposure, 2, 0);
    desk_key(d, 'r' | SR_CTRL);
    assert_near(*exposure, 0, 0);
    desk_key(d, 'z' | SR_CTRL);
    assert_near(*exposure, 2, 0);
}

static void a_full_history_forgets_its_oldest_step(void **fixture)
{
    desk *d = *fixture;
    for (int i = 1; i <= SR_HISTORY_STEPS + 20; i++) {
        sr_control_set(&d->state, SR_CONTROL_TINT, i);
        sr_state_commit(&d->state);
    }
    for (int i = 0; i < 2 * SR_HISTORY_STEPS; i++)
        desk_key(d, 'z' | SR_CTRL);
    assert_near(d->state.edit.settings.tint, 21, 0);
}

static void the_keyboard_reaches_and_changes_every_control(void **fixture)
{
    desk *d = *fixture;
    for (sr_control control = SR_CONTROL_PAGE + 1; control < SR_CONTROL_FRAMES; control++) {
        const sr_edit before = d->state.edit;
        desk_key(d, SR_KEY_TAB);
        assert_int_equal(d->state.focus, control);
        assert_int_equal(sr_state_page(&d->state), sr_control_page(&d->state, control));
        desk_key(d, control == SR_CONTROL_CURVE ? SR_KEY_UP : SR_KEY_RIGHT);
        if (control == SR_CONTROL_RATIO) /* the first is the shape that it has */
            desk_key(d, SR_KEY_RIGHT);
        assert_int_not_equal(sr_edit_change(&before, &d->state.edit), SR_CHANGE_NONE);
    }
}

static void a_custom_balance_starts_from_the_shot(void **fixture)
{
    desk *d = *fixture;
    sr_control_step(&d->state, SR_CONTROL_KELVIN, 1);
    assert_int_equal(d->state.edit.settings.balance, SUPERRES_BALANCE_KELVIN);
    assert_near(d->state.edit.settings.kelvin, 5300, 0);
    assert_near(d->state.edit.settings.tint, 8, 0);
}

static void curve_points_are_added_moved_and_removed(void **fixture)
{
    desk *d = *fixture;
    const superres_settings *settings = &d->state.edit.settings;
    const sr_box plot = track_of(d, SR_WIDGET_CURVE, SR_CONTROL_CURVE);
    desk_drag(d, sr_box_at(plot, 0.4, 0.3), sr_box_at(plot, 0.9, 0.2));
    assert_int_equal(settings->tone, SUPERRES_TONE_CURVE);
    assert_int_equal(settings->curve_points, 6);
    assert_near(settings->curve[2].input, 0.48, 1e-6); /* held back by its neighbour */
    assert_near(settings->curve[2].output, 0.8, 1e-6);
    desk_click(d, sr_box_at(plot, 0.48, 0.2), SR_CLICK_RIGHT);
    assert_int_equal(settings->curve_points, 5);
}

static void assert_crop(const desk *d, superres_rect expected)
{
    assert_memory_equal(&d->state.edit.settings.crop, &expected, sizeof expected);
}

static void drag_in_picture(desk *d, sr_point from, sr_point to)
{
    desk_drag(d, sr_viewport_to_screen(&d->state.viewport, from),
              sr_viewport_to_screen(&d->state.viewport, to));
}

static void a_crop_is_drawn_resized_and_moved(void **fixture)
{
    desk *d = *fixture;
    desk_key(d, 'c');
    drag_in_picture(d, (sr_point){3000, 2000}, (sr_point){1000, 500});
    assert_crop(d, (superres_rect){1000, 500, 2000, 1500});
    drag_in_picture(d, (sr_point){3000, 1000}, (sr_point){3200, 1300});
    assert_crop(d, (superres_rect){1000, 500, 2200, 1500});
    drag_in_picture(d, (sr_point){2000, 1000}, (sr_point){9000, 1100});
    assert_crop(d, (superres_rect){1800, 600, 2200, 1500});
    desk_key(d, SR_KEY_ENTER);
    assert_true(sr_box_equal(d->state.viewport.bounds, (sr_box){1800, 600, 2200, 1500}));
}

static void a_crop_holds_its_ratio_however_it_is_dragged(void **fixture)
{
    desk *d = *fixture;
    const superres_rect *crop = &d->state.edit.settings.crop;
    desk_choose(d, SR_CONTROL_PAGE, SR_PAGE_CROP);
    desk_choose(d, SR_CONTROL_RATIO, 2);
    assert_crop(d, (superres_rect){500, 0, 3000, 3000});
    desk_choose(d, SR_CONTROL_RATIO, 5);
    desk_press(d, SR_ACTION_TURN_CROP);
    assert_crop(d, (superres_rect){1000, 0, 2000, 3000});
    drag_in_picture(d, (sr_point){1000, 0}, (sr_point){2000, 2000});
    assert_crop(d, (superres_rect){2000, 1500, 1000, 1500});

    uint32_t seed = 3;
    for (int i = 0; i < 900; i++) {
        seed = seed * 1664525 + 1013904223;
        const sr_point grip = sr_box_at(sr_state_crop(&d->state), i % 4 / 2.0, i % 3 / 2.0);
        drag_in_picture(d, grip,
                        (sr_point){(seed >> 8) % 6000 - 1000.0, (seed >> 16) % 5000 - 1000.0});
        assert_near(crop->width, crop->height * 2 / 3.0, 1);
        assert_true(desk_lies_within((sr_box){crop->x, crop->y, crop->width, crop->height},
                                     sr_state_whole(&d->state)));
    }
}

static void a_typed_value_fires_no_shortcut(void **fixture)
{
    desk *d = *fixture;
    const sr_point value =
        sr_box_centre(desk_find(d, SR_WIDGET_VALUE, SR_CONTROL_EXPOSURE, 0)->box);
    const struct {
        const char *text;
        int key;
        float exposure;
    } cases[] = {{"-0.7", SR_KEY_ENTER, -0.7F}, {"1,33 ev", SR_KEY_TAB, 1.33F},
                 {"5", SR_KEY_ESCAPE, 1.33F},   {"nan", SR_KEY_ENTER, 1.33F},
                 {"2 s", SR_KEY_ENTER, 1.33F},  {"−1", SR_KEY_ENTER, -1},
                 {"100", SR_KEY_ENTER, 8}};
    for (int i = 0; i < SR_COUNT(cases); i++) {
        desk_click(d, value, SR_CLICK_SINGLE);
        desk_key(d, 'q');
        desk_type(d, cases[i].text);
        desk_key(d, cases[i].key);
        assert_near(d->state.edit.settings.exposure, cases[i].exposure, 0);
    }
    brighten(d);
    desk_type(d, "-0.1");
    desk_click(d, sr_box_centre(d->layout.canvas), SR_CLICK_SINGLE);
    assert_near(d->state.edit.settings.exposure, -0.1F, 0);
    assert_true(d->state.viewport.fitted && !d->state.shows_frame && !d->state.dialog);
}

static void hear_of_clip(desk *d, bool has_stretch)
{
    sr_roll roll = {.number = d->state.roll.number + 1,
                    .is_revised = has_stretch,
                    .name = "dog",
                    .shape = {DESK_WIDTH, DESK_HEIGHT, 1},
                    .named_reference = SUPERRES_AUTO,
                    .clip = {10, has_stretch, sr_edit_stretch(&d->state.committed)},
                    .frames = calloc(1, sizeof *roll.frames)};
    sr_listing_add(&roll.files, strdup(has_stretch ? "dog.mov#7" : "dog.mov"));
    desk_hear(d, (sr_news){.kind = SR_NEWS_OPENED, .roll = roll});
}

static void a_moment_is_ordered_when_its_drag_ends_and_saving_waits_for_it(void **fixture)
{
    desk *d = *fixture;
    hear_of_clip(d, false);
    desk_assert_tidy(d);
    desk_move(d, sr_box_at(track_of(d, SR_WIDGET_TIME_LINE, SR_CONTROL_MOMENT), 0.25, 0.5));
    sr_pointer_press(&d->state, &d->layout, SR_CLICK_SINGLE);
    hear_of_clip(d, true);
    sr_orders orders;
    sr_layout_orders(&d->state, &d->layout, &orders);
    assert_false(orders.edit.clip.use_moment);
    sr_pointer_release(&d->state);
    sr_layout_orders(&d->state, &d->layout, &orders);
    assert_true(orders.edit.clip.use_moment && orders.edit.clip.moment == 2.5);
    assert_false(sr_action_is_available(&d->state, SR_ACTION_ASK_SAVE));
    hear_of_clip(d, true);
    assert_true(sr_action_is_available(&d->state, SR_ACTION_ASK_SAVE));
    hear_of_clip(d, false);
    assert_near(d->state.edit.clip.moment, 2.5, 0);
    desk_press(d, SR_ACTION_BEST_MOMENT);
    assert_false(d->state.edit.clip.use_moment);
}

static void the_editor_gets_a_deep_tiff_whatever_the_form_says(void **fixture)
{
    desk *d = *fixture;
    sr_control_set(&d->state, SR_CONTROL_FORMAT, SR_FILE_JPEG);
    desk_press(d, SR_ACTION_EDITOR);
    const sr_save_target target = sr_state_save_target(&d->state);
    assert_string_equal(sr_path_name(target.path), "quay-merged.tiff");
    assert_int_equal(target.options.depth, 16);
    desk_hear(d, (sr_news){.kind = SR_NEWS_SAVED, .text = "/quay-merged.tiff"});
    assert_int_equal(d->state.request, SR_REQUEST_EDITOR);
    desk_key(d, 's' | SR_CTRL);
    desk_key(d, SR_KEY_ENTER);
    assert_string_equal(sr_path_name(sr_state_save_target(&d->state).path), "quay-merged.jpg");
}

static void the_reference_and_one_frame_always_stay_on(void **fixture)
{
    desk *d = *fixture;
    assert_int_equal(sr_state_reference(&d->state), DESK_REFERENCE);
    desk_key(d, 'x');
    assert_int_equal(sr_state_reference(&d->state), SUPERRES_AUTO);
    desk_key(d, 'r');
    assert_int_equal(sr_state_reference(&d->state), 0);
    assert_true(sr_edit_frame_is_on(&d->state.edit, 0));
    for (int i = 0; i < DESK_FRAMES; i++)
        sr_switch_frame(&d->state, i);
    assert_int_equal(d->state.edit.settings.reference, SUPERRES_AUTO);
    assert_int_equal(sr_state_frames_on(&d->state), 1);
}

static void look_at_a_frame(desk *d)
{
    desk_key(d, '.');
    assert_int_equal(d->layout.panes[0].subject.kind, SR_SUBJECT_ALIGNED_FRAME);
}

static void every_adjustment_returns_to_the_merge(void **fixture)
{
    desk *d = *fixture;
    const sr_subject *shown = &d->layout.panes[0].subject;
    const int keys[] = {'x',           'r', 'z' | SR_CTRL, 'y' | SR_CTRL,
                        'r' | SR_CTRL, 'w', 'c',           's' | SR_CTRL};
    for (int i = 0; i < SR_COUNT(keys); i++) {
        look_at_a_frame(d);
        desk_key(d, keys[i]);
        assert_int_equal(shown->kind, SR_SUBJECT_MERGE);
    }
    desk_key(d, SR_KEY_ESCAPE);
    desk_key(d, SR_KEY_ESCAPE);

    /* Already while the slider is held, and by the wheel. */
    desk_move(d, sr_box_centre(track_of(d, SR_WIDGET_SLIDER, SR_CONTROL_SHADOWS)));
    look_at_a_frame(d);
    sr_pointer_press(&d->state, &d->layout, SR_CLICK_SINGLE);
    assert_false(d->state.shows_frame);
    sr_pointer_release(&d->state);
    look_at_a_frame(d);
    desk_wheel(d, 1);
    assert_int_equal(shown->kind, SR_SUBJECT_MERGE);
}

static void looking_and_undone_changes_do_not_hold_up_closing(void **fixture)
{
    desk *d = *fixture;
    for (const char *key = "1sl.a"; *key; key++)
        desk_key(d, *key);
    brighten(d);
    desk_key(d, 'z' | SR_CTRL);
    desk_key(d, 'q');
    assert_int_equal(d->state.request, SR_REQUEST_QUIT);
}

static void closing_asks_about_an_edit_that_cannot_be_kept(void **fixture)
{
    desk *d = *fixture;
    desk_click(d, sr_box_centre(desk_find(d, SR_WIDGET_FRAME_SWITCH, 0, 3)->box), SR_CLICK_SINGLE);
    assert_false(sr_edit_frame_is_on(&d->state.edit, 3));
    desk_key(d, 'q');
    assert_int_equal(d->state.dialog, SR_DIALOG_UNSAVED);
    desk_key(d, SR_KEY_ESCAPE);
    assert_int_equal(d->state.request, SR_REQUEST_NONE);
    desk_key(d, 'q');
    desk_key(d, 'q');
    assert_int_equal(d->state.request, SR_REQUEST_QUIT);
}

static void closing_waits_for_a_save_and_not_for_one_that_failed(void **fixture)
{
    desk *d = *fixture;
    brighten(d);
    desk_key(d, 's' | SR_CTRL);
    desk_key(d, SR_KEY_ENTER);
    desk_key(d, 'q');
    desk_hear(d, (sr_news){.kind = SR_NEWS_SAVE_FAILED, .text = "the disk is full"});
    assert_int_equal(d->state.request, SR_REQUEST_SAVE);
    assert_int_equal(d->state.dialog, SR_DIALOG_SAVE);
    assert_string_equal(d->state.form.failure, "the disk is full");
    desk_key(d, SR_KEY_ENTER);
    desk_hear(d, (sr_news){.kind = SR_NEWS_SAVED, .text = "quay.tiff"});
    assert_int_equal(d->state.request, SR_REQUEST_QUIT);
}

static void a_change_during_a_save_is_still_unsaved(void **fixture)
{
    desk *d = *fixture;
    desk_key(d, 's' | SR_CTRL);
    desk_key(d, SR_KEY_ENTER);
    brighten(d);
    desk_hear(d, (sr_news){.kind = SR_NEWS_SAVED, .text = "quay.tiff"});
    desk_key(d, 'q');
    assert_int_equal(d->state.dialog, SR_DIALOG_UNSAVED);
}

static void the_file_name_is_text_and_gives_the_format(void **fixture)
{
    desk *d = *fixture;
    desk_key(d, 's' | SR_CTRL);
    desk_key(d, 'q');
    sr_key_type(&d->state, "q? café.TIF\nmore");
    for (int i = 0; i < 4; i++)
        desk_key(d, SR_KEY_LEFT);
    desk_key(d, SR_KEY_BACKSPACE);
    assert_string_equal(d->state.form.name.text, "q? caf.TIF");
    assert_int_equal(d->state.request, SR_REQUEST_NONE);

    sr_control_set(&d->state, SR_CONTROL_DEPTH, 2);
    assert_int_equal(sr_save_form_target(&d->state.form).options.depth, 32);
    desk_click(d, sr_box_centre(desk_find(d, SR_WIDGET_OPTION, SR_CONTROL_FORMAT, 2)->box),
               SR_CLICK_SINGLE);
    const sr_save_target target = sr_save_form_target(&d->state.form);
    assert_string_equal(sr_path_name(target.path), "q? caf.jpg");
    assert_int_equal(target.options.depth, 0);
}

static void a_name_without_an_ending_gets_that_of_the_format(void **fixture)
{
    desk *d = *fixture;
    sr_save_form *form = &d->state.form;
    desk_key(d, 's' | SR_CTRL);
    desk_key(d, SR_KEY_BACKSPACE);
    assert_false(sr_action_is_available(&d->state, SR_ACTION_SAVE));
    sr_control_set(&d->state, SR_CONTROL_FORMAT, SR_FILE_PNG);
    sr_key_type(&d->state, "quay 2.1");
    desk_key(d, SR_KEY_TAB);
    sr_key_type(&d->state, "/no such folder/");
    assert_string_equal(sr_save_form_target(form).path, "/no such folder/quay 2.1.png");
    sr_text_field_set(&form->name, "/elsewhere/quay.JPG");
    assert_string_equal(sr_save_form_target(form).path, "/elsewhere/quay.JPG");
    assert_int_equal(sr_save_form_format(form), SR_FILE_JPEG);
}

static void the_name_on_offer_replaces_nothing_in_any_folder_or_format(void **fixture)
{
    sr_save_form *form = &((desk *)*fixture)->state.form;
    sr_save_form_name_result(form, "quay");
    sr_text_field_set(&form->folder, "/elsewhere");
    sr_save_form_set_format(form, SR_FILE_PNG);
    assert_int_equal(sr_save_form_target(form).options.replaces, SUPERRES_REPLACE_NOTHING);
    sr_text_field_set(&form->name, "quay");
    assert_int_equal(sr_save_form_target(form).options.replaces, SUPERRES_REPLACE_ANY_RESULT);
}

static void no_input_makes_an_edit_that_the_library_refuses(void **fixture)
{
    desk *d = *fixture;
    const superres_settings *settings = &d->state.edit.settings;
    uint32_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        desk_act_at_random(d, &seed);
        assert_int_equal(superres_settings_check(settings, NULL), SUPERRES_OK);
        assert_true(settings->crop.x + settings->crop.width <= DESK_WIDTH);
        assert_true(settings->crop.y + settings->crop.height <= DESK_HEIGHT);
        assert_true(settings->reference == SUPERRES_AUTO ||
                    sr_edit_frame_is_on(&d->state.edit, settings->reference));
        assert_true(sr_viewport_zoom(&d->state.viewport) <= 32 + 1e-9);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DESK_TEST(a_whole_drag_is_one_step_to_undo),
        DESK_TEST(a_full_history_forgets_its_oldest_step),
        DESK_TEST(the_keyboard_reaches_and_changes_every_control),
        DESK_TEST(a_custom_balance_starts_from_the_shot),
        DESK_TEST(curve_points_are_added_moved_and_removed),
        DESK_TEST(a_crop_is_drawn_resized_and_moved),
        DESK_TEST(a_crop_holds_its_ratio_however_it_is_dragged),
        DESK_TEST(a_typed_value_fires_no_shortcut),
        DESK_TEST(a_moment_is_ordered_when_its_drag_ends_and_saving_waits_for_it),
        DESK_TEST(the_editor_gets_a_deep_tiff_whatever_the_form_says),
        DESK_TEST(the_reference_and_one_frame_always_stay_on),
        DESK_TEST(every_adjustment_returns_to_the_merge),
        DESK_TEST(looking_and_undone_changes_do_not_hold_up_closing),
        DESK_TEST(closing_asks_about_an_edit_that_cannot_be_kept),
        DESK_TEST(closing_waits_for_a_save_and_not_for_one_that_failed),
        DESK_TEST(a_change_during_a_save_is_still_unsaved),
        DESK_TEST(the_file_name_is_text_and_gives_the_format),
        DESK_TEST(a_name_without_an_ending_gets_that_of_the_format),
        DESK_TEST(the_name_on_offer_replaces_nothing_in_any_folder_or_format),
        DESK_TEST(no_input_makes_an_edit_that_the_library_refuses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

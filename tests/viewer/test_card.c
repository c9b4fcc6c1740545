/* The view of a card of 3000 made-up shots: in each ten, two bursts of four and two single shots.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "desk.h"
#include "viewer/state/controls.h"

enum { SHOTS = 3000, BURSTS = 600, SINGLES = 600 };

static sr_shot shots[SHOTS];
static char names[SHOTS][16];

static void scan(desk *d, int count, bool seems_one_burst)
{
    for (int i = 0; i < SHOTS; i++) {
        snprintf(names[i], sizeof names[i], "%04d.dng", i);
        shots[i] =
            (sr_shot){.path = names[i], .relative = names[i], .name = names[i], .frame_count = 1};
    }
    desk_hear(d, (sr_news){.kind = SR_NEWS_SCAN_PROGRESS, .progress = {"Finding bursts", 0}});
    desk_hear(d,
              (sr_news){.kind = SR_NEWS_SCANNED, .scan = {shots, count, seems_one_burst, "card"}});
}

static void find_group(desk *d, int first, int count)
{
    sr_group group = {.shots = calloc((size_t)count, sizeof(const sr_shot *)), .count = count};
    for (int i = 0; i < count; i++)
        group.shots[i] = &shots[first + i];
    desk_hear(d, (sr_news){.kind = SR_NEWS_GROUP, .group = group});
}

static void find_groups(desk *d, int from, int to)
{
    for (int first = from; first < to; first += 5) {
        find_group(d, first, 4);
        find_group(d, first + 4, 1);
    }
}

static void open_card(desk *d)
{
    scan(d, SHOTS, false);
    find_groups(d, 0, SHOTS);
    desk_hear(d, (sr_news){.kind = SR_NEWS_GROUPED});
}

/* As the worker would. */
static void open_what_is_asked(desk *d)
{
    assert_int_equal(d->state.request, SR_REQUEST_OPEN_BURST);
    const sr_roll roll = {.number = 2,
                          .shape = {DESK_WIDTH, DESK_HEIGHT, 1},
                          .named_reference = SUPERRES_AUTO,
                          .files = d->state.to_open,
                          .frames = calloc((size_t)d->state.to_open.count, sizeof *roll.frames)};
    d->state.to_open = (sr_listing){0};
    d->state.request = SR_REQUEST_NONE;
    desk_hear(d, (sr_news){.kind = SR_NEWS_OPENED, .roll = roll});
}

static void assert_group(const desk *d, int item, int first, int count)
{
    const sr_group *group = sr_overview_group(&d->state.overview, item);
    assert_ptr_equal(group->shots[0], &shots[first]);
    assert_int_equal(group->count, count);
}

static void click_group(desk *d, int item, sr_click click)
{
    desk_click(d, sr_box_centre(desk_find(d, SR_WIDGET_GROUP, 0, item)->box), click);
}

static void the_choice_stays_on_its_group_while_others_arrive(void **fixture)
{
    desk *d = *fixture;
    const sr_list *list = &d->state.overview.list;
    scan(d, SHOTS, false);
    find_groups(d, 0, 10);
    click_group(d, 3, SR_CLICK_SINGLE);
    assert_false(sr_action_is_available(&d->state, SR_ACTION_ASK_MERGE_ALL));
    find_groups(d, 10, SHOTS);
    assert_int_equal(list->second_part, BURSTS);
    assert_int_equal(list->count, BURSTS + SINGLES);
    assert_group(d, list->cursor, 9, 1);
    assert_true(list->chosen[list->cursor] && sr_list_chosen_count(list) == 1);
}

static void only_the_groups_in_sight_are_laid_out(void **fixture)
{
    desk *d = *fixture;
    const sr_list *list = &d->state.overview.list;
    open_card(d);
    const int sizes[][2] = {{1120, 700}, {1080, 1920}, {7680, 4320}, {1280, 720}};
    for (int i = 0; i < SR_COUNT(sizes); i++) {
        desk_resize(d, sizes[i][0], sizes[i][1], 1);
        desk_key(d, SR_KEY_END);
        desk_find(d, SR_WIDGET_GROUP, 0, list->count - 1);
        desk_assert_tidy(d);
    }
    const sr_box bar = desk_find(d, SR_WIDGET_SCROLL_BAR, 0, 0)->box;
    desk_drag(d, sr_box_at(bar, 0.5, 0.9), sr_box_centre(bar));
    assert_true(sr_box_bottom(desk_find(d, SR_WIDGET_GROUP, 0, BURSTS - 1)->box) <=
                d->layout.singles_heading.y);
    assert_true(desk_find(d, SR_WIDGET_GROUP, 0, BURSTS)->box.y > d->layout.singles_heading.y);
}

static void groups_are_split_and_joined(void **fixture)
{
    desk *d = *fixture;
    open_card(d);
    desk_key(d, 'u');
    desk_key(d, '.');
    desk_key(d, 's');
    assert_int_equal(sr_overview_note(&d->state.overview, &shots[1])->settings.look,
                     SUPERRES_LOOK_AUTO);
    assert_group(d, 0, 1, 3);
    assert_group(d, BURSTS, 0, 1); /* what is left alone is a single shot */
    desk_key(d, 'j');
    assert_group(d, 0, 0, 4);

    click_group(d, 1, SR_CLICK_SINGLE);
    click_group(d, 2, SR_CLICK_SHIFT);
    click_group(d, 4, SR_CLICK_CTRL);
    desk_key(d, 'j');
    assert_group(d, 1, 5, 12);
    assert_group(d, 2, 15, 4);
    assert_int_equal(sr_overview_merge_count(&d->state.overview, true), 1);
    assert_int_equal(sr_overview_merge_count(&d->state.overview, false), BURSTS - 2);
}

static void each_burst_keeps_its_own_edit_and_undo(void **fixture)
{
    desk *d = *fixture;
    sr_edit *edit = &d->state.edit;
    open_card(d);
    click_group(d, 1, SR_CLICK_DOUBLE);
    open_what_is_asked(d);
    assert_string_equal(d->state.roll.files.paths[0], "0005.dng");
    edit->settings.exposure = 1;
    edit->settings.crop = (superres_rect){10, 20, 300, 400};
    for (const char *key = "x..r"; *key; key++)
        desk_key(d, *key);
    const sr_edit left = *edit;
    desk_key(d, 'g');
    assert_int_equal(d->state.request, SR_REQUEST_CLOSE_BURST);

    click_group(d, 0, SR_CLICK_DOUBLE);
    open_what_is_asked(d);
    assert_true(edit->settings.exposure == 0 && !edit->settings.crop.width);
    assert_true(sr_state_frames_on(&d->state) == 4 && edit->settings.reference == SUPERRES_AUTO);
    desk_key(d, 'g');
    click_group(d, 1, SR_CLICK_DOUBLE);
    open_what_is_asked(d);
    assert_int_equal(sr_edit_change(edit, &left), SR_CHANGE_NONE);
    desk_key(d, 'z' | SR_CTRL);
    assert_true(edit->settings.reference == SUPERRES_AUTO && edit->settings.exposure == 1);
}

static const superres_settings *settings_of(const desk *d, int item)
{
    const sr_overview *overview = &d->state.overview;
    return &sr_overview_note(overview, sr_overview_group(overview, item)->shots[0])->settings;
}

static void set_on_card(desk *d, sr_control control, double value)
{
    sr_control_set(&d->state, control, value);
    sr_state_commit(&d->state);
}

static void a_change_on_the_card_goes_to_the_chosen_bursts_alone(void **fixture)
{
    desk *d = *fixture;
    open_card(d);
    set_on_card(d, SR_CONTROL_EXPOSURE, 1);
    click_group(d, 1, SR_CLICK_SINGLE);
    set_on_card(d, SR_CONTROL_SHADOWS, 0.5);
    click_group(d, 0, SR_CLICK_CTRL);
    set_on_card(d, SR_CONTROL_SHADOWS, 0.5);
    assert_true(settings_of(d, 0)->shadows == 0.5 && settings_of(d, 2)->shadows == 0);
    assert_true(settings_of(d, 0)->exposure == 1 && settings_of(d, 1)->exposure == 0);
    desk_key(d, 'z' | SR_CTRL);
    assert_true(settings_of(d, 0)->shadows == 0 && settings_of(d, 1)->shadows == 0.5);
}

static void pasted_settings_and_presets_leave_crop_and_frames(void **fixture)
{
    desk *d = *fixture;
    open_card(d);
    d->state.edit.settings.crop = (superres_rect){10, 20, 300, 400};
    set_on_card(d, SR_CONTROL_KELVIN, 3000);
    desk_press(d, SR_ACTION_COPY);
    desk_key(d, 'p');
    desk_type(d, "Café ../\"night\"");
    desk_key(d, SR_KEY_ENTER);
    desk_assert_tidy(d);
    desk_key(d, SR_KEY_ESCAPE);

    for (int item = 1; item <= 2; item++) {
        click_group(d, item, SR_CLICK_SINGLE);
        set_on_card(d, SR_CONTROL_EXPOSURE, 2);
        desk_key(d, 'x');
        desk_press(d, item == 1 ? SR_ACTION_PASTE : SR_ACTION_ASK_PRESET);
        if (item == 2)
            desk_key(d, SR_KEY_ENTER);
        const superres_settings *settings = settings_of(d, item);
        assert_true(settings->kelvin == 3000 && settings->exposure == 0 && !settings->crop.width);
        assert_true(sr_overview_note(&d->state.overview, &shots[5 * item])->is_off);
    }
    desk_key(d, 'p');
    assert_string_equal(d->state.presets.names.paths[0], "Café ../\"night\"");
    desk_press(d, SR_ACTION_DELETE_PRESET);
    assert_int_equal(d->state.presets.list.count, 0);
}

static void a_warning_covers_no_thumbnail(void **fixture)
{
    desk *d = *fixture;
    open_card(d);
    desk_hear(d, (sr_news){.kind = SR_NEWS_WARNING, .text = "a file has changed"});
    assert_false(sr_box_is_empty(d->layout.banner));
    for (int i = 0; i < d->layout.widget_count; i++)
        assert_true(sr_box_is_empty(sr_box_overlap(d->layout.widgets[i].box, d->layout.banner)));
}

static void a_folder_of_one_burst_opens_as_that(void **fixture)
{
    desk *d = *fixture;
    scan(d, 4, false);
    find_group(d, 0, 4);
    desk_hear(d, (sr_news){.kind = SR_NEWS_GROUPED});
    open_what_is_asked(d);
    assert_string_equal(d->state.roll.name, "card");
}

static void a_wrong_guess_of_one_burst_gives_way_to_the_card(void **fixture)
{
    desk *d = *fixture;
    scan(d, 5, true);
    open_what_is_asked(d);
    find_group(d, 0, 4);
    assert_int_equal(sr_state_frame_count(&d->state), 5);
    find_group(d, 4, 1);
    assert_true(d->state.shows_card);
}

static void closing_waits_for_the_merges_and_not_past_a_failure(void **fixture)
{
    desk *d = *fixture;
    open_card(d);
    for (sr_fate fate = SR_FATE_FAILED; fate >= SR_FATE_SKIPPED; fate--) {
        desk_key(d, 's' | SR_CTRL);
        desk_key(d, SR_KEY_ENTER);
        desk_key(d, 'q');
        assert_int_equal(d->state.request, SR_REQUEST_MERGE_CARD);
        desk_hear(d, (sr_news){.kind = SR_NEWS_JOB, .job = {shots, fate, 0, ""}});
        desk_hear(d, (sr_news){.kind = SR_NEWS_JOBS_ENDED});
        assert_int_equal(d->state.request == SR_REQUEST_QUIT, fate != SR_FATE_FAILED);
    }
}

static void no_input_loses_a_shot(void **fixture)
{
    desk *d = *fixture;
    const sr_overview *overview = &d->state.overview;
    scan(d, 100, false);
    find_groups(d, 0, 100);
    uint32_t seed = 2;
    for (int i = 0; i < 20000; i++) {
        desk_act_at_random(d, &seed);
        if (d->state.request == SR_REQUEST_OPEN_BURST)
            open_what_is_asked(d);
        if (d->state.jobs.total)
            desk_hear(d, (sr_news){.kind = SR_NEWS_JOBS_ENDED});
        if (i % 8 == 0)
            sr_action_perform(&d->state, SR_ACTION_SHOW_CARD);
        desk_move(d, d->state.pointer);
        int count = 0;
        for (int item = 0; item < overview->list.count; item++)
            count += sr_overview_group(overview, item)->count;
        assert_int_equal(count, 100);
        assert_true(overview->frame < sr_overview_group(overview, overview->list.cursor)->count);
    }
}

static void a_drop_that_waits_for_merges_gives_way_to_a_burst_opened_since(void **fixture)
{
    desk *d = *fixture;
    open_card(d);
    sr_action_perform(&d->state, SR_ACTION_MERGE_CARD);
    sr_listing_add(&d->state.to_open, strdup("elsewhere"));
    sr_state_leave(&d->state, SR_REQUEST_OPEN);
    assert_int_equal(d->state.leaving, SR_REQUEST_OPEN);
    sr_action_perform(&d->state, SR_ACTION_OPEN_BURST);
    open_what_is_asked(d);
    desk_hear(d, (sr_news){.kind = SR_NEWS_JOBS_ENDED});
    assert_int_equal(d->state.request, SR_REQUEST_NONE);
    assert_int_equal(d->state.leaving, SR_REQUEST_NONE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DESK_TEST(the_choice_stays_on_its_group_while_others_arrive),
        DESK_TEST(only_the_groups_in_sight_are_laid_out),
        DESK_TEST(groups_are_split_and_joined),
        DESK_TEST(a_drop_that_waits_for_merges_gives_way_to_a_burst_opened_since),
        DESK_TEST(each_burst_keeps_its_own_edit_and_undo),
        DESK_TEST(a_change_on_the_card_goes_to_the_chosen_bursts_alone),
        DESK_TEST(pasted_settings_and_presets_leave_crop_and_frames),
        DESK_TEST(a_warning_covers_no_thumbnail),
        DESK_TEST(a_folder_of_one_burst_opens_as_that),
        DESK_TEST(a_wrong_guess_of_one_burst_gives_way_to_the_card),
        DESK_TEST(closing_waits_for_the_merges_and_not_past_a_failure),
        DESK_TEST(no_input_loses_a_shot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

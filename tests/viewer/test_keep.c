/* Edits on disk: what comes back, for which burst, and what becomes of files that are not ours. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/path.h"
#include "tests/near.h"
#include "viewer/keep/catalog.h"

static const sr_burst_key key = {"burst.json"};

typedef struct {
    char folder[32], *path;
    sr_catalog catalog;
    sr_history history;
} shelf;

static void ignore(void *unused)
{
    (void)unused;
}

/* As a new run of the program would. */
static void reopen(shelf *s, json_t *asked)
{
    sr_catalog_clear(&s->catalog);
    sr_store_open(&s->catalog.store, s->folder, ignore, NULL);
    s->catalog.asked = asked;
    sr_history_load(&s->history, &s->catalog, key);
}

static int set_up(void **fixture)
{
    shelf *s = *fixture = calloc(1, sizeof *s);
    if (!s || !mkdtemp(memcpy(s->folder, "keep-XXXXXX", sizeof "keep-XXXXXX")))
        return -1;
    s->path = sr_path_join(s->folder, key.text);
    reopen(s, NULL);
    return 0;
}

static int tear_down(void **fixture)
{
    shelf *s = *fixture;
    sr_history_clear(&s->history);
    sr_catalog_clear(&s->catalog);
    sr_file_remove(s->path);
    const int status = rmdir(s->folder);
    free(s->path);
    free(s);
    return status;
}

static void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static void change(shelf *s, json_t *changes)
{
    sr_history_add(&s->history, changes);
    sr_history_store(&s->history, &s->catalog);
    json_decref(changes);
}

static sr_edit edit_of(shelf *s, json_t *frames)
{
    sr_edit edit = {0};
    sr_step_into_edit(sr_history_step(&s->history), frames, &s->catalog.file_sets, &edit);
    return edit;
}

static json_t *three_frames(void)
{
    json_t *frames = json_object();
    sr_step_name_frame(frames, "a/caf\xe9.dng");
    sr_step_name_frame(frames, "b/caf\xe9.dng");
    sr_step_name_frame(frames, "b/3.dng");
    return frames;
}

static void a_whole_edit_comes_back_in_another_run(void **fixture)
{
    shelf *s = *fixture;
    json_t *frames = three_frames();
    sr_listing darks = {0};
    sr_listing_add(&darks, strdup("/d\xe4rk \"frames\""));
    sr_edit edit = sr_edit_default(SUPERRES_COLOR_SRGB);
    edit.calibration[SUPERRES_DARK] = sr_file_set_of(&s->catalog.file_sets, &darks);
    edit.settings.reference = 0;
    edit.settings.auto_exposure = true;
    edit.settings.exposure = -1 / 3.0F;
    edit.settings.crop = (superres_rect){1, 2, 30, 40};
    edit.settings.tone = SUPERRES_TONE_CURVE;
    edit.settings.curve_points = 2;
    edit.settings.curve[1] = (superres_curve_point){0.7F, 1};
    sr_edit_switch_frame(&edit, 1, false);
    change(s, sr_step_of(&edit, frames));

    reopen(s, NULL);
    const sr_edit again = edit_of(s, frames);
    json_decref(frames);
    assert_string_equal(again.calibration[SUPERRES_DARK]->files.paths[0], "/d\xe4rk \"frames\"");
    edit.calibration[SUPERRES_DARK] = again.calibration[SUPERRES_DARK];
    assert_int_equal(sr_edit_change(&edit, &again), SR_CHANGE_NONE);
    assert_true(sr_history_can_move(&s->history, -1));
}

static void the_command_line_lies_over_a_kept_edit_until_it_is_changed(void **fixture)
{
    shelf *s = *fixture;
    change(s, json_pack("{ss ss}", "denoise", "3", "shadows", "0.5"));
    reopen(s, json_pack("{ss}", "denoise", "2"));
    assert_true(edit_of(s, NULL).settings.denoise == 2 && edit_of(s, NULL).settings.shadows == 0.5);
    reopen(s, NULL);
    assert_near(edit_of(s, NULL).settings.denoise, 3, 0);

    reopen(s, json_pack("{ss}", "denoise", "2"));
    change(s, json_pack("{ss}", "denoise", "4"));
    sr_history_load(&s->history, &s->catalog, key);
    assert_near(edit_of(s, NULL).settings.denoise, 4, 0);
}

static void values_that_make_no_sense_are_passed_over(void **fixture)
{
    shelf *s = *fixture;
    write_file(s->path,
               "{\"version\": 1, \"current\": 0, \"steps\": [{\"scale\": \"9\", \"wb\": 3, "
               "\"tone\": \"0:0,\", \"mode\": \"odd\", \"new\": \"1\", \"shadows\": \"1\", "
               "\"reference\": \"3.dng\", \"off\": [\"3.dng\", \"gone.dng\", 7]}]}");
    reopen(s, NULL);
    json_t *frames = three_frames();
    const sr_edit edit = edit_of(s, frames);
    json_decref(frames);
    sr_edit expected = sr_edit_default(SUPERRES_COLOR_SRGB);
    expected.settings.shadows = 1;
    sr_edit_switch_frame(&expected, 2, false);
    assert_int_equal(sr_edit_change(&edit, &expected), SR_CHANGE_NONE);
}

static void a_damaged_or_later_file_is_left_alone_and_named(void **fixture)
{
    shelf *s = *fixture;
    const char *texts[] = {"{\"version\": 2, \"steps\": []}", "{\"version\": 1, \"ste"};
    for (int i = 0; i < 2; i++) {
        write_file(s->path, texts[i]);
        reopen(s, NULL);
        change(s, json_pack("{ss}", "denoise", "3"));
        superres_error why;
        while (sr_store_is_sound(&s->catalog.store, &why))
            usleep(1000);
        assert_non_null(strstr(why.message, key.text));
        sr_history_load(&s->history, &s->catalog, key);
        assert_near(edit_of(s, NULL).settings.denoise, 3, 0);
        char line[64];
        sr_read_first_line(s->path, line, sizeof line);
        assert_string_equal(line, texts[i]);
    }
}

static void a_burst_is_known_by_content_and_time_and_not_by_folder_or_name(void **fixture)
{
    shelf *s = *fixture;
    char elsewhere[64];
    snprintf(elsewhere, sizeof elsewhere, "./%s#2", s->path);
    write_file(s->path, "one scene");
    const sr_burst_key first = sr_burst_key_of(s->path, 100);
    assert_string_equal(sr_burst_key_of(elsewhere, 100).text, first.text);
    assert_string_not_equal(sr_burst_key_of(s->path, 160).text, first.text);
    const sr_burst_key untimed = sr_burst_key_of(s->path, 0);
    snprintf(elsewhere, sizeof elsewhere, "%s.renamed", s->path);
    assert_int_equal(rename(s->path, elsewhere), 0);
    assert_string_equal(sr_burst_key_of(elsewhere, 100).text, first.text);
    assert_string_not_equal(sr_burst_key_of(elsewhere, 0).text, untimed.text);
    assert_int_equal(remove(elsewhere), 0);
    write_file(s->path, "one scone");
    assert_string_not_equal(sr_burst_key_of(s->path, 100).text, first.text);
}

#define SHELF_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELF_TEST(a_whole_edit_comes_back_in_another_run),
        SHELF_TEST(the_command_line_lies_over_a_kept_edit_until_it_is_changed),
        SHELF_TEST(values_that_make_no_sense_are_passed_over),
        SHELF_TEST(a_damaged_or_later_file_is_left_alone_and_named),
        SHELF_TEST(a_burst_is_known_by_content_and_time_and_not_by_folder_or_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

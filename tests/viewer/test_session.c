/* The worker against the library: what it puts on screen is what the settings would save. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/scenes/scenes.h"
#include "bench/simulator/simulator.h"
#include "desk.h"
#include "driver.h"
#include "viewer/state/controls.h"

/* Stored on its side, and neither side a multiple of a tile's. */
enum { WIDTH = 150, HEIGHT = 270, FRAMES = 4, ORIENTATION = 6 };

static char folder[] = "burst-XXXXXX";

static const char *frame_path(int index)
{
    static char path[64];
    snprintf(path, sizeof path, "%s/%d.dng", folder, index);
    return path;
}

static int write_burst(void **fixture)
{
    (void)fixture;
    sim_recipe recipe = sim_default_recipe(scene_harbour, WIDTH, HEIGHT, FRAMES);
    sim_burst *burst = mkdtemp(folder) ? sim_shoot(&recipe) : NULL;
    int failures = !burst;
    for (int i = 0; burst && i < FRAMES; i++) {
        superres_frame_info info = sim_frame_info(burst, i);
        info.orientation = ORIENTATION;
        failures += superres_save_frame(&info, sim_frame_samples(burst, i),
                                        WIDTH * sizeof(uint16_t), frame_path(i), NULL);
    }
    sim_burst_destroy(burst);
    return failures;
}

static int remove_burst(void **fixture)
{
    (void)fixture;
    for (int i = 0; i < FRAMES; i++)
        unlink(frame_path(i));
    return rmdir(folder);
}

static void settle(sr_session *session)
{
    sr_state_commit(&session->state);
    assert_true(driver_await(session, driver_is_settled));
}

static void drop(sr_session *session, const char *path)
{
    assert_true(sr_listing_add(&session->state.to_open, strdup(path)));
    sr_state_leave(&session->state, SR_REQUEST_OPEN);
}

static int open_session(void **fixture)
{
    sr_options options;
    sr_options_init(&options);
    options.context.backend = SUPERRES_BACKEND_CPU;
    *fixture = driver_start(&options, NULL, 1280, 720);
    drop(*fixture, folder);
    settle(*fixture);
    return 0;
}

static int close_session(void **fixture)
{
    sr_session_end(*fixture);
    return 0;
}

/* The edit's picture from a burst of its own. */
static superres_image render_afresh(const sr_state *state)
{
    superres_settings settings = state->edit.settings;
    superres_frames *frames = NULL;
    assert_int_equal(superres_frames_create(NULL, &frames, NULL), SUPERRES_OK);
    for (int i = 0; i < FRAMES; i++)
        assert_int_equal(superres_frames_add_path(frames, frame_path(i), false, NULL), 0);
    settings.reference = superres_frames_find(frames, frame_path(sr_state_reference(state)));

    const superres_context_options cpu = {.size = sizeof cpu, .backend = SUPERRES_BACKEND_CPU};
    superres_context *context = NULL;
    superres_burst *burst = NULL;
    assert_int_equal(superres_context_create(&cpu, &context, NULL), SUPERRES_OK);
    assert_int_equal(superres_burst_create(context, frames, &settings, NULL, &burst, NULL), 0);
    for (int i = 0; i < FRAMES; i++)
        assert_int_equal(
            superres_burst_enable_frame(burst, i, sr_edit_frame_is_on(&state->edit, i), NULL), 0);
    superres_image image = {.format = SUPERRES_RGB8};
    superres_burst_size(burst, &image.width, &image.height);
    image.stride = 3 * (size_t)image.width;
    image.pixels = malloc(image.stride * image.height);
    assert_int_equal(superres_burst_render(burst, 0, 0, &image, NULL), SUPERRES_OK);
    superres_burst_destroy(burst);
    superres_context_destroy(context);
    superres_frames_destroy(frames);
    return image;
}

static sr_sample sample_at(sr_session *session, sr_subject subject, sr_point at, double density)
{
    sr_gallery *gallery = sr_worker_gallery(session->worker);
    sr_sample sample = {0};
    sr_lock(&gallery->lock);
    const bool is_there = sr_gallery_sample(gallery, subject, at, density, &sample);
    sr_unlock(&gallery->lock);
    assert_true(is_there);
    return sample;
}

static void assert_shows_the_result(sr_session *session)
{
    settle(session);
    const double scale = session->state.edit.settings.scale;
    const superres_image image = render_afresh(&session->state);
    const uint8_t *expected = image.pixels;
    int worst = 0;
    for (int y = 0; y < image.height; y++)
        for (int x = 0; x < image.width; x++) {
            const sr_point at = {fmin((x + 0.5) / scale, HEIGHT - 0.01),
                                 fmin((y + 0.5) / scale, WIDTH - 0.01)};
            const sr_sample shown =
                sample_at(session, (sr_subject){SR_SUBJECT_MERGE, 0}, at, scale);
            for (int c = 0; c < 3; c++)
                worst = (int)fmax(worst, abs(shown.rgba[c] - *expected++));
        }
    free(image.pixels);
    assert_in_range(worst, 0, 1);
}

static void the_screen_follows_every_stage_of_the_edit(void **fixture)
{
    sr_session *session = *fixture;
    sr_state *state = &session->state;
    assert_int_equal(state->roll.shape.width, HEIGHT);
    assert_shows_the_result(session);

    const struct {
        sr_control control;
        double value;
    } changes[] = {{SR_CONTROL_BRIGHTNESS, 1},   {SR_CONTROL_KELVIN, 4000},
                   {SR_CONTROL_TONE, 2},         {SR_CONTROL_SCALE, 1.25},
                   {SR_CONTROL_SHARPEN, 2},      {SR_CONTROL_DENOISE, 4},
                   {SR_CONTROL_SHADOWS, 1},      {SR_CONTROL_HIGHLIGHTS, -1},
                   {SR_CONTROL_SATURATION, 1.4}, {SR_CONTROL_MODE, SUPERRES_MODE_MAX}};
    for (int i = 0; i < SR_COUNT(changes); i++) {
        sr_control_set(state, changes[i].control, changes[i].value);
        assert_shows_the_result(session);
    }
    sr_switch_frame(state, sr_state_reference(state));
    assert_shows_the_result(session);
    sr_action_perform(state, SR_ACTION_RESET);
    assert_shows_the_result(session);

    sr_control_set(state, SR_CONTROL_ROTATE, -3);
    assert_shows_the_result(session);
    sr_action_perform(state, SR_ACTION_AUTO);
    assert_shows_the_result(session);
    sr_control_set(state, SR_CONTROL_CONTRAST, 0.5);
    sr_control_set(state, SR_CONTROL_BLACKS, -0.5);
    assert_shows_the_result(session);
}

static void a_thumbnail_is_the_upright_frame(void **fixture)
{
    sr_session *session = *fixture;
    session->state.aligns_frame = false;
    sr_show_frame(&session->state, 1);
    settle(session);
    const sr_plate *thumbnail = &sr_worker_gallery(session->worker)->thumbnails[1];
    double difference = 0, sum = 0;
    for (int y = 0; y < thumbnail->height; y++)
        for (int x = 0; x < thumbnail->width; x++) {
            const sr_point at = {(x + 0.5) * HEIGHT / thumbnail->width,
                                 (y + 0.5) * WIDTH / thumbnail->height};
            const sr_sample frame = sample_at(session, sr_state_subject(&session->state), at, 0.5);
            difference +=
                fabsf(thumbnail->values[3 * (y * thumbnail->width + x) + 1] - frame.values[1]);
            sum += frame.values[1];
        }
    assert_true(difference < 0.05 * sum);
}

static bool has_custom_balance(sr_session *session)
{
    return session->state.edit.settings.balance == SUPERRES_BALANCE_KELVIN;
}

static void a_picked_colour_turns_grey(void **fixture)
{
    sr_session *session = *fixture;
    sr_state *state = &session->state;
    const sr_point sky = {HEIGHT / 2.0, 8}; /* low, where its blue is within the kelvin range */
    const sr_sample before = sample_at(session, sr_state_subject(state), sky, 0.25);
    sr_key_press(state, 'w');
    sr_pointer_move(state, &session->layout, sr_viewport_to_screen(&state->viewport, sky));
    sr_pointer_press(state, &session->layout, SR_CLICK_SINGLE);
    assert_true(driver_await(session, has_custom_balance));
    settle(session);
    const sr_sample after = sample_at(session, sr_state_subject(state), sky, 2);
    assert_true(before.values[2] / sim_neutral[2] > 1.2 * before.values[0] / sim_neutral[0]);
    assert_near(after.rgba[0], after.rgba[2], 6);
}

static void the_warmth_knob_stands_at_the_automatic_balance(void **fixture)
{
    sr_session *session = *fixture;
    sr_state *state = &session->state;
    const sr_point at = {100, 100};
    const double shot = sr_control_value(state, SR_CONTROL_KELVIN);
    sr_control_set(state, SR_CONTROL_BALANCE, SUPERRES_BALANCE_AUTO);
    settle(session);
    const sr_sample judged = sample_at(session, sr_state_subject(state), at, 2);
    assert_true(sr_control_value(state, SR_CONTROL_KELVIN) != shot);
    sr_control_set(state, SR_CONTROL_BALANCE, SUPERRES_BALANCE_KELVIN);
    settle(session);
    for (int c = 0; c < 3; c++)
        assert_near(sample_at(session, sr_state_subject(state), at, 2).rgba[c], judged.rgba[c], 1);
}

static double mean_green(const uint8_t *pixels, int count, int channels)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += pixels[i * channels + 1];
    return sum / count;
}

static void a_cover_is_as_bright_as_its_picture(void **fixture)
{
    sr_session *session = *fixture;
    sr_state *state = &session->state;
    const superres_context_options cpu = {.size = sizeof cpu, .backend = SUPERRES_BACKEND_CPU};
    superres_context *context = NULL;
    assert_int_equal(superres_context_create(&cpu, &context, NULL), SUPERRES_OK);
    const sr_shot shot = {.path = state->roll.files.paths[0]};
    for (int stops = 0; stops >= -2; stops -= 2) {
        sr_control_set(state, SR_CONTROL_EXPOSURE, stops);
        state->edit.settings.crop = (superres_rect){0, 0, 100 * stops / -2, 40};
        sr_cover cover = {.shot = &shot, .settings = state->edit.settings};
        sr_cover_make(context, &cover);
        const superres_image image = render_afresh(state);
        assert_near(mean_green(cover.plate.rgba, cover.plate.width * cover.plate.height, 4),
                    mean_green(image.pixels, image.width * image.height, 3), 4);
        free(image.pixels);
        sr_plate_clear(&cover.plate);
    }
    superres_context_destroy(context);
}

static void playing_shows_the_frames_that_are_on(void **fixture)
{
    sr_session *session = *fixture;
    sr_switch_frame(&session->state, 2);
    settle(session);
    sr_key_press(&session->state, ' ');
    for (const char *expected = "1301"; *expected; expected++) {
        settle(session);
        sr_session_play_on(session);
        assert_int_equal(session->state.frame, *expected - '0');
    }
}

static void stopped_work_goes_on_when_resumed(void **fixture)
{
    sr_session *session = *fixture;
    const sr_subject merge = {SR_SUBJECT_MERGE, 0};
    const sr_point at = {100, 100};
    const sr_sample before = sample_at(session, merge, at, 2);
    sr_control_set(&session->state, SR_CONTROL_DENOISE, 8);
    sr_state_commit(&session->state);
    session->state.paused = true;
    settle(session);
    assert_true(sample_at(session, merge, at, 2).values[1] == before.values[1]);
    sr_key_press(&session->state, SR_KEY_ENTER);
    settle(session);
    assert_true(sample_at(session, merge, at, 2).values[1] != before.values[1]);
}

static void a_bad_drop_leaves_the_burst_and_a_good_one_replaces_it(void **fixture)
{
    sr_session *session = *fixture;
    drop(session, "missing.dng");
    assert_true(driver_await(session, driver_shows_error));
    assert_non_null(strstr(session->state.banner.text, "missing.dng"));
    assert_shows_the_result(session);

    drop(session, frame_path(3));
    settle(session);
    assert_int_equal(sr_state_frame_count(&session->state), 1);
    assert_string_equal(session->state.roll.name, "3");
    assert_false(driver_shows_error(session));
}

#define SESSION_TEST(test) cmocka_unit_test_setup_teardown(test, open_session, close_session)

int main(void)
{
    const struct CMUnitTest tests[] = {
        SESSION_TEST(the_screen_follows_every_stage_of_the_edit),
        SESSION_TEST(a_thumbnail_is_the_upright_frame),
        SESSION_TEST(a_picked_colour_turns_grey),
        SESSION_TEST(the_warmth_knob_stands_at_the_automatic_balance),
        SESSION_TEST(a_cover_is_as_bright_as_its_picture),
        SESSION_TEST(playing_shows_the_frames_that_are_on),
        SESSION_TEST(stopped_work_goes_on_when_resumed),
        SESSION_TEST(a_bad_drop_leaves_the_burst_and_a_good_one_replaces_it),
    };
    return cmocka_run_group_tests(tests, write_burst, remove_burst);
}

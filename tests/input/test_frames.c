/* The list: folders, frames in memory, what makes a burst, and where decoded samples go. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "dng_writer.h"
#include "io/frames.h"
#include "os/native.h"
#include "os/system.h"

static void write_frame(const char *path, int side, int compression, int seed)
{
    dng *file =
        new_dng(side, side, 1, (dng_layout){.compression = compression, .big_endian = seed % 2});
    for (int i = 0; i < side * side; i++)
        file->numbers[i] = (i + 1000 * seed) % 65536;
    save_dng(file, path);
}

static void write_jpeg(const char *path)
{
    buffer jpeg = {0};
    encode_lossy_jpeg(&jpeg, (uint16_t[16 * 16 * 3]){0}, 16, 16, 3);
    write_file(path, jpeg.bytes, jpeg.size);
    buffer_free(&jpeg);
}

static void write_result(const char *path)
{
    dng *file = new_dng(16, 16, 3, (dng_layout){0});
    set_text(&file->first, SR_TAG_SOFTWARE, "superres 0.1.0");
    save_dng(file, path);
}

static void append_name(void *user, const char *path)
{
    char *names = user;
    snprintf(names + strlen(names), 256 - strlen(names), "%s|", path);
}

static void a_folder_gives_its_raws_in_name_order(void **state)
{
    (void)state;
    mkdir("d", 0700);
    mkdir("d/sub.dng", 0700);
    const char *raws[] = {"d/B.DNG", "d/a.dng", "d/-\xc3\xa9 x", "d/c.jpg", "d/.hidden.dng"};
    for (int i = 0; i < COUNT(raws); i++)
        write_frame(raws[i], 16, 1, 0);
    write_jpeg("d/B.JPG");
    write_jpeg("d/lone.jpeg");
    write_jpeg("d/a.THM");
    write_result("d/out.dng");
    write_file("d/a.dng.xmp", "<x/>", 4);
    write_file("d/notes", "notes", 5);

    superres_frames *frames = open_frames("d/");
    char names[256] = "";
    for (int i = 0; i < superres_frames_count(frames); i++)
        append_name(names, superres_frames_name(frames, i));
    assert_string_equal(names, "d/-\xc3\xa9 x|d/a.dng|d/B.DNG|d/c.jpg|");
    assert_contains(heard, "taking the raw files and passing over 2 JPEG");
    assert_contains(heard, "d/out.dng, an earlier result");
    assert_int_equal(symlink("d/B.DNG", "link"), 0);
    assert_int_equal(superres_frames_find(frames, "link"), 2);
    assert_int_equal(superres_frames_find(frames, "d/B.JPG"), -1);
    superres_frames_destroy(frames);

    names[0] = '\0';
    assert_int_equal(superres_list_pictures("d", NULL, append_name, names, NULL), SUPERRES_OK);
    assert_string_equal(names, "d/-\xc3\xa9 x|d/a.dng|d/B.DNG|d/c.jpg|d/lone.jpeg|");
    assert_int_equal(superres_list_pictures("link", NULL, append_name, names, NULL),
                     SUPERRES_ERROR_INPUT);
}

/* Wherever "odd" stands among three other frames, it is the one that is named. */
static void assert_odd(const char *property)
{
    for (int place = 0; place < 4; place++) {
        superres_frames *frames = new_frames();
        superres_error error;
        for (int i = 0; i < 4; i++)
            assert_ok(superres_frames_add_path(frames, i == place ? "odd" : "usual", false, &error),
                      &error);
        assert_int_equal(superres_frames_check(frames, &error), SUPERRES_ERROR_INPUT);
        assert_memory_equal(error.message, "odd ", 4);
        assert_contains(error.message, property);
        superres_frames_destroy(frames);
    }
}

static void the_odd_frame_is_named_with_its_property(void **state)
{
    (void)state;
    write_frame("usual", 16, 1, 0);
    write_frame("odd", 18, 1, 0);
    assert_odd("size is 18 x 18");
    dng *file = new_dng(16, 16, 1, (dng_layout){0});
    set_mosaic(file, "GR/BG");
    save_dng(file, "odd");
    assert_odd("mosaic is GR/BG");
    file = new_dng(16, 16, 1, (dng_layout){0});
    set_text(&file->first, SR_TAG_MODEL, "Other");
    save_dng(file, "odd");
    assert_odd("camera is Other");
    save_dng(new_dng(16, 16, 3, (dng_layout){0}), "usual");
    write_jpeg("odd");
    assert_odd("kind is developed");
    write_result("odd");
    assert_odd("earlier result");
}

static void a_burst_needs_a_frame_of_the_least_size(void **state)
{
    (void)state;
    superres_error error;
    superres_frames *frames = new_frames();
    assert_int_equal(superres_frames_check(frames, &error), SUPERRES_ERROR_INPUT);
    superres_frames_destroy(frames);
    for (int side = 15; side <= 16; side++) {
        write_frame("a.dng", side, 1, 0);
        frames = open_frames("a.dng");
        assert_int_equal(superres_frames_check(frames, &error),
                         side < 16 ? SUPERRES_ERROR_INPUT : SUPERRES_OK);
        superres_frames_destroy(frames);
    }
    assert_contains(error.message, "minimum is 16 x 16");
}

static void frames_in_memory_are_borrowed_and_checked(void **state)
{
    (void)state;
    uint16_t samples[16][20] = {[5][3] = 77}, found[2];
    const superres_frame_info sound = {.size = sizeof sound,
                                       .width = 16,
                                       .height = 16,
                                       .channels = 1,
                                       .pattern_width = 2,
                                       .pattern_height = 2,
                                       .pattern = {0, 1, 1, 2},
                                       .white = 1023};
    superres_frames *frames = new_frames();
    superres_error error;
    assert_ok(superres_frames_add_memory(frames, &sound, samples[0], 40, &error), &error);
    assert_int_equal(warning_count, 0);
    assert_string_equal(superres_frames_name(frames, 0), "frame 0");
    assert_null(superres_frames_name(frames, 1));
    assert_ptr_equal(sr_frames_source(frames).get(frames, 0).samples, samples);
    assert_ok(superres_frames_read(frames, 0, &(superres_rect){3, 4, 1, 2}, found, 2, &error),
              &error);
    assert_int_equal(found[1], 77);
    assert_int_equal(superres_frames_read(frames, 0, &(superres_rect){15, 0, 2, 1}, found, 4, NULL),
                     SUPERRES_ERROR_ARGUMENT);
    superres_frame_info older = {.size = offsetof(superres_frame_info, channels)};
    assert_ok(superres_frames_describe(frames, 0, &older, &error), &error);
    assert_true(older.height == 16 && older.channels == 0);

    superres_frame_info unsound[] = {sound, sound, sound, sound, sound, sound};
    unsound[0].channels = 3;
    unsound[1].width = 21;
    unsound[2].black = 1023;
    unsound[3].pattern[3] = 1;
    unsound[4].pattern_width = 9;
    unsound[5].height = -1;
    for (int i = 0; i < COUNT(unsound); i++)
        assert_int_equal(superres_frames_add_memory(frames, &unsound[i], samples[0], 40, NULL),
                         SUPERRES_ERROR_ARGUMENT);
    while (superres_frames_add_memory(frames, &sound, samples[0], 40, &error) == SUPERRES_OK)
        continue;
    assert_contains(error.message, "limited to 10000 frames");
    superres_frames_destroy(frames);
}

enum { SIDE = 96, FRAMES = 12, FRAME_BYTES = 2 * SIDE * SIDE };

static void write_burst(void)
{
    mkdir("burst", 0700);
    for (int i = 0; i < FRAMES; i++) {
        char name[32];
        snprintf(name, sizeof name, "burst/%02d.dng", i);
        write_frame(name, SIDE, i < 2 ? 1 : LOSSLESS_JPEG, i);
    }
}

static void assert_regions_hold(const superres_frames *frames)
{
    for (int i = 0; i < FRAMES; i++) {
        uint16_t found[9][8] = {0};
        superres_error error;
        assert_ok(superres_frames_read(frames, i, &(superres_rect){SIDE - 7, 31, 7, 9}, found[0],
                                       sizeof found[0], &error),
                  &error);
        for (int y = 0; y < 9; y++)
            for (int x = 0; x < 8; x++)
                assert_int_equal(found[y][x],
                                 x < 7 ? (31 + y) * SIDE + SIDE - 7 + x + 1000 * i : 0);
    }
}

static void what_memory_cannot_hold_goes_to_a_nameless_file(void **state)
{
    (void)state;
    write_burst();
    superres_frames *frames = open_frames("burst");
    assert_regions_hold(frames);
    superres_error error;
    setenv(sr_spill_variable, "spill", 1);
    assert_int_equal(superres_frames_decode(frames, 10 * FRAME_BYTES, true, &error),
                     SUPERRES_ERROR_OUTPUT);
    assert_contains(error.message, sr_spill_variable);
    mkdir("spill", 0700);
    for (int again = 0; again < 2; again++) {
        assert_ok(superres_frames_decode(frames, 10 * FRAME_BYTES, false, &error), &error);
        assert_int_equal(sr_frames_source(frames).held_bytes, 3 * FRAME_BYTES);
        assert_regions_hold(frames);
    }
    assert_true(sr_is_windows || rmdir("spill") == 0); /* there it keeps a name while it is open */
    unsetenv(sr_spill_variable);
    superres_frames_destroy(frames);
    assert_true(!sr_is_windows || rmdir("spill") == 0);
}

typedef struct {
    pthread_t caller;
    bool go_on, called_elsewhere;
    double fraction;
} onlooker;

static bool follow(void *user, const char *activity, double fraction)
{
    (void)activity;
    onlooker *watcher = user;
    watcher->called_elsewhere |= !pthread_equal(pthread_self(), watcher->caller);
    watcher->fraction = fraction;
    return watcher->go_on;
}

static void decoding_can_be_cancelled_and_resumed(void **state)
{
    (void)state;
    write_burst();
    onlooker watcher = {.caller = pthread_self()};
    superres_frames *frames;
    superres_error error;
    assert_ok(superres_frames_create(&(superres_listener){&watcher, follow, NULL}, &frames, &error),
              &error);
    assert_ok(superres_frames_add_path(frames, "burst", false, &error), &error);
    assert_int_equal(superres_frames_decode(frames, 0, true, &error), SUPERRES_CANCELLED);
    assert_int_equal(sr_frames_source(frames).held_bytes, 0);
    watcher.go_on = true;
    assert_ok(superres_frames_decode(frames, 0, true, &error), &error);
    assert_true(watcher.fraction == 1 && !watcher.called_elsewhere);
    assert_regions_hold(frames);
    superres_frames_destroy(frames);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_folder_gives_its_raws_in_name_order),
        SCRATCH_TEST(the_odd_frame_is_named_with_its_property),
        SCRATCH_TEST(a_burst_needs_a_frame_of_the_least_size),
        SCRATCH_TEST(frames_in_memory_are_borrowed_and_checked),
        SCRATCH_TEST(what_memory_cannot_hold_goes_to_a_nameless_file),
        SCRATCH_TEST(decoding_can_be_cancelled_and_resumed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

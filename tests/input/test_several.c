/* Files with several frames, and frames that come several times. */
#include <string.h>
#include <unistd.h>

#include "dng_writer.h"
#include "os/folder.h"

enum { SIDE = 32 };

static dng *flat(double number, int compression)
{
    dng *file = new_dng(SIDE, SIDE, 1, (dng_layout){.compression = compression});
    fill(file, number);
    return file;
}

static int first_sample(const superres_frames *frames, int index)
{
    uint16_t sample;
    superres_error error;
    assert_ok(superres_frames_read(frames, index, &(superres_rect){0, 0, 1, 1}, &sample, 2, &error),
              &error);
    return sample;
}

static void add(superres_frames *frames, const char *path)
{
    superres_error error;
    assert_ok(superres_frames_add_path(frames, path, false, &error), &error);
}

static void every_raw_directory_is_a_frame(void **state)
{
    (void)state;
    for (int is_vendors = 0; is_vendors < 2; is_vendors++) {
        dng *file = flat(1000, 0);
        file->later_frames = 3;
        if (is_vendors) {
            OMIT(file, first, SR_TAG_DNG_VERSION);
            set_text(&file->first, SR_TAG_MAKE, "PENTAX");
            set_text(&file->first, SR_TAG_MODEL, "PENTAX K-3 II");
        }
        save_dng(file, "a");
        superres_frames *frames = open_frames("a");
        assert_int_equal(superres_frames_count(frames), 4);
        assert_int_equal(superres_frames_decode(frames, 0, false, NULL), SUPERRES_OK);
        for (int i = 0; i < 4; i++)
            assert_int_equal(first_sample(frames, i), 1000 + i);
        assert_string_equal(superres_frames_name(frames, 2), "a#3");
        assert_int_equal(superres_frames_find(frames, "./a#3"), 2);
        assert_int_equal(superres_frames_find(frames, "a"), 0);
        superres_frames_destroy(frames);

        frames = open_frames("a#2");
        assert_int_equal(superres_frames_count(frames), 1);
        assert_int_equal(first_sample(frames, 0), 1001);
        assert_int_not_equal(superres_frames_add_path(frames, "a#5", false, NULL), SUPERRES_OK);
        superres_frames_destroy(frames);
    }
}

static void a_link_to_nowhere_costs_only_what_lay_there(void **state)
{
    (void)state;
    const uint32_t links[] = {1 << 20, 100}; /* past the end, and into the pixels */
    for (int i = 0; i < COUNT(links); i++) {
        dng *file = flat(5000, 0);
        file->later_frames = 1;
        file->last_link = links[i];
        save_dng(file, "a.dng");
        superres_frames *frames = open_frames("a.dng");
        assert_int_equal(superres_frames_count(frames), 2);
        assert_contains(heard, "further frames are lost");
        superres_frames_destroy(frames);
    }
}

static void a_frame_counts_once(void **state)
{
    (void)state;
    assert_int_equal(sr_make_folder("d", NULL), SUPERRES_OK);
    save_dng(flat(1000, 0), "d/a.dng");
    save_dng(flat(1001, 0), "d/a.dng_original");
    save_dng(flat(1002, 0), "d/b.dng_original");
    save_dng(flat(1000, 0), "copy.dng");
    superres_frames *frames = new_frames();
    superres_frames_skip_repeats(frames);
    add(frames, "d/");
    add(frames, "./d/a.dng");
    add(frames, "d/a.dng_original");
    assert_int_equal(superres_frames_count(frames), 2);
    assert_int_equal(warning_count, 2);
    assert_null(strstr(heard, "duplicate"));
    add(frames, "copy.dng");
    assert_contains(heard, "copy.dng is a duplicate of d/a.dng");
    superres_frames_destroy(frames);
}

static void frames_are_sorted_by_time_and_then_by_name(void **state)
{
    (void)state;
    static const uint16_t samples[SIDE * SIDE];
    superres_frames *frames = new_frames();
    for (int n = 0; n < 12; n++) {
        const superres_frame_info info = {
            sizeof info, SIDE,         SIDE,
            1,           .white = 100, .capture_time = n == 0 ? 7.5 : n == 11 ? 6 : 7};
        assert_int_equal(
            superres_frames_add_memory(frames, &info, samples, sizeof *samples * SIDE, NULL),
            SUPERRES_OK);
    }
    superres_frames_sort(frames);
    assert_string_equal(superres_frames_name(frames, 0), "frame 11");
    assert_string_equal(superres_frames_name(frames, 2), "frame 2");
    assert_string_equal(superres_frames_name(frames, 10), "frame 10");
    assert_string_equal(superres_frames_name(frames, 11), "frame 0");
    superres_frames_destroy(frames);
}

static void frames_outlast_a_change_of_the_working_folder(void **state)
{
    (void)state;
    save_dng(flat(1000, 0), "plain.dng");
    save_dng(flat(2000, LOSSLESS_JPEG), "packed.dng");
    superres_frames *frames = open_frames("plain.dng");
    add(frames, "packed.dng");
    assert_int_equal(sr_make_folder("d", NULL) || chdir("d"), 0);
    const int sum = first_sample(frames, 0) + first_sample(frames, 1);
    assert_int_equal(chdir(".."), 0);
    assert_int_equal(sum, 3000);
    superres_frames_destroy(frames);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(every_raw_directory_is_a_frame),
        SCRATCH_TEST(a_link_to_nowhere_costs_only_what_lay_there),
        SCRATCH_TEST(a_frame_counts_once),
        SCRATCH_TEST(frames_are_sorted_by_time_and_then_by_name),
        SCRATCH_TEST(frames_outlast_a_change_of_the_working_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

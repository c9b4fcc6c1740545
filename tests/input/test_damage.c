/* Files that are ruined, absurd or of a kind that cannot be merged: each is named with its cause.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "dng_writer.h"

static dng *noisy_dng(dng_layout layout)
{
    dng *file = new_dng(32, 32, 1, layout);
    for (uint32_t i = 0; i < 32 * 32; i++)
        file->numbers[i] = scramble(i) % 256;
    return file;
}

static void what_is_no_picture(void **state)
{
    (void)state;
    assert_refused("absent.dng", SUPERRES_ERROR_INPUT, "No such file");
    write_file("empty.dng", "", 0);
    assert_refused("empty.dng", SUPERRES_ERROR_INPUT, "is empty");
    write_file("text.dng", "shopping list\n", 14);
    assert_refused("text.dng", SUPERRES_ERROR_INPUT, "not a raw");
    assert_int_equal(mkfifo("pipe.dng", 0600), 0);
    assert_refused("pipe.dng", SUPERRES_ERROR_INPUT, "not a regular file");
    mkdir("nothing", 0700);
    assert_refused("nothing", SUPERRES_ERROR_INPUT, "no pictures");
}

static void formats_that_are_refused_by_name(void **state)
{
    (void)state;
    write_file("a", "FOVb\0\0\4\0", 8);
    assert_refused("a", SUPERRES_ERROR_UNSUPPORTED, "Foveon");
    write_file("a", "\0\0\0\30ftypheic", 12);
    assert_refused("a", SUPERRES_ERROR_INPUT, "cut short");
    write_file("a", "\0\0\0\30ftypqt  ", 12);
    assert_refused("a", SUPERRES_ERROR_INPUT, "cut short");
    write_file("a", "SIMPLE  =                    T", 30);
    assert_refused("a", SUPERRES_ERROR_UNSUPPORTED, "FITS");
    dng *file = noisy_dng((dng_layout){0});
    set_mosaic(file, "RG/EB");
    save_dng(file, "a.dng");
    assert_refused("a.dng", SUPERRES_ERROR_UNSUPPORTED, "four-colour");
}

static void absurd_tags(void **state)
{
    (void)state;
    const superres_status bad = SUPERRES_ERROR_INPUT, foreign = SUPERRES_ERROR_UNSUPPORTED;
    const struct {
        int tag, count;
        double values[4];
        superres_status status;
        const char *cause;
    } cases[] = {
        {SR_TAG_WIDTH, 1, {4e9}, bad, "limit of 65535 a side"},
        {SR_TAG_WIDTH, 1, {60000}, bad, "too short"},
        {SR_TAG_HEIGHT, 1, {60000}, bad, "does not list"},
        {SR_TAG_HEIGHT, 1, {0}, bad, "32 x 0"},
        {SR_TAG_ROWS_PER_STRIP, 1, {0}, bad, "strips or tiles"},
        {SR_TAG_STRIP_OFFSETS, 1, {4e9}, bad, "cut short"},
        {SR_TAG_ACTIVE_AREA, 4, {0, 0, 33, 32}, bad, "active area"},
        {SR_TAG_BLACK_LEVEL, 1, {65535}, bad, "not above its black"},
        {SR_TAG_BLACK_LEVEL_SIZE, 2, {9, 9}, bad, "levels"},
        {SR_TAG_BLACK_LEVEL_DELTA_H, 2, {1, 1}, bad, "fewer than 32"},
        {SR_TAG_CFA_PATTERN, 0, {0}, bad, "mosaic pattern"},
        {SR_TAG_ROW_INTERLEAVE, 1, {0}, bad, "interleave"},
        {SR_TAG_SUBFILE_TYPE, 1, {1}, bad, "no raw image"},
        {SR_TAG_COMPRESSION, 1, {9}, foreign, "VC-5"},
        {SR_TAG_COMPRESSION, 1, {5}, foreign, "compression 5"},
        {SR_TAG_BITS_PER_SAMPLE, 1, {64}, foreign, "64 bits"},
        {SR_TAG_SAMPLES_PER_PIXEL, 1, {4}, foreign, "4 colours"},
        {SR_TAG_CFA_LAYOUT, 1, {2}, foreign, "staggered"},
        {SR_TAG_CFA_PLANE_COLOR, 3, {3, 4, 5}, foreign, "colour planes"},
        {SR_TAG_DNG_BACKWARD_VERSION, 4, {2, 0, 0, 0}, foreign, "DNG 2.0"},
    };
    for (int i = 0; i < COUNT(cases); i++) {
        dng *file = noisy_dng((dng_layout){0});
        set_numbers(file, &file->raw, cases[i].tag, LONG, cases[i].values, (size_t)cases[i].count);
        save_dng(file, "a.dng");
        assert_refused("a.dng", cases[i].status, cases[i].cause);
    }
}

static void a_small_file_cannot_claim_a_huge_frame(void **state)
{
    (void)state;
    const int compressions[] = {1, LOSSLESS_JPEG, DEFLATE, LOSSY_JPEG, JPEG_XL};
    for (int i = 0; i < 2 * COUNT(compressions); i++) {
        const double side = i % 2 ? 60000 : 30000;
        dng *file = noisy_dng((dng_layout){.bits = 8, .compression = compressions[i / 2]});
        SET(file, raw, SR_TAG_WIDTH, LONG, side);
        SET(file, raw, SR_TAG_HEIGHT, LONG, side);
        SET(file, raw, SR_TAG_ROWS_PER_STRIP, LONG, side);
        save_dng(file, "a.dng");
        assert_refused("a.dng", SUPERRES_ERROR_INPUT, i % 2 ? "1000 megapixels" : "too short");
    }
}

static void directories_that_loop_or_never_end(void **state)
{
    (void)state;
    dng *file = noisy_dng((dng_layout){0});
    file->loops = true;
    save_dng(file, "a.dng");
    assert_refused("a.dng", SUPERRES_ERROR_INPUT, "loop");

    buffer chain = {0};
    put_bytes(&chain, "II*\0\10\0\0\0", 8);
    for (int i = 0; i < 100; i++) {
        put_number(&chain, 1, 2);
        put_number(&chain, SR_TAG_DNG_VERSION | BYTE << 16 | 4ULL << 32, 8);
        put_number(&chain, 0x0401, 4);
        put_number(&chain, chain.size + 4, 4);
    }
    write_file("a.dng", chain.bytes, chain.size);
    buffer_free(&chain);
    assert_refused("a.dng", SUPERRES_ERROR_INPUT, "limit of 64 directories");
}

static void a_file_cut_anywhere(void **state)
{
    (void)state;
    save_dng(noisy_dng((dng_layout){.sub_ifd = true, .compression = LOSSLESS_JPEG}), "whole.dng");
    buffer whole = read_file("whole.dng");
    for (size_t size = 4; size < whole.size - 4; size += 29) {
        write_file("a.dng", whole.bytes, size);
        assert_refused("a.dng", SUPERRES_ERROR_INPUT, "cut short");
    }
    buffer_free(&whole);
}

static void compressed_data_that_ends_early(void **state)
{
    (void)state;
    const int compressions[] = {LOSSLESS_JPEG, DEFLATE, LOSSY_JPEG, JPEG_XL};
    for (int i = 0; i < COUNT(compressions); i++) {
        dng *file = noisy_dng((dng_layout){.bits = 8, .compression = compressions[i]});
        SET(file, raw, SR_TAG_STRIP_BYTE_COUNTS, LONG, 600);
        save_dng(file, "a.dng");
        assert_refused("a.dng", SUPERRES_ERROR_INPUT, "damaged");
    }
}

static void names_stay_text(void **state)
{
    (void)state;
    superres_frames *frames = new_frames();
    superres_error error;
    assert_int_equal(superres_frames_add_path(frames, "a\n\033[2J%s.dng", false, &error),
                     SUPERRES_ERROR_INPUT);
    assert_contains(error.message, "a\\x0a\\x1b[2J%s.dng: ");
    assert_int_equal(superres_frames_add_path(frames, "absent", false, NULL), SUPERRES_ERROR_INPUT);
    superres_frames_destroy(frames);
}

static void a_file_that_changes_after_its_header_was_read(void **state)
{
    (void)state;
    save_dng(noisy_dng((dng_layout){0}), "a.dng");
    superres_frames *frames = open_frames("a.dng");
    assert_int_equal(truncate("a.dng", 100), 0);
    uint16_t samples[32 * 32];
    superres_error error;
    assert_int_equal(superres_frames_read(frames, 0, NULL, samples, 64, &error),
                     SUPERRES_ERROR_INPUT);
    assert_contains(error.message, "a.dng: the file has changed");
    superres_frames_destroy(frames);
}

static void bad_frames_fail_the_folder_unless_skipped(void **state)
{
    (void)state;
    mkdir("burst", 0700);
    save_dng(noisy_dng((dng_layout){0}), "burst/1.dng");
    write_file("burst/2.DNG", "", 0);
    dng *file = noisy_dng((dng_layout){.compression = LOSSLESS_JPEG});
    SET(file, raw, SR_TAG_STRIP_BYTE_COUNTS, LONG, 600);
    save_dng(file, "burst/3.dng");
    save_dng(noisy_dng((dng_layout){.compression = LOSSLESS_JPEG}), "burst/4.dng");

    superres_frames *frames = new_frames();
    superres_error error;
    assert_int_equal(superres_frames_add_path(frames, "burst/", false, &error),
                     SUPERRES_ERROR_INPUT);
    assert_contains(error.message, "burst/2.DNG");
    assert_int_equal(superres_frames_count(frames), 0);
    assert_ok(superres_frames_add_path(frames, "burst/", true, &error), &error);
    assert_int_equal(superres_frames_decode(frames, 0, false, &error), SUPERRES_ERROR_INPUT);
    assert_contains(error.message, "burst/3.dng");
    assert_ok(superres_frames_decode(frames, 0, true, &error), &error);
    assert_int_equal(superres_frames_count(frames), 2);
    assert_string_equal(superres_frames_name(frames, 1), "burst/4.dng");
    assert_int_equal(warning_count, 2);
    assert_contains(heard, "burst/2.DNG");
    assert_contains(heard, "burst/3.dng");
    superres_frames_destroy(frames);
}

static void a_raw_that_ends_in_zeros_is_warned_of(void **state)
{
    (void)state;
    dng *file = new_dng(32, 32, 1, (dng_layout){0});
    SET(file, raw, SR_TAG_BLACK_LEVEL, SHORT, 64);
    for (int i = 0; i < 32 * 16; i++)
        file->numbers[i] = 100;
    save_dng(file, "a.dng");
    superres_frames_destroy(open_frames("a.dng"));
    assert_contains(heard, "interrupted copy");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(what_is_no_picture),
        SCRATCH_TEST(formats_that_are_refused_by_name),
        SCRATCH_TEST(absurd_tags),
        SCRATCH_TEST(a_small_file_cannot_claim_a_huge_frame),
        SCRATCH_TEST(directories_that_loop_or_never_end),
        SCRATCH_TEST(a_file_cut_anywhere),
        SCRATCH_TEST(compressed_data_that_ends_early),
        SCRATCH_TEST(names_stay_text),
        SCRATCH_TEST(a_file_that_changes_after_its_header_was_read),
        SCRATCH_TEST(bad_frames_fail_the_folder_unless_skipped),
        SCRATCH_TEST(a_raw_that_ends_in_zeros_is_warned_of),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

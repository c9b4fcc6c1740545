/* Vendor raws. Without its version tag, a DNG is the TIFF/EP that several makers write. */
#include <string.h>

#include "dng_writer.h"

enum { WIDTH = 64, HEIGHT = 48 };

static int number_for(int x, int y)
{
    return 600 + (int)(scramble((uint32_t)(y * WIDTH + x)) % 2000);
}

static dng *vendor_raw(const char *make, const char *model)
{
    dng *file = new_dng(WIDTH, HEIGHT, 1, (dng_layout){0});
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        file->numbers[i] = number_for(i % WIDTH, i / WIDTH);
    OMIT(file, first, SR_TAG_DNG_VERSION);
    OMIT(file, first, SR_TAG_COLOR_MATRIX_1);
    OMIT(file, first, SR_TAG_UNIQUE_CAMERA_MODEL);
    set_text(&file->first, SR_TAG_MAKE, make);
    set_text(&file->first, SR_TAG_MODEL, model);
    return file;
}

static void samples_pattern_and_tags_come_through(void **state)
{
    (void)state;
    const char *mosaics[] = {"RG/GB", "GR/BG", "GB/RG", "BG/GR"};
    for (int i = 0; i < 8; i++) {
        dng *file = vendor_raw("PENTAX", "PENTAX K-5");
        set_mosaic(file, mosaics[i % 4]);
        SET(file, first, SR_TAG_ORIENTATION, SHORT, i + 1);
        set_text(&file->first, SR_TAG_COPYRIGHT, "Mine");
        save_dng(file, "a.pef");
        loaded found = load("a.pef");
        assert_contains(found.info.encoding, "LibRaw");
        assert_string_equal(found.info.camera, "PENTAX K-5");
        assert_string_equal(found.frame->capture.copyright, "Mine");
        assert_int_equal(found.info.orientation, i + 1);
        assert_near(found.info.exposure_time, 0.01, 1e-8);
        assert_true(found.info.xyz_to_camera[0] > 0.5F && !strstr(heard, "does not know"));
        for (int cell = 0; cell < 4; cell++)
            assert_int_equal(found.info.pattern[cell],
                             mosaic_color(mosaics[i % 4], cell % 2, cell / 2));
        for (int y = 0; y < found.info.height; y++)
            for (int x = 0; x < found.info.width; x++)
                assert_int_equal(found.samples[y * found.info.width + x], number_for(x, y));
        unload(&found);
    }
}

static void a_sensor_that_clips_under_its_stated_white(void **state)
{
    (void)state;
    dng *file = vendor_raw("PENTAX", "PENTAX K-5");
    save_dng(file, "a.pef");
    loaded found = load("a.pef");
    const int clip = (int)(found.info.white * 0.9F);
    unload(&found);

    file = vendor_raw("PENTAX", "PENTAX K-5");
    for (int i = 0; i < 4 * WIDTH; i++)
        file->numbers[i] = clip - (i == 0);
    save_dng(file, "a.pef");
    found = load("a.pef");
    assert_int_equal(found.samples[0], clip - 1);
    assert_true(light_at(&found, 1, 0, 0) >= 1);
    unload(&found);
}

static void an_unknown_camera_is_named_with_a_remedy(void **state)
{
    (void)state;
    save_dng(vendor_raw("Acme", "Future 9"), "a.raw");
    superres_frames_destroy(open_frames("a.raw"));
    assert_int_equal(warning_count, 1);
    assert_contains(heard, "does not know the Acme Future 9");
    assert_contains(heard, "DNG Converter");

    dng *file = vendor_raw("Acme", "Future 9");
    SET(file, raw, SR_TAG_COMPRESSION, SHORT, 12345);
    save_dng(file, "a.raw");
    assert_refused("a.raw", SUPERRES_ERROR_UNSUPPORTED, "DNG Converter");
    assert_refused("a.raw", SUPERRES_ERROR_UNSUPPORTED, "Acme Future 9");
}

static void pixels_past_the_end_are_damage(void **state)
{
    (void)state;
    dng *file = vendor_raw("PENTAX", "PENTAX K-5");
    SET(file, raw, SR_TAG_STRIP_OFFSETS, LONG, 4000);
    save_dng(file, "a.pef");
    assert_refused("a.pef", SUPERRES_ERROR_INPUT, "damaged");
}

int main(void)
{
    const struct CMUnitTest tests[] = {SCRATCH_TEST(samples_pattern_and_tags_come_through),
                                       SCRATCH_TEST(a_sensor_that_clips_under_its_stated_white),
                                       SCRATCH_TEST(an_unknown_camera_is_named_with_a_remedy),
                                       SCRATCH_TEST(pixels_past_the_end_are_damage)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Levels, colour, noise and the other tags of a DNG. */
#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "dng_writer.h"

enum { SIDE = 24 };

static dng *plain_dng(int planes)
{
    return new_dng(SIDE, SIDE, planes, (dng_layout){0});
}

static loaded save_and_load(dng *file)
{
    save_dng(file, "a.dng");
    return load("a.dng");
}

static void black_pattern_and_deltas_start_at_the_active_area(void **state)
{
    (void)state;
    enum { TOP = 1, LEFT = 3, ACTIVE = 20, LARGEST_BLACK = 90 + 19 + 2 * 19, WHITE = 4000 };
    const double pattern[] = {60, 70, 64, 80, 90, 75};
    double by_column[ACTIVE], by_row[ACTIVE];
    dng *file = plain_dng(1);
    for (int i = 0; i < ACTIVE; i++) {
        by_column[i] = i;
        by_row[i] = 2 * i;
    }
    for (int y = 0; y < ACTIVE; y++)
        for (int x = 0; x < ACTIVE; x++)
            *number_at(file, x + LEFT, y + TOP, 0) =
                pattern[y % 2 * 3 + x % 3] + x + 2 * y + (50 * x - 20);
    SET(file, raw, SR_TAG_ACTIVE_AREA, LONG, TOP, LEFT, TOP + ACTIVE, LEFT + ACTIVE);
    SET(file, raw, SR_TAG_BLACK_LEVEL_SIZE, SHORT, 2, 3);
    set_numbers(file, &file->raw, SR_TAG_BLACK_LEVEL, RATIONAL, pattern, 6);
    set_numbers(file, &file->raw, SR_TAG_BLACK_LEVEL_DELTA_H, SRATIONAL, by_column, ACTIVE);
    set_numbers(file, &file->raw, SR_TAG_BLACK_LEVEL_DELTA_V, SRATIONAL, by_row, ACTIVE);
    SET(file, raw, SR_TAG_WHITE_LEVEL, LONG, WHITE);
    loaded found = save_and_load(file);
    assert_true(found.info.black == LARGEST_BLACK && found.info.white == WHITE);
    for (int i = 0; i < ACTIVE * ACTIVE; i++)
        assert_int_equal(found.samples[i], LARGEST_BLACK + 50 * (i % ACTIVE) - 20);
    unload(&found);
}

static void fractional_blacks_keep_their_fractions(void **state)
{
    (void)state;
    const double blacks[] = {63.75, 64.31, 64, 63.5};
    dng *file = plain_dng(1);
    fill(file, 63);
    *number_at(file, 4, 4, 0) = 1023;
    SET(file, raw, SR_TAG_BLACK_LEVEL_SIZE, SHORT, 2, 2);
    set_numbers(file, &file->raw, SR_TAG_BLACK_LEVEL, RATIONAL, blacks, 4);
    SET(file, raw, SR_TAG_WHITE_LEVEL, LONG, 1023);
    loaded found = save_and_load(file);
    for (int cell = 0; cell < 4; cell++)
        assert_near(light_at(&found, cell % 2, cell / 2, 0), (63 - blacks[cell]) / (1023 - 64.31),
                    1e-5);
    assert_true(light_at(&found, 4, 4, 0) >= 1);
    unload(&found);
}

static void the_table_comes_before_black_and_repeats_its_end(void **state)
{
    (void)state;
    dng *file = plain_dng(1);
    for (int x = 0; x < 6; x++)
        *number_at(file, x, 0, 0) = x;
    SET(file, raw, SR_TAG_LINEARIZATION_TABLE, SHORT, 90, 100, 400, 1100);
    SET(file, raw, SR_TAG_BLACK_LEVEL, LONG, 100);
    SET(file, raw, SR_TAG_WHITE_LEVEL, LONG, 1100);
    loaded found = save_and_load(file);
    const double expected[] = {-0.01, 0, 0.3, 1, 1, 1};
    for (int x = 0; x < 6; x++)
        assert_near(light_at(&found, x, 0, 0), expected[x], 1e-12);
    unload(&found);
}

static void each_plane_has_its_own_levels(void **state)
{
    (void)state;
    const double blacks[] = {100, 0, 300}, whites[] = {4100, 16000, 9300};
    dng *file = plain_dng(3);
    for (int c = 0; c < 3; c++) {
        *number_at(file, 0, 0, c) = blacks[c] + (whites[c] - blacks[c]) / 4;
        *number_at(file, 1, 0, c) = whites[c];
        *number_at(file, 2, 0, c) = whites[c] - 1;
    }
    set_numbers(file, &file->raw, SR_TAG_BLACK_LEVEL, LONG, blacks, 3);
    set_numbers(file, &file->raw, SR_TAG_WHITE_LEVEL, LONG, whites, 3);
    loaded found = save_and_load(file);
    for (int c = 0; c < 3; c++) {
        assert_near(light_at(&found, 0, 0, c), 0.25, 2e-5);
        assert_true(light_at(&found, 1, 0, c) >= 1 && light_at(&found, 2, 0, c) < 1);
    }
    unload(&found);
}

static void colour_tags_arrive_whole(void **state)
{
    (void)state;
    dng *file = new_dng(SIDE, SIDE, 1, (dng_layout){.sub_ifd = true, .big_endian = true});
    SET(file, first, SR_TAG_CALIBRATION_ILLUMINANT_1, SHORT, 17);
    SET(file, first, SR_TAG_CALIBRATION_ILLUMINANT_1 + 1, SHORT, SR_LIGHT_D65);
    SET(file, first, SR_TAG_COLOR_MATRIX_1 + 1, SRATIONAL, 2, -0.5, 0, 0, 1, 0, 0, 0, 1);
    SET(file, first, SR_TAG_FORWARD_MATRIX_1 + 1, SRATIONAL, 0.9, 0, 0, 0, 1, 0, 0, 0, 0.8);
    SET(file, first, SR_TAG_CAMERA_CALIBRATION_1, SRATIONAL, 1.1, 0, 0, 0, 1, 0, 0, 0, 1);
    SET(file, first, SR_TAG_ANALOG_BALANCE, RATIONAL, 1, 1, 1.5);
    SET(file, first, SR_TAG_BASELINE_EXPOSURE, SRATIONAL, 1.5);
    SET(file, first, SR_TAG_BASELINE_EXPOSURE_OFFSET, SRATIONAL, -2);
    OMIT(file, first, SR_TAG_AS_SHOT_NEUTRAL);
    SET(file, first, SR_TAG_AS_SHOT_WHITE_XY, RATIONAL, 0.34, 0.35);
    SET(file, first, SR_TAG_NOISE_PROFILE, DOUBLE, 1e-4, 1e-6, 2e-4, 2e-6, 3e-4, 3e-6);
    loaded found = save_and_load(file);
    const sr_color_tags *color = &found.frame->color;
    assert_int_equal(color->illuminant_count, 2);
    assert_int_equal(color->illuminants[0].illuminant, 17);
    assert_near(color->illuminants[0].calibration[0], 1.1, 1e-6);
    assert_near(color->illuminants[1].forward[8], 0.8, 1e-6);
    assert_near(found.info.xyz_to_camera[1], -0.5, 1e-6);
    assert_near(color->analog_balance[2], 1.5, 1e-6);
    assert_near(color->baseline_exposure, -0.5, 1e-6);
    assert_near(color->white_xy[1], 0.35, 1e-6);
    assert_near(found.info.noise_scale[2], 3e-4, 1e-10);
    assert_near(found.info.noise_offset[1], 2e-6, 1e-12);
    assert_int_equal(warning_count, 0);
    unload(&found);
}

static void capture_tags_arrive_whole(void **state)
{
    (void)state;
    dng *file = plain_dng(1);
    set_text(&file->first, SR_TAG_MAKE, "ACME CORPORATION");
    set_text(&file->first, SR_TAG_MODEL, "Acme One   ");
    set_text(&file->first, SR_TAG_ARTIST, "Zo\xc3\xab \"Z\"");
    SET(file, first, SR_TAG_F_NUMBER, RATIONAL, 1.8);
    SET(file, first, SR_TAG_ISO, SHORT, 65535);
    SET(file, exif, SR_TAG_RECOMMENDED_EXPOSURE_INDEX, LONG, 102400);
    set_text(&file->exif, SR_TAG_DATE_TIME_ORIGINAL, "2001:09:09 01:46:40");
    set_text(&file->exif, SR_TAG_SUBSECOND_ORIGINAL, "025");
    set_text(&file->gps, 1, "S");
    SET(file, gps, 2, RATIONAL, 33, 30, 36);
    set_text(&file->gps, 3, "E");
    SET(file, gps, 4, RATIONAL, 151, 15, 0);
    SET(file, gps, 5, BYTE, 1);
    SET(file, gps, 6, RATIONAL, 12.5);
    SET(file, raw, SR_TAG_DEFAULT_CROP_ORIGIN, RATIONAL, 2.75, 1);
    SET(file, raw, SR_TAG_DEFAULT_CROP_SIZE, RATIONAL, 17, 400);
    SET(file, first, SR_TAG_ORIENTATION, SHORT, 9);
    loaded found = save_and_load(file);
    const sr_capture_tags *capture = &found.frame->capture;
    assert_string_equal(found.info.camera, "Acme One");
    assert_string_equal(capture->notes.creators, "Zo\xc3\xab \"Z\"");
    assert_near(found.info.exposure_time, 0.01, 1e-8);
    assert_near(found.info.f_number, 1.8, 1e-6);
    assert_near(found.info.iso, 102400, 0);
    assert_near(found.info.capture_time, 1e9 + 0.025, 1e-5);
    assert_true(capture->has_position && capture->has_altitude);
    assert_near(capture->latitude, -33.51, 1e-9);
    assert_near(capture->longitude, 151.25, 1e-9);
    assert_near(capture->altitude, -12.5, 0);
    assert_memory_equal(&found.frame->crop, &((superres_rect){3, 1, 17, SIDE - 1}),
                        sizeof(superres_rect));
    assert_int_equal(found.info.orientation, 1);
    unload(&found);
}

static void missing_tags_get_one_warning_for_the_burst(void **state)
{
    (void)state;
    mkdir("burst", 0700);
    for (char name[] = "burst/a"; name[6] < 'd'; name[6]++) {
        dng *file = plain_dng(1);
        OMIT(file, first, SR_TAG_AS_SHOT_NEUTRAL);
        OMIT(file, first, SR_TAG_COLOR_MATRIX_1);
        OMIT(file, exif, SR_TAG_EXPOSURE_TIME);
        save_dng(file, name);
    }
    loaded found = load("burst");
    assert_int_equal(warning_count, 1);
    assert_contains(heard, "white balance");
    assert_contains(heard, "colour matrix");
    assert_contains(heard, "exposure");
    assert_int_equal(found.frame->color.illuminant_count, 0);
    unload(&found);
}

static void zero_and_nan_are_replaced_with_a_warning(void **state)
{
    (void)state;
    const double absurd[] = {0, NAN};
    for (int i = 0; i < COUNT(absurd); i++) {
        dng *file = plain_dng(1);
        SET(file, first, SR_TAG_AS_SHOT_NEUTRAL, RATIONAL, absurd[i], 1, 1);
        SET(file, raw, SR_TAG_NOISE_PROFILE, DOUBLE, absurd[i], absurd[i]);
        SET(file, first, SR_TAG_BASELINE_EXPOSURE, SRATIONAL, absurd[i]);
        loaded found = save_and_load(file);
        assert_int_equal(warning_count, 1);
        assert_contains(heard, "white balance");
        assert_contains(heard, "noise profile");
        for (int c = 0; c < 3; c++)
            assert_true(found.info.neutral[c] == 0 && found.info.noise_scale[c] == 0);
        assert_true(found.frame->color.baseline_exposure == 0);
        unload(&found);
    }
}

static void monochrome_needs_no_colour_tags(void **state)
{
    (void)state;
    dng *file = plain_dng(1);
    set_mosaic(file, NULL);
    OMIT(file, first, SR_TAG_AS_SHOT_NEUTRAL);
    OMIT(file, first, SR_TAG_COLOR_MATRIX_1);
    loaded found = save_and_load(file);
    assert_true(found.info.channels == 1 && found.info.pattern_width == 0);
    assert_int_equal(warning_count, 0);
    unload(&found);
}

static void an_illuminant_may_be_given_by_its_spectrum(void **state)
{
    (void)state;
    buffer data = {.big_endian = true};
    put_number(&data, 1, 2);
    const int head[] = {41, 380, 1, 10, 1}; /* samples; the first's wavelength; their spacing */
    for (int i = 0; i < COUNT(head); i++)
        put_number(&data, (uint64_t)head[i], 4);
    for (int nanometres = 380; nanometres <= 780; nanometres += 10) { /* Planck's law for light A */
        put_number(
            &data,
            (uint64_t)(1e9 * pow(560.0 / nanometres, 5) / expm1(1.4388e7 / 2856 / nanometres)), 4);
        put_number(&data, 100000, 4);
    }
    dng *file = new_dng(SIDE, SIDE, 1, (dng_layout){.big_endian = true});
    SET(file, first, SR_TAG_CALIBRATION_ILLUMINANT_1, SHORT, SR_LIGHT_OTHER);
    set_bytes(&file->first, SR_TAG_ILLUMINANT_DATA_1, UNDEFINED, data.bytes, data.size);
    buffer_free(&data);
    loaded found = save_and_load(file);
    assert_near(found.frame->color.illuminants[0].light_xy[0], 0.4476, 0.003);
    assert_near(found.frame->color.illuminants[0].light_xy[1], 0.4074, 0.003);
    unload(&found);
}

static void a_sidecar_overrides_the_notes_that_it_states(void **state)
{
    (void)state;
    static const char sidecar[] =
        "<r:RDF xmlns:r='http://www.w3.org/1999/02/22-rdf-syntax-ns#'>"
        "<r:Description xmlns:x='http://ns.adobe.com/xap/1.0/' x:Rating='5' "
        "xmlns:d='http://purl.org/dc/elements/1.1/'>"
        "<x:Other><r:Description x:Rating='1'/></x:Other>"
        "<d:subject><r:Bag><r:li>A &amp; B</r:li><r:li><![CDATA[<C>]]></r:li></r:Bag></d:subject>"
        "</r:Description></r:RDF>";
    dng *file = new_dng(SIDE, SIDE, 1, (dng_layout){0});
    SET(file, first, SR_TAG_RATING, SHORT, 2);
    set_text(&file->first, SR_TAG_IMAGE_DESCRIPTION, "Dawn");
    write_file("a.xmp", sidecar, strlen(sidecar));
    loaded found = save_and_load(file);
    const sr_notes *notes = &found.frame->capture.notes;
    assert_int_equal(notes->rating, 5);
    assert_string_equal(notes->caption, "Dawn");
    assert_string_equal(notes->keywords, "A & B\n<C>\n");
    unload(&found);
}

static void a_sidecar_may_end_in_capitals(void **state)
{
    (void)state;
    static const char sidecar[] =
        "<r:Description xmlns:r='http://www.w3.org/1999/02/22-rdf-syntax-ns#' "
        "xmlns:x='http://ns.adobe.com/xap/1.0/' x:Rating='4'/>";
    write_file("a.XMP", sidecar, strlen(sidecar));
    loaded found = save_and_load(new_dng(SIDE, SIDE, 1, (dng_layout){0}));
    assert_int_equal(found.frame->capture.notes.rating, 4);
    unload(&found);
}

static void a_caption_keeps_its_lines_but_no_other_control(void **state)
{
    (void)state;
    dng *file = new_dng(SIDE, SIDE, 1, (dng_layout){0});
    set_text(&file->first, SR_TAG_IMAGE_DESCRIPTION, "Dawn\033[2J\nat sea");
    loaded found = save_and_load(file);
    assert_string_equal(found.frame->capture.notes.caption, "Dawn [2J\nat sea");
    unload(&found);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(black_pattern_and_deltas_start_at_the_active_area),
        SCRATCH_TEST(fractional_blacks_keep_their_fractions),
        SCRATCH_TEST(the_table_comes_before_black_and_repeats_its_end),
        SCRATCH_TEST(each_plane_has_its_own_levels),
        SCRATCH_TEST(colour_tags_arrive_whole),
        SCRATCH_TEST(capture_tags_arrive_whole),
        SCRATCH_TEST(missing_tags_get_one_warning_for_the_burst),
        SCRATCH_TEST(zero_and_nan_are_replaced_with_a_warning),
        SCRATCH_TEST(monochrome_needs_no_colour_tags),
        SCRATCH_TEST(an_illuminant_may_be_given_by_its_spectrum),
        SCRATCH_TEST(a_sidecar_overrides_the_notes_that_it_states),
        SCRATCH_TEST(a_sidecar_may_end_in_capitals),
        SCRATCH_TEST(a_caption_keeps_its_lines_but_no_other_control),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

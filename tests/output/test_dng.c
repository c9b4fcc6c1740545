/* Merged DNGs and single frames, read back. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <tiffio.h>

#include "color/camera.h"
#include "io/frames.h"
#include "io/read/lossless_jpeg.h"
#include "io/write/lossless_jpeg.h"
#include "io/write/save.h"
#include "support.h"

static superres_frames *load(const char *path)
{
    superres_frames *frames;
    assert_int_equal(superres_frames_create(NULL, &frames, NULL), SUPERRES_OK);
    assert_int_equal(superres_frames_add_path(frames, path, false, NULL), SUPERRES_OK);
    assert_int_equal(superres_frames_decode(frames, 0, false, NULL), SUPERRES_OK);
    return frames;
}

static sr_frame tags_of(const char *path)
{
    superres_frames *frames = load(path);
    const sr_source source = sr_frames_source(frames);
    const sr_frame frame = *source.get(source.owner, 0).frame;
    superres_frames_destroy(frames);
    return frame;
}

static void assert_floats(const float *found, const float *expected, int count)
{
    for (int i = 0; i < count; i++)
        assert_true(fabsf(found[i] - expected[i]) <= 1e-5f * fabsf(expected[i]));
}

/* Compares with `fill_row`, as shares of the range between the levels. */
static void assert_samples(const char *path, int width, int height, float black, float white)
{
    superres_frames *frames = load(path);
    superres_frame_info info = {.size = sizeof info};
    assert_int_equal(superres_frames_describe(frames, 0, &info, NULL), SUPERRES_OK);
    assert_int_equal(info.width, width);
    assert_int_equal(info.height, height);
    uint16_t *row = calloc(6 * (size_t)width, sizeof *row), *expected = row + 3 * width;
    for (int y = 0; y < height; y++) {
        const superres_rect line = {0, y, width, 1};
        assert_int_equal(superres_frames_read(frames, 0, &line, row, 6 * (size_t)width, NULL),
                         SUPERRES_OK);
        fill_row(SUPERRES_RGB16, width, y, expected);
        for (int i = 0; i < info.channels * width; i++)
            assert_true(fabsf((row[i] - info.black) / (info.white - info.black) -
                              (expected[i] - black) / (white - black)) < 1e-5f);
    }
    free(row);
    superres_frames_destroy(frames);
}

static void a_merge_keeps_its_pixels_and_the_camera_s_color(void **state)
{
    (void)state;
    sr_frame frame = tagged_frame();
    sr_illuminant_tags *lights = frame.color.illuminants;
    lights[1] = (sr_illuminant_tags){
        .illuminant = 17,
        .xyz_to_camera = {0.78f, -0.17f, -0.01f, -0.35f, 1.10f, 0.29f, -0.03f, 0.11f, 0.68f},
        .forward = {0.65f, 0.15f, 0.16f, 0.27f, 0.78f, -0.05f, 0.03f, -0.25f, 1.04f},
        .calibration = {1.02f, 0, 0, 0, 1, 0, 0, 0, 0.97f},
    };
    memcpy(lights[0].forward, lights[1].forward, sizeof lights[0].forward);
    memcpy(frame.color.analog_balance, (float[]){1.25f, 1, 1.5f},
           sizeof frame.color.analog_balance);
    frame.color.illuminant_count = 2;
    frame.color.baseline_exposure = -0.5f;
    frame.info.orientation = 6;
    const test_picture test = {.width = 1301,
                               .height = 299,
                               .reference = &frame,
                               .headroom = 16,
                               .settings = {.color = SUPERRES_COLOR_PROPHOTO, .exposure = 1}};
    assert_int_equal(save_picture("out.dng", test, NULL), SUPERRES_OK);

    assert_samples("out.dng", test.width, test.height, 0, UINT16_MAX);
    const sr_frame found = tags_of("out.dng");
    assert_int_equal(found.info.orientation, 6);
    assert_int_equal(found.color.illuminant_count, 2);
    for (int i = 0; i < 2; i++) {
        assert_int_equal(found.color.illuminants[i].illuminant, lights[i].illuminant);
        assert_floats(found.color.illuminants[i].xyz_to_camera, lights[i].xyz_to_camera, 9);
        assert_floats(found.color.illuminants[i].forward, lights[i].forward, 9);
    }
    assert_floats(found.color.illuminants[1].calibration, lights[1].calibration, 9);
    assert_floats(found.color.analog_balance, frame.color.analog_balance, 3);
    assert_floats(found.info.neutral, frame.info.neutral, 3);
    assert_floats(&found.color.baseline_exposure, (float[]){-0.5f + 4 + 1}, 1);
}

static void a_chosen_white_balance_becomes_the_shot_s(void **state)
{
    (void)state;
    const test_picture test = {
        .settings = {.balance = SUPERRES_BALANCE_KELVIN, .kelvin = 3200, .tint = -12}};
    assert_int_equal(save_picture("out.dng", test, NULL), SUPERRES_OK);
    const sr_frame found = tags_of("out.dng");
    float kelvin, tint;
    sr_neutral_to_kelvin(&found, found.info.neutral, &kelvin, &tint);
    assert_true(fabsf(kelvin - 3200) < 1 && fabsf(tint + 12) < 0.1f);
}

static void the_preview_shows_the_picture(void **state)
{
    (void)state;
    enum { WIDTH = 601, HEIGHT = 24 };
    const sr_frame frame = {.info.channels = 3, .color.already_toned = true};
    const test_picture test = {
        .width = 2 * WIDTH - 1, .height = 2 * HEIGHT - 1, .band_rows = 7, .reference = &frame};
    assert_int_equal(save_picture("out.dng", test, NULL), SUPERRES_OK);
    TIFFSetWarningHandler(NULL);
    TIFF *tiff = TIFFOpen("out.dng", "r");
    uint16_t count = 0;
    uint64_t *offsets = NULL;
    assert_true(TIFFGetField(tiff, TIFFTAG_SUBIFD, &count, &offsets) &&
                TIFFSetSubDirectory(tiff, offsets[0]));
    static uint32_t pixels[WIDTH * HEIGHT];
    assert_true(TIFFReadRGBAImageOriented(tiff, WIDTH, HEIGHT, pixels, ORIENTATION_TOPLEFT, 1));
    TIFFClose(tiff);
    double error = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const double green = test_sample(2 * (i % WIDTH), 2 * (i / WIDTH), 1);
        error += fabs(TIFFGetG(pixels[i]) - 255 * (1.055 * pow(green, 1 / 2.4) - 0.055));
    }
    assert_true(error / (WIDTH * HEIGHT) < 3);
}

enum { FRAME_WIDTH = 75, FRAME_HEIGHT = 66 };
static uint16_t frame_samples[FRAME_HEIGHT][3 * FRAME_WIDTH];

static superres_frame_info frame_info(int channels, int pattern_width, int pattern_height)
{
    superres_frame_info info = tagged_frame().info;
    info.width = FRAME_WIDTH;
    info.height = FRAME_HEIGHT;
    info.channels = channels;
    info.pattern_width = pattern_width;
    info.pattern_height = pattern_height;
    for (int i = 0; i < pattern_width * pattern_height; i++)
        info.pattern[i] = (uint8_t)((i + i / 4) % 3);
    for (int c = 0; c < 3; c++) {
        info.noise_scale[c] = 1e-4f * (float)(c + 1);
        info.noise_offset[c] = 1e-7f;
    }
    info.white = 65000;
    info.orientation = 8;
    info.capture_time = 1700000000.25;
    return info;
}

static void a_frame_comes_back(void **state)
{
    (void)state;
    for (int y = 0; y < FRAME_HEIGHT; y++)
        fill_row(SUPERRES_RGB16, FRAME_WIDTH, y, frame_samples[y]);
    const superres_frame_info kinds[] = {frame_info(1, 2, 2), frame_info(1, 6, 6),
                                         frame_info(1, 4, 2), frame_info(3, 0, 0),
                                         frame_info(1, 0, 0)};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        const superres_frame_info *info = &kinds[i];
        assert_int_equal(
            superres_save_frame(info, *frame_samples, sizeof *frame_samples, "frame.dng", NULL),
            SUPERRES_OK);
        assert_samples("frame.dng", FRAME_WIDTH, FRAME_HEIGHT, info->black, info->white);
        const superres_frame_info found = tags_of("frame.dng").info;
        const bool has_color = info->channels == 3 || info->pattern_width > 0;
        assert_int_equal(found.channels, info->channels);
        assert_int_equal(found.pattern_width, info->pattern_width);
        assert_memory_equal(found.pattern, info->pattern, sizeof info->pattern);
        assert_int_equal(found.orientation, 8);
        assert_true(found.capture_time == info->capture_time);
        assert_floats(&found.exposure_time, &info->exposure_time, 1);
        assert_floats(found.noise_scale, info->noise_scale, has_color ? 3 : 1);
        assert_floats(found.neutral, info->neutral, has_color ? 3 : 0);
    }
}

static void a_senseless_frame_is_refused(void **state)
{
    (void)state;
    superres_frame_info faulty[] = {frame_info(2, 0, 0), frame_info(3, 2, 2), frame_info(1, 2, 0),
                                    frame_info(1, 2, 2), frame_info(1, 2, 2), frame_info(1, 2, 2),
                                    frame_info(3, 0, 0)};
    faulty[3].pattern[3] = 3;
    faulty[4].black = NAN;
    faulty[5].height = 0;
    faulty[6].width++;
    for (size_t i = 0; i < sizeof faulty / sizeof *faulty; i++) {
        superres_error error;
        assert_failure(superres_save_frame(&faulty[i], *frame_samples, sizeof *frame_samples,
                                           "frame.dng", &error),
                       &error, SUPERRES_ERROR_ARGUMENT, "frame.dng");
    }
    assert_int_equal(count_files(), 0);
}

static void compressed_tiles_hold_the_same_pixels(void **state)
{
    (void)state;
    const test_picture tests[] = {{.width = 531, .height = 300, .band_rows = 37, .padding = 6},
                                  {.width = 32, .height = 32},
                                  {.width = 17, .height = 257, .band_rows = 300}};
    for (size_t i = 0; i < sizeof tests / sizeof *tests; i++) {
        test_picture test = tests[i];
        test.options.compress = true;
        assert_int_equal(save_picture("out.dng", test, NULL), SUPERRES_OK);
        assert_non_null(strstr(tags_of("out.dng").info.encoding, "lossless JPEG tiles"));
        assert_samples("out.dng", test.width, test.height, 0, UINT16_MAX);
    }
}

static void lossless_jpeg_takes_any_differences(void **state)
{
    (void)state;
    enum { WIDTH = 128, HEIGHT = 64, COUNT = 3 * WIDTH * HEIGHT };
    static uint16_t pixels[COUNT], found[COUNT];
    uint32_t seed = 1;
    for (int kind = 0; kind < 4; kind++) { /* flat; steps of 32768; noise; ever rarer sizes */
        for (int i = 0; i < COUNT; i++) {
            seed = seed * 1664525 + 1013904223;
            const int rare = (1 << __builtin_clz(seed | 1 << 16)) + (i < 3 ? 0 : pixels[i - 3]);
            pixels[i] =
                (uint16_t)((int[]){1 << 15, i / 3 % 2 << 15, (int)(seed >> 16), rare}[kind]);
        }
        size_t size;
        uint8_t *stream = sr_encode_lossless_jpeg(pixels, 3 * WIDTH, WIDTH, HEIGHT, &size);
        stream = realloc(stream, size + SR_LOSSLESS_JPEG_PADDING);
        sr_lossless_jpeg *decoder;
        assert_int_equal(sr_lossless_jpeg_open(stream, size, &decoder, NULL), SUPERRES_OK);
        assert_int_equal(sr_lossless_jpeg_read(decoder, found, COUNT, NULL), SUPERRES_OK);
        assert_memory_equal(found, pixels, sizeof pixels);
        sr_lossless_jpeg_close(decoder);
        free(stream);
    }
}

static void a_calibration_holds_only_under_its_signature_but_is_passed_on(void **state)
{
    (void)state;
    sr_frame frame = tagged_frame();
    const sr_vec3 plain = sr_neutral_of_white(&frame.color, sr_d50());
    memcpy(frame.color.illuminants[0].calibration, (float[]){1.25f, 0, 0, 0, 1, 0, 0, 0, 1},
           sizeof(float[9]));
    strcpy(frame.color.camera_signature, "com.acme");
    for (int matches = 0; matches < 2; matches++) {
        memcpy(frame.color.profile_signature, matches ? "com.acme" : "org.else", sizeof "com.acme");
        assert_int_equal(save_picture("out.dng", (test_picture){.reference = &frame}, NULL),
                         SUPERRES_OK);
        const sr_frame found = tags_of("out.dng");
        assert_string_equal(found.color.camera_signature, "com.acme");
        assert_floats(found.color.illuminants[0].calibration, (float[]){1.25f}, 1);
        const double gain = sr_neutral_of_white(&found.color, sr_d50()).v[0] / plain.v[0];
        assert_true(fabs(gain - (matches ? 1.25 : 1)) < 1e-4);
    }
}

static void an_illuminant_given_by_its_colour_is_blended_like_a_named_one(void **state)
{
    (void)state;
    sr_frame named = tagged_frame();
    named.color.illuminant_count = 2;
    named.color.illuminants[1] = (sr_illuminant_tags){
        .illuminant = 17,
        .xyz_to_camera = {0.78f, -0.17f, -0.01f, -0.35f, 1.10f, 0.29f, -0.03f, 0.11f, 0.68f}};
    sr_frame other = named;
    other.color.illuminants[1].illuminant = 255;
    memcpy(other.color.illuminants[1].light_xy, (float[]){0.4476f, 0.4074f}, sizeof(float[2]));
    assert_int_equal(save_picture("out.dng", (test_picture){.reference = &other}, NULL),
                     SUPERRES_OK);
    const sr_frame found = tags_of("out.dng");
    TIFF *tiff = TIFFOpen("out.dng", "r");
    uint8_t *oldest_reader;
    assert_true(TIFFGetField(tiff, TIFFTAG_DNGBACKWARDVERSION, &oldest_reader));
    assert_int_equal(oldest_reader[1], 6);
    TIFFClose(tiff);
    const sr_chromaticity warm = {0.42, 0.40};
    assert_true(fabs(sr_neutral_of_white(&found.color, warm).v[0] -
                     sr_neutral_of_white(&named.color, warm).v[0]) < 1e-3);
}

static void a_developed_picture_stays_output_referred(void **state)
{
    (void)state;
    sr_frame frame = tagged_frame();
    frame.color = (sr_color_tags){.already_toned = true};
    assert_int_equal(save_picture("out.dng", (test_picture){.reference = &frame}, NULL),
                     SUPERRES_OK);
    const sr_frame found = tags_of("out.dng");
    assert_true(found.color.already_toned);
    assert_floats(found.color.white_xy, (float[]){(float)sr_d50().x, (float)sr_d50().y}, 2);
    const sr_vec3 neutral = sr_neutral_of_white(&found.color, sr_d50());
    for (int c = 0; c < 3; c++)
        assert_true(fabs(neutral.v[c] - frame.info.neutral[c]) < 1e-4);
}

static void a_lens_without_a_name_is_named_by_its_range(void **state)
{
    (void)state;
    sr_frame frame = tagged_frame();
    frame.capture.lens[0] = '\0';
    memcpy(frame.capture.lens_range, (float[]){18, 55, 3.5f, 5.6f}, sizeof(float[4]));
    assert_int_equal(save_picture("out.dng", (test_picture){.reference = &frame}, NULL),
                     SUPERRES_OK);
    const sr_frame found = tags_of("out.dng");
    assert_string_equal(found.capture.lens, "18-55mm f/3.5-5.6");
    assert_floats(found.capture.lens_range, frame.capture.lens_range, 4);
}

static void count_warning(void *user, superres_severity severity, const char *text)
{
    *(int *)user += severity == SUPERRES_WARNING && strstr(text, "Lightroom");
}

static void a_dng_too_large_for_lightroom_is_warned_of(void **state)
{
    (void)state;
    int warnings = 0;
    const superres_listener listener = {.user = &warnings, .message = count_warning};
    for (int i = 0; i < 4; i++) {
        const sr_picture picture = {.width = 32000, .height = 16000 + i % 2};
        sr_tell_if_huge(&(sr_file_format){.is_raw = i >= 2}, &picture, &listener);
        assert_int_equal(warnings, i == 3);
    }
}

static void every_format_gives_its_notes_back(void **state)
{
    (void)state;
    static const char *const names[] = {"out.tif", "out.png", "out.jpg", "out.dng"};
    sr_frame frame = tagged_frame();
    sr_notes *notes = &frame.capture.notes;
    memset(notes->caption, '&', sizeof notes->caption - 1);
    for (size_t i = 0; i + 2 < sizeof notes->keywords; i += 2)
        memcpy(notes->keywords + i, "&\n", 3);
    memcpy(notes->hierarchy, notes->keywords, sizeof notes->hierarchy);
    memcpy(notes->creators, notes->keywords, sizeof notes->creators - 2);
    memset(notes->title, '&', sizeof notes->title - 1);
    memset(notes->label, '&', sizeof notes->label - 1);
    memset(notes->rights, '&', sizeof notes->rights - 1);
    notes->is_undistorted = true;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        assert_int_equal(save_picture(names[i], (test_picture){.reference = &frame}, NULL),
                         SUPERRES_OK);
        const sr_frame found = tags_of(names[i]);
        assert_memory_equal(&found.capture.notes, notes, sizeof *notes);
        assert_floats(&found.capture.exposure_bias, &frame.capture.exposure_bias, 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(a_merge_keeps_its_pixels_and_the_camera_s_color),
        folder_test(a_chosen_white_balance_becomes_the_shot_s),
        folder_test(the_preview_shows_the_picture),
        folder_test(a_frame_comes_back),
        folder_test(a_senseless_frame_is_refused),
        folder_test(compressed_tiles_hold_the_same_pixels),
        folder_test(lossless_jpeg_takes_any_differences),
        folder_test(a_calibration_holds_only_under_its_signature_but_is_passed_on),
        folder_test(an_illuminant_given_by_its_colour_is_blended_like_a_named_one),
        folder_test(a_developed_picture_stays_output_referred),
        folder_test(a_lens_without_a_name_is_named_by_its_range),
        cmocka_unit_test(a_dng_too_large_for_lightroom_is_warned_of),
        folder_test(every_format_gives_its_notes_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Merged DNGs and single frames, read back. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <tiffio.h>

#include "io/frames.h"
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
        17,
        {0.78f, -0.17f, -0.01f, -0.35f, 1.10f, 0.29f, -0.03f, 0.11f, 0.68f},
        {0.65f, 0.15f, 0.16f, 0.27f, 0.78f, -0.05f, 0.03f, -0.25f, 1.04f},
        {1.02f, 0, 0, 0, 1, 0, 0, 0, 0.97f},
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(a_merge_keeps_its_pixels_and_the_camera_s_color),
        folder_test(a_chosen_white_balance_becomes_the_shot_s),
        folder_test(the_preview_shows_the_picture),
        folder_test(a_frame_comes_back),
        folder_test(a_senseless_frame_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

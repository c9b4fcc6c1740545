/* From generated files to the merged picture, in linear sRGB, which is also the camera's colour. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "dng_writer.h"

enum { WIDTH = 97, HEIGHT = 67, PATCH = 32 };

typedef double scene(int x, int y, int color);

typedef struct {
    int width, height, margin; /* the last is masked, above and to the left */
    const char *mosaic;        /* NULL for three planes */
    int bits;
    double black, exposure, neutral[3];
    double noise; /* counts, from least to most */
} camera;

static const camera usual = {WIDTH, HEIGHT, 0, "RG/GB", 14, 512, 1, {0.5, 1, 0.625}, 0};

static dng *shoot(camera shot, scene *light)
{
    static uint32_t draws;
    const int margin = shot.margin, planes = shot.mosaic ? 1 : 3;
    const double white = ldexp(1, shot.bits) - 1;
    dng *file =
        new_dng(shot.width + margin, shot.height + margin, planes, (dng_layout){.bits = shot.bits});
    for (int i = 0; i < shot.width * shot.height * planes; i++) {
        const int x = i / planes % shot.width, y = i / planes / shot.width;
        const int color = shot.mosaic ? mosaic_color(shot.mosaic, x, y) : i % planes;
        const double counts =
            light(x, y, color) * shot.exposure * shot.neutral[color] * (white - shot.black);
        const double noise = shot.noise * (scramble(draws++) / 0x1p32 - 0.5);
        *number_at(file, x + margin, y + margin, i % planes) =
            fmin(fmax(shot.black + counts + noise, 0), white);
    }
    set_mosaic(file, shot.mosaic);
    SET(file, raw, SR_TAG_ACTIVE_AREA, LONG, margin, margin, shot.height + margin,
        shot.width + margin);
    SET(file, raw, SR_TAG_BLACK_LEVEL, LONG, shot.black);
    SET(file, exif, SR_TAG_EXPOSURE_TIME, RATIONAL, shot.exposure / 100);
    set_numbers(file, &file->first, SR_TAG_AS_SHOT_NEUTRAL, RATIONAL, shot.neutral, 3);
    const double r = shot.neutral[0], b = shot.neutral[2];
    SET(file, first, SR_TAG_COLOR_MATRIX_1, SRATIONAL, 3.2406 * r, -1.5372 * r, -0.4986 * r,
        -0.9689, 1.8758, 0.0415, 0.0557 * b, -0.2040 * b, 1.0570 * b);
    return file;
}

static void save_frame(dng *file, int index)
{
    char name[32];
    mkdir("burst", 0700);
    snprintf(name, sizeof name, "burst/%03d.dng", index);
    save_dng(file, name);
}

/* Of the folder "burst", at its own size, with the first frame as the reference. */
static superres_image merge(void)
{
    superres_frames *frames = open_frames("burst");
    superres_context *context;
    superres_burst *burst;
    superres_error error;
    superres_settings settings;
    superres_settings_init(&settings, sizeof settings);
    settings.scale = 1;
    settings.reference = 0;
    settings.sharpen = 0;
    settings.color = SUPERRES_COLOR_LINEAR;
    const superres_context_options options = {.size = sizeof options,
                                              .backend = SUPERRES_BACKEND_CPU};
    assert_ok(superres_context_create(&options, &context, &error), &error);
    assert_ok(superres_burst_create(context, frames, &settings, NULL, &burst, &error), &error);
    superres_image picture = {.format = SUPERRES_RGB_FLOAT};
    superres_burst_size(burst, &picture.width, &picture.height);
    picture.stride = (size_t)picture.width * 3 * sizeof(float);
    picture.pixels = calloc(picture.stride, (size_t)picture.height);
    assert_ok(superres_burst_render(burst, 0, 0, &picture, &error), &error);
    superres_burst_destroy(burst);
    superres_context_destroy(context);
    superres_frames_destroy(frames);
    return picture;
}

static double value_at(superres_image picture, int x, int y, int color)
{
    return ((const float *)picture.pixels)[(y * picture.width + x) * 3 + color];
}

/* Six patches, the last ones reaching to the edges. */
static double chart(int x, int y, int color)
{
    static const double patches[2][3][3] = {{{0.5, 0.1, 0.1}, {0.1, 0.4, 0.1}, {0.1, 0.1, 0.6}},
                                            {{0.18, 0.18, 0.18}, {0.6, 0.5, 0.1}, {0.1, 0.4, 0.5}}};
    return patches[y >= PATCH][(x >= PATCH) + (x >= 2 * PATCH)][color];
}

static bool far_from_patch_edges(int x, int y)
{
    return abs(x - PATCH) > 10 && abs(x - 2 * PATCH) > 10 && abs(y - PATCH) > 10;
}

/* To the last row and column. */
static void assert_merges_to(scene *light, double tolerance)
{
    const superres_image picture = merge();
    for (int y = 0; y < picture.height; y++)
        for (int x = 0; x < picture.width; x++)
            for (int c = 0; c < 3 && (light != chart || far_from_patch_edges(x, y)); c++)
                assert_near(value_at(picture, x, y, c), light(x, y, c), tolerance);
    free(picture.pixels);
}

static void a_chart_in_every_mosaic(void **state)
{
    (void)state;
    const char *mosaics[] = {"RG/GB", "GR/BG", "GB/RG", "BG/GR", X_TRANS, "RRGG/RRGG/GGBB/GGBB",
                             NULL};
    for (int i = 0; i < 2 * COUNT(mosaics); i++) {
        camera shot = usual;
        shot.mosaic = mosaics[i / 2];
        shot.margin = i % 2 * 3;
        save_frame(shoot(shot, chart), 0);
        assert_merges_to(chart, 0.01);
    }
}

static void the_smallest_frames_and_identical_ones(void **state)
{
    (void)state;
    camera shot = usual;
    shot.width = shot.height = 16;
    for (int i = 0; i < 3; i++)
        save_frame(shoot(shot, chart), i);
    assert_merges_to(chart, 0.002);
}

static double dark_ramp(int x, int y, int color)
{
    (void)y;
    (void)color;
    return 0.002 + 0.0002 * x;
}

static void a_dark_ramp_has_no_cast_at_any_black_level(void **state)
{
    (void)state;
    const double blacks[] = {0, 64, 512};
    for (int i = 0; i < COUNT(blacks); i++) {
        camera shot = usual;
        shot.black = blacks[i];
        shot.noise = 4;
        for (int frame = 0; frame < 4; frame++)
            save_frame(shoot(shot, dark_ramp), frame);
        const superres_image picture = merge();
        for (int x = 4; x < WIDTH - 4; x++) {
            for (int c = 0; c < 3; c++) {
                double sum = 0;
                for (int y = 0; y < HEIGHT; y++)
                    sum += value_at(picture, x, y, c);
                assert_near(sum / HEIGHT, dark_ramp(x, 0, c), 1e-4);
            }
        }
        free(picture.pixels);
    }
}

static void frames_of_8_bits_with_no_white_balance(void **state)
{
    (void)state;
    camera shot = usual;
    shot.bits = 8;
    shot.black = 0;
    for (int frame = 0; frame < 3; frame++) {
        dng *file = shoot(shot, chart);
        OMIT(file, first, SR_TAG_AS_SHOT_NEUTRAL);
        save_frame(file, frame);
    }
    assert_merges_to(chart, 0.015);
    assert_int_equal(warning_count, 1);
}

static double grey(int x, int y, int color)
{
    (void)x;
    (void)y;
    (void)color;
    return 0.4;
}

static double lens_gain(int cell, double u, double v)
{
    return (1 + u * (0.3 + 0.2 * cell)) * (1 + v * (0.6 - 0.1 * cell));
}

static double shaded_grey(int x, int y, int color)
{
    return grey(x, y, color) / lens_gain(y % 2 * 2 + x % 2, (x + 0.5) / WIDTH, (y + 0.5) / HEIGHT);
}

static void a_flat_field_under_gain_maps_comes_out_flat_and_grey(void **state)
{
    (void)state;
    for (int frame = 0; frame < 3; frame++) {
        dng *file = shoot(usual, shaded_grey);
        buffer list = {0};
        for (int cell = 0; cell < 4; cell++)
            add_gain_map(&list, WIDTH, HEIGHT, cell, lens_gain);
        set_opcodes(file, 2, &list);
        save_frame(file, frame);
    }
    /* The shading is steep here, a percent a pixel, and the rim has no neighbours beyond it. */
    const superres_image picture = merge();
    for (int i = 0; i < WIDTH * HEIGHT * 3; i++) {
        const int x = i / 3 % WIDTH, y = i / 3 / WIDTH;
        const bool on_rim = x < 4 || y < 4 || x >= WIDTH - 4 || y >= HEIGHT - 4;
        assert_near(value_at(picture, x, y, i % 3), grey(x, y, i % 3), on_rim ? 0.012 : 0.002);
    }
    free(picture.pixels);
}

static void each_orientation_of_the_default_crop(void **state)
{
    (void)state;
    /* Where the stored top left and top right corners are shown: 1 for right plus 2 for bottom. */
    const int corners[8][2] = {{0, 1}, {1, 0}, {3, 2}, {2, 3}, {0, 2}, {1, 3}, {3, 1}, {2, 0}};
    for (int i = 0; i < 8; i++) {
        dng *file = shoot(usual, chart);
        SET(file, first, SR_TAG_ORIENTATION, SHORT, i + 1);
        SET(file, raw, SR_TAG_DEFAULT_CROP_ORIGIN, LONG, 45, 3);
        SET(file, raw, SR_TAG_DEFAULT_CROP_SIZE, LONG, 41, 60);
        save_frame(file, 0);
        const superres_image picture = merge();
        assert_int_equal(picture.width, i < 4 ? 41 : 60);
        assert_int_equal(picture.height, i < 4 ? 60 : 41);
        for (int side = 0; side < 2; side++)
            for (int c = 0; c < 3; c++)
                assert_near(value_at(picture, corners[i][side] % 2 * (picture.width - 1),
                                     corners[i][side] / 2 * (picture.height - 1), c),
                            chart(45 + 40 * side, 3, c), 0.01);
        free(picture.pixels);
    }
}

static void each_frame_counts_by_its_own_tags(void **state)
{
    (void)state;
    const double exposures[] = {1, 4, 2, 4}, blacks[] = {512, 64, 0, 700};
    for (int frame = 0; frame < 4; frame++) {
        camera shot = usual;
        shot.exposure = exposures[frame];
        shot.black = blacks[frame];
        shot.noise = 8;
        dng *file = shoot(shot, chart);
        SET(file, first, SR_TAG_ORIENTATION, SHORT, 1 + 2 * frame);
        SET(file, exif, SR_TAG_ISO, SHORT, frame == 3 ? 400 : 100);
        if (frame == 3)
            SET(file, exif, SR_TAG_EXPOSURE_TIME, RATIONAL, 0.01);
        save_frame(file, frame);
    }
    assert_merges_to(chart, 0.01);
}

static void all_black_and_all_white_with_absurd_tags(void **state)
{
    (void)state;
    for (int white = 0; white <= 1; white++) {
        for (int frame = 0; frame < 3; frame++) {
            dng *file = shoot(usual, grey);
            fill(file, white ? 16383 : usual.black);
            SET(file, first, SR_TAG_AS_SHOT_NEUTRAL, RATIONAL, 0, NAN, 0);
            SET(file, raw, SR_TAG_NOISE_PROFILE, DOUBLE, white ? NAN : 0, 0);
            save_frame(file, frame);
        }
        const superres_image picture = merge();
        const double level = white ? fmax(value_at(picture, 0, 0, 1), 1) : 0;
        for (int i = 0; i < WIDTH * HEIGHT * 3; i++)
            assert_near(value_at(picture, i / 3 % WIDTH, i / 3 / WIDTH, i % 3), level, 0.01);
        free(picture.pixels);
    }
}

static void five_hundred_frames_with_64_descriptors(void **state)
{
    (void)state;
    camera shot = usual;
    shot.width = shot.height = 20;
    shot.noise = 40;
    for (int frame = 0; frame < 500; frame++) {
        shot.bits = frame % 2 ? 14 : 16;
        save_frame(shoot(shot, chart), frame);
    }
    struct rlimit before;
    getrlimit(RLIMIT_NOFILE, &before);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &(struct rlimit){64, before.rlim_max}), 0);
    assert_merges_to(chart, 0.002);
    setrlimit(RLIMIT_NOFILE, &before);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_chart_in_every_mosaic),
        SCRATCH_TEST(the_smallest_frames_and_identical_ones),
        SCRATCH_TEST(a_dark_ramp_has_no_cast_at_any_black_level),
        SCRATCH_TEST(frames_of_8_bits_with_no_white_balance),
        SCRATCH_TEST(a_flat_field_under_gain_maps_comes_out_flat_and_grey),
        SCRATCH_TEST(each_orientation_of_the_default_crop),
        SCRATCH_TEST(each_frame_counts_by_its_own_tags),
        SCRATCH_TEST(all_black_and_all_white_with_absurd_tags),
        SCRATCH_TEST(five_hundred_frames_with_64_descriptors)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Highlights, tone curves and exposure. */
#include <math.h>

#include "scene.h"

static const superres_settings DEFAULTS = {.saturation = 1};

static sr_rgb clipped(sr_rgb camera, float level)
{
    return (sr_rgb){fminf(camera.r, level), fminf(camera.g, level), fminf(camera.b, level)};
}

static float shown_grey(const sr_color_transform *transform, float level)
{
    return develop(transform, photograph(grey(level))).g;
}

static double srgb_decoded(double coded)
{
    return coded < 0.04045 ? coded / 12.92 : pow((coded + 0.055) / 1.055, 2.4);
}

/* Green clips first, then blue, then red. */
static void assert_ramp_stays_grey(superres_settings settings, float headroom)
{
    const sr_frame frame = daylight_camera();
    const sr_color_transform transform = transform_of(&frame, settings, headroom);
    float last = 0;
    for (int step = 0; step <= 400; step++) {
        const sr_rgb light = photograph(grey(headroom * (float)step / 100));
        const sr_rgb shown = develop(&transform, clipped(light, headroom));
        assert_color(shown, grey(shown.g), 1e-4 * (1 + shown.g));
        assert_true(shown.g >= last - 1e-4f);
        last = shown.g;
    }
}

static void a_grey_ramp_never_tints(void **state)
{
    (void)state;
    const superres_settings settings[] = {{.exposure = 0},
                                          {.exposure = -3},
                                          {.exposure = -1, .tone = SUPERRES_TONE_NONE},
                                          {.color = SUPERRES_COLOR_LINEAR}};
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        assert_ramp_stays_grey(settings[i], 1);
        assert_ramp_stays_grey(settings[i], 16);
    }
}

static void blown_areas_are_white(void **state)
{
    (void)state;
    const sr_rgb blown[] = {
        {1, 1, 1}, {0.99f, 0.97f, 1.03f}, {2.4f, 1.9f, 1.7f} /* a shaded corner */};
    const superres_settings settings[] = {{.balance = SUPERRES_BALANCE_SHOT},
                                          {.balance = SUPERRES_BALANCE_KELVIN, .kelvin = 2500},
                                          {.balance = SUPERRES_BALANCE_KELVIN, .kelvin = 12000}};
    sr_frame frame = daylight_camera();
    for (int variant = 0; variant < 27; variant++) {
        frame.color.baseline_exposure = 0.5f * (float)(variant % 3 - 1);
        const sr_color_transform transform = transform_of(&frame, settings[variant / 3 % 3], 1);
        assert_color(develop(&transform, blown[variant / 9]), grey(1), 1e-4);
    }
}

static void colors_approach_white_smoothly(void **state)
{
    (void)state;
    const sr_rgb lights[] = {{0.4f, 0.6f, 1}, {1, 0.6f, 0.2f}, {1, 0.85f, 0.7f}, {0.5f, 1, 0.4f}};
    const sr_frame frame = daylight_camera();
    const sr_color_transform transform = transform_of(&frame, DEFAULTS, 1);
    for (size_t i = 0; i < sizeof lights / sizeof *lights; i++) {
        sr_rgb last = {0};
        for (int step = 0; step <= 300; step++) {
            const float gain = 0.25f * exp2f((float)step / 50);
            const sr_rgb light = {gain * lights[i].r, gain * lights[i].g, gain * lights[i].b};
            const sr_rgb shown = develop(&transform, clipped(photograph(light), 1));
            if (step > 0)
                assert_color(shown, last, 0.025);
            assert_true(shown.g >= fminf(shown.r, shown.b) - 1e-3f); /* never pink */
            last = shown;
        }
        assert_color(last, grey(1), 1e-4);
    }
}

/* The red of amber glass clips long before its green. */
static void one_clipped_channel_does_not_take_over(void **state)
{
    (void)state;
    const sr_frame frame = daylight_camera();
    const sr_color_transform transform =
        transform_of(&frame, (superres_settings){.exposure = -2}, 1);
    assert_color(develop(&transform, (sr_rgb){1, 0.6f, 0.2f}),
                 develop(&transform, (sr_rgb){frame.info.neutral[0], 0.6f, 0.2f}), 1e-4);
}

static void the_default_tone_is_like_a_camera_s(void **state)
{
    (void)state;
    const sr_frame frame = daylight_camera();
    const sr_color_transform transform = transform_of(&frame, DEFAULTS, 1);
    assert_near(shown_grey(&transform, 0), 0, 0);
    assert_near(shown_grey(&transform, 0.1f) * 255, 116, 5);
    assert_near(shown_grey(&transform, 0.5f) * 255, 222, 8);
    assert_near(shown_grey(&transform, 1), 1, 1e-4);
    assert_false(sr_color_needs_scene(&DEFAULTS, 0));
}

static void a_finished_picture_comes_back_as_it_was(void **state)
{
    (void)state;
    const sr_frame frame = {.info.channels = 3, .color.already_toned = true};
    const sr_color_transform transform = transform_of(&frame, DEFAULTS, 1);
    const sr_rgb colors[] = {{1, 1, 0}, {0.9f, 0.95f, 1}, {0.5f, 0.02f, 0.3f}, {1, 1, 1}};
    for (size_t i = 0; i < sizeof colors / sizeof *colors; i++) {
        const sr_rgb linear = {(float)srgb_decoded(colors[i].r), (float)srgb_decoded(colors[i].g),
                               (float)srgb_decoded(colors[i].b)};
        assert_color(develop(&transform, linear), colors[i], 1e-4);
    }
}

enum { WALL = 96, WALL_ROWS = 64 };

/* What a row of a grey wall comes out as, 0 to 255, given its levels. */
static void show_wall(superres_settings settings, sr_scene scene, const float levels[WALL],
                      float shown[WALL])
{
    static sr_rgb pixels[WALL_ROWS * WALL];
    static sr_tone_curves curves;
    for (int n = 0; n < WALL_ROWS * WALL; n++)
        pixels[n] = photograph(grey(levels[n % WALL]));
    scene.pixels = pixels;
    scene.columns = WALL;
    scene.rows = WALL_ROWS;
    settings.saturation = 1;
    const sr_frame frame = daylight_camera();
    const sr_color_transform transform = sr_color_transform_for(&frame, &settings, &scene);
    sr_tone_map map = sr_make_local_tone(&transform, &settings, &scene, &curves);
    map.placement.u[1] = (float)(map.placement.columns - 1) / WALL;
    for (int x = 0; x < WALL; x++) {
        float rgb[3][SR_LANES] = {{pixels[x].r}, {pixels[x].g}, {pixels[x].b}};
        sr_apply_color(&transform, &map, x, 0, rgb);
        shown[x] = 255 * rgb[1][0];
    }
}

/* Whether the reference is the longest frame, the shortest or the middle one. */
static void every_stop_of_a_bracket_shows(void **state)
{
    (void)state;
    for (int above = 0; above <= 4; above += 2) {
        const sr_scene scene = {.headroom = (float)(1 << above), .range = 4};
        float levels[WALL], shown[WALL];
        for (int x = 0; x < WALL; x++)
            levels[x] = scene.headroom * exp2f((float)-x / 10);
        show_wall(DEFAULTS, scene, levels, shown);
        assert_near(shown[0], 255, 0.1);
        assert_true(shown[80] > 60);
        for (int x = 10; x < WALL; x++)
            assert_true(shown[x - 10] - shown[x] > 10);
    }
}

static void highlights_and_shadows_move_their_own_areas_without_halos(void **state)
{
    (void)state;
    const sr_scene scene = {.headroom = 1};
    float levels[WALL], plain[WALL], shown[WALL];
    for (int x = 0; x < WALL; x++)
        levels[x] = x < WALL / 2 ? 0.02f : 0.5f;
    show_wall(DEFAULTS, scene, levels, plain);
    for (int n = 0; n < 4; n++) {
        const float amount = n % 2 ? 1 : -1;
        const int moved = n < 2 ? 0 : WALL - 1, kept = WALL - 1 - moved;
        show_wall(n < 2 ? (superres_settings){.shadows = amount}
                        : (superres_settings){.highlights = amount},
                  scene, levels, shown);
        assert_true(amount * (shown[moved] - plain[moved]) > 15);
        assert_near(shown[kept], plain[kept], 3);
        for (int x = 0; x < WALL; x++)
            assert_near(shown[x], shown[x < WALL / 2 ? 0 : WALL - 1], 0.5);
    }
}

/* One curve for the whole picture would take contrast from what it lifts. */
static void lifted_shadows_keep_their_texture(void **state)
{
    (void)state;
    const superres_settings settings = {.color = SUPERRES_COLOR_LINEAR, .shadows = 1};
    float levels[WALL], shown[WALL];
    for (int x = 0; x < WALL; x++)
        levels[x] = x % 2 ? 0.036f : 0.027f;
    show_wall(settings, (sr_scene){.headroom = 1}, levels, shown);
    assert_true(shown[40] > 2 * 255 * levels[40]);
    assert_near(shown[41] / shown[40], levels[41] / levels[40], 0.08);
}

static void saturation_keeps_the_luminance(void **state)
{
    (void)state;
    const sr_frame frame = daylight_camera();
    const sr_rgb color = {0.4f, 0.2f, 0.1f};
    const float luminance = 0.2225f * color.r + 0.7169f * color.g + 0.0606f * color.b;
    for (int times = 0; times <= 2; times++) {
        const superres_settings settings = {.color = SUPERRES_COLOR_LINEAR,
                                            .saturation = (float)times};
        const sr_color_transform transform =
            sr_color_transform_for(&frame, &settings, &(sr_scene){.headroom = 1});
        const sr_rgb right = {sr_mix(luminance, color.r, (float)times),
                              sr_mix(luminance, color.g, (float)times),
                              sr_mix(luminance, color.b, (float)times)};
        assert_color(develop(&transform, photograph(color)), right, 1e-3);
    }
}

static void the_user_s_curve_passes_through_its_points(void **state)
{
    (void)state;
    const sr_frame frame = daylight_camera();
    const superres_settings settings = {
        .tone = SUPERRES_TONE_CURVE,
        .curve_points = 4,
        .curve = {{0, 0.1f}, {0.25f, 0.15f}, {0.3f, 0.6f}, {0.7f, 0.6f}}};
    const sr_color_transform transform = transform_of(&frame, settings, 1);
    for (int i = 0; i < settings.curve_points; i++)
        assert_near(shown_grey(&transform, (float)srgb_decoded(settings.curve[i].input)),
                    settings.curve[i].output, 1e-4);
    assert_near(shown_grey(&transform, 1), 1, 1e-4);
    for (int i = 0; i < 500; i++)
        assert_true(shown_grey(&transform, (float)(i + 1) / 500) >
                    shown_grey(&transform, (float)i / 500) - 1e-5f);
}

static void a_straight_curve_is_no_tone(void **state)
{
    (void)state;
    const sr_frame frame = daylight_camera();
    superres_settings settings = {.tone = SUPERRES_TONE_CURVE,
                                  .curve_points = SUPERRES_MAX_CURVE_POINTS};
    for (int i = 0; i < settings.curve_points; i++)
        settings.curve[i].input = settings.curve[i].output = (float)(i + 1) / 20;
    const sr_color_transform straight = transform_of(&frame, settings, 1);
    const sr_color_transform none =
        transform_of(&frame, (superres_settings){.tone = SUPERRES_TONE_NONE}, 1);
    const sr_rgb camera = photograph((sr_rgb){0.5f, 0.2f, 0.03f});
    assert_color(develop(&straight, camera), develop(&none, camera), 1e-4);
}

static float middle_with_automatic_exposure(float light)
{
    enum { COUNT = 301 };
    sr_rgb pixels[COUNT];
    for (int i = 0; i < COUNT; i++)
        pixels[i] = photograph(grey(light * exp2f((float)i / 75 - 2)));
    const sr_frame frame = daylight_camera();
    const sr_scene scene = {.pixels = pixels, .columns = COUNT, .rows = 1, .headroom = 1};
    const sr_color_transform transform =
        sr_color_transform_for(&frame, &(superres_settings){.auto_exposure = true}, &scene);
    return shown_grey(&transform, light);
}

static void automatic_exposure_evens_out_the_light(void **state)
{
    (void)state;
    assert_near(middle_with_automatic_exposure(0.002f), 0.42, 0.04);
    assert_near(middle_with_automatic_exposure(0.2f), middle_with_automatic_exposure(0.002f), 1e-3);
    assert_near(middle_with_automatic_exposure(0), 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_grey_ramp_never_tints),
        cmocka_unit_test(blown_areas_are_white),
        cmocka_unit_test(colors_approach_white_smoothly),
        cmocka_unit_test(one_clipped_channel_does_not_take_over),
        cmocka_unit_test(the_default_tone_is_like_a_camera_s),
        cmocka_unit_test(a_finished_picture_comes_back_as_it_was),
        cmocka_unit_test(every_stop_of_a_bracket_shows),
        cmocka_unit_test(highlights_and_shadows_move_their_own_areas_without_halos),
        cmocka_unit_test(lifted_shadows_keep_their_texture),
        cmocka_unit_test(saturation_keeps_the_luminance),
        cmocka_unit_test(the_user_s_curve_passes_through_its_points),
        cmocka_unit_test(a_straight_curve_is_no_tone),
        cmocka_unit_test(automatic_exposure_evens_out_the_light),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

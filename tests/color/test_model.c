/* From camera RGB to each colour space: the DNG model, white balance and the profiles. */
#include <lcms2.h>
#include <math.h>
#include <string.h>

#include "color/profile.h"
#include "color/temperature.h"
#include "scene.h"

static const superres_settings LINEAR = {.color = SUPERRES_COLOR_LINEAR, .saturation = 1};
static const sr_rgb CHART[] = {
    {0.17f, 0.08f, 0.05f}, {0.55f, 0.30f, 0.22f}, {0.11f, 0.19f, 0.33f},   {0.10f, 0.15f, 0.05f},
    {0.43f, 0.03f, 0.04f}, {0.06f, 0.29f, 0.07f}, {0.03f, 0.05f, 0.29f},   {0.80f, 0.57f, 0.01f},
    {0.18f, 0.18f, 0.18f}, {0.70f, 0.70f, 0.70f}, {0.002f, 0.002f, 0.002f}};
enum { PATCHES = sizeof CHART / sizeof *CHART };

static sr_rgb through(sr_mat3 matrix, sr_rgb color)
{
    float values[9];
    sr_mat3_to_floats(matrix, values);
    return sr_apply_matrix(values, color);
}

/* `extra` lies between what the daylight camera records and the samples. */
static void assert_chart_returns(const sr_frame *frame, sr_mat3 extra, double tolerance)
{
    const sr_color_transform transform = transform_of(frame, LINEAR, 1);
    const float scale = sr_brightest(through(extra, photograph(grey(1))));
    for (int i = 0; i < PATCHES; i++) {
        const sr_rgb camera = through(sr_mat3_scaled(extra, 1 / scale), photograph(CHART[i]));
        assert_color(develop(&transform, camera), CHART[i], tolerance);
    }
}

static void set_neutral(sr_frame *frame, sr_rgb neutral)
{
    memcpy(frame->info.neutral, &neutral, sizeof neutral);
}

static void a_chart_comes_back(void **state)
{
    (void)state;
    sr_frame frame = daylight_camera();
    assert_chart_returns(&frame, sr_mat3_identity(), 1e-4);

    set_neutral(&frame, grey(0));
    frame.color.white_xy[0] = 0.3127f;
    frame.color.white_xy[1] = 0.3290f;
    assert_chart_returns(&frame, sr_mat3_identity(), 1e-4);
}

static void calibration_and_analog_balance_are_undone(void **state)
{
    (void)state;
    const sr_mat3 calibration = {{1.05, 0.03, 0, 0, 1, -0.02, 0.04, 0, 0.93}};
    const sr_vec3 analog = {{1.5, 1, 1.2}};
    const sr_mat3 both = sr_mat3_product(sr_mat3_diagonal(analog), calibration);
    sr_frame frame = daylight_camera();
    const sr_mat3 forward =
        sr_balanced_to_d50(&frame.color, sr_vec3_from_floats(frame.info.neutral));
    sr_mat3_to_floats(calibration, frame.color.illuminants[0].calibration);
    sr_vec3_to_floats(analog, frame.color.analog_balance);
    set_neutral(&frame, through(both, photograph(grey(1))));
    assert_chart_returns(&frame, both, 1e-4);

    sr_mat3_to_floats(forward, frame.color.illuminants[0].forward);
    assert_chart_returns(&frame, both, 1e-4);
}

static void a_forward_matrix_is_preferred(void **state)
{
    (void)state;
    const float srgb_to_d50[9] = {0.4361f, 0.3851f, 0.1431f, 0.2225f, 0.7169f,
                                  0.0606f, 0.0139f, 0.0971f, 0.7139f};
    sr_frame frame = daylight_camera();
    memcpy(frame.color.illuminants[0].forward, srgb_to_d50, sizeof srgb_to_d50);
    const sr_color_transform transform = transform_of(&frame, LINEAR, 1);
    const float *neutral = frame.info.neutral;
    const sr_rgb camera = {0.4f * neutral[0], 0.2f * neutral[1], 0.1f * neutral[2]};
    assert_color(develop(&transform, camera), ((sr_rgb){0.4f, 0.2f, 0.1f}), 2e-4);
}

static void illuminants_blend_by_inverse_temperature(void **state)
{
    (void)state;
    const float warm[9] = {0.78f, -0.17f, -0.01f, -0.35f, 1.10f, 0.29f, -0.03f, 0.11f, 0.68f};
    const struct {
        double kelvin, share_of_warm;
    } lights[] = {{2200, 1}, {2850, 1}, {2 / (1 / 2850.0 + 1 / 6500.0), 0.5}, {6500, 0}, {9000, 0}};
    for (int warm_index = 0; warm_index < 2; warm_index++)
        for (size_t i = 0; i < sizeof lights / sizeof *lights; i++) {
            sr_color_tags tags = daylight_camera().color;
            const sr_mat3 blend =
                sr_mat3_mix(sr_mat3_from_floats(tags.illuminants[0].xyz_to_camera),
                            sr_mat3_from_floats(warm), lights[i].share_of_warm);
            tags.illuminant_count = 2;
            tags.illuminants[1] = tags.illuminants[0];
            tags.illuminants[warm_index].illuminant = 17;
            memcpy(tags.illuminants[warm_index].xyz_to_camera, warm, sizeof warm);

            const sr_chromaticity white =
                sr_white_of_temperature((sr_temperature){lights[i].kelvin, 0});
            const sr_chromaticity found =
                sr_white_of_neutral(&tags, sr_as_neutral(sr_mat3_apply(blend, sr_xyz_of(white))));
            assert_near(found.x, white.x, 1e-5);
            assert_near(found.y, white.y, 1e-5);
        }
}

static void standard_lights_have_their_temperatures(void **state)
{
    (void)state;
    const sr_temperature a = sr_temperature_of_white((sr_chromaticity){0.44757, 0.40745});
    const sr_temperature d65 = sr_temperature_of_white((sr_chromaticity){0.3127, 0.3290});
    assert_near(a.kelvin, 2856, 10);
    assert_near(a.tint, 0, 0.5);
    assert_near(d65.kelvin, 6504, 20);
    assert_near(d65.tint, 9.6, 0.5);
}

static void a_picked_grey_turns_grey(void **state)
{
    (void)state;
    const sr_frame frame = daylight_camera();
    const sr_rgb walls[] = {{0.5f, 0.3f, 0.1f}, {0.2f, 0.25f, 0.4f}, {0.3f, 0.36f, 0.28f}};
    for (size_t i = 0; i < sizeof walls / sizeof *walls; i++) {
        const sr_rgb camera = photograph(walls[i]);
        superres_settings settings = LINEAR;
        settings.balance = SUPERRES_BALANCE_KELVIN;
        sr_neutral_to_kelvin(&frame, (float[]){camera.r, camera.g, camera.b}, &settings.kelvin,
                             &settings.tint);
        const sr_color_transform transform = transform_of(&frame, settings, 1);
        const sr_rgb shown = develop(&transform, camera);
        assert_color(shown, grey(shown.g), 1e-4);
    }
}

static void automatic_balance_finds_grey_beside_a_lawn(void **state)
{
    (void)state;
    enum { COUNT = 1000 };
    static sr_rgb pixels[COUNT];
    for (int i = 0; i < COUNT; i++) {
        const sr_rgb thing = i < 250 ? CHART[5] : i < 650 ? CHART[i % PATCHES] : grey(0.2f);
        pixels[i] = i < 900 ? photograph(thing) : grey(1);
    }
    sr_frame frame = daylight_camera();
    set_neutral(&frame, (sr_rgb){0.8f, 1, 0.35f});
    superres_settings settings = LINEAR;
    settings.balance = SUPERRES_BALANCE_AUTO;
    assert_true(sr_color_needs_scene(&settings, 0));
    const sr_scene scene = {.pixels = pixels, .columns = COUNT, .rows = 1, .headroom = 1};
    const sr_color_transform transform = sr_color_transform_for(&frame, &settings, &scene);
    assert_color(develop(&transform, photograph(grey(0.5f))), grey(0.5f), 0.02);
}

/* Nothing in it is grey, and its mean is far from that. */
static void automatic_balance_leaves_a_daylight_meadow_green(void **state)
{
    (void)state;
    const sr_rgb things[] = {
        {0.2f, 0.3f, 0.08f}, {0.1f, 0.17f, 0.05f}, {0.35f, 0.45f, 0.6f}, {0.45f, 0.4f, 0.25f}};
    sr_rgb pixels[100];
    for (int i = 0; i < 100; i++)
        pixels[i] = photograph(things[i < 70 ? i % 2 : 2 + i % 2]);
    const sr_frame frame = daylight_camera();
    superres_settings settings = LINEAR;
    settings.balance = SUPERRES_BALANCE_AUTO;
    const sr_scene scene = {.pixels = pixels, .columns = 10, .rows = 10, .headroom = 1};
    const sr_color_transform transform = sr_color_transform_for(&frame, &settings, &scene);
    assert_color(develop(&transform, photograph(grey(0.5f))), grey(0.5f), 0.05);
}

/* Wood, a few cream labels, and a black level that is a little low. */
static void automatic_balance_leaves_a_warm_room_warm(void **state)
{
    (void)state;
    const sr_rgb wood = {0.012f, 0.004f, 0.0012f}, label = {0.04f, 0.022f, 0.009f};
    sr_rgb pixels[100];
    for (int i = 0; i < 100; i++) {
        const sr_rgb c = photograph(i < 6 ? label : i < 10 ? grey(0) : wood);
        pixels[i] = (sr_rgb){c.r + 0.0015f, c.g + 0.0015f, c.b + 0.0015f};
    }
    const sr_frame frame = daylight_camera();
    superres_settings settings = LINEAR;
    settings.balance = SUPERRES_BALANCE_AUTO;
    const sr_scene scene = {.pixels = pixels, .columns = 10, .rows = 10, .headroom = 1};
    const sr_color_transform transform = sr_color_transform_for(&frame, &settings, &scene);
    const sr_rgb shown = develop(&transform, pixels[50]), lit = develop(&transform, pixels[0]);
    assert_true(shown.r > 2 * shown.g && shown.g > 0.95f * shown.b);
    assert_true(lit.r > lit.b && lit.r / lit.b < 0.8f * label.r / label.b);
}

static void baseline_exposure_spares_camera_color(void **state)
{
    (void)state;
    sr_frame frame = daylight_camera();
    frame.color.baseline_exposure = 1;
    const sr_color_transform linear = transform_of(&frame, LINEAR, 1);
    assert_color(develop(&linear, photograph(grey(0.2f))), grey(0.4f), 1e-4);
    const sr_color_transform camera = transform_of(
        &frame, (superres_settings){.color = SUPERRES_COLOR_CAMERA, .exposure = 2}, 16);
    assert_true(camera.is_camera);
    assert_near(camera.gain, 4, 0);
}

/* Little CMS reads `color` by our profile. */
static sr_rgb as_xyz(superres_color space, const sr_frame *frame, sr_rgb color)
{
    sr_profile profile;
    assert_int_equal(sr_make_profile(space, frame, &profile, NULL), SUPERRES_OK);
    cmsHPROFILE from = cmsOpenProfileFromMem(profile.bytes, profile.size),
                to = cmsCreateXYZProfile();
    assert_non_null(from);
    cmsHTRANSFORM transform =
        cmsCreateTransform(from, TYPE_RGB_FLT, to, TYPE_XYZ_FLT, INTENT_RELATIVE_COLORIMETRIC, 0);
    assert_non_null(transform);
    sr_rgb xyz;
    cmsDoTransform(transform, &color, &xyz, 1);
    cmsDeleteTransform(transform);
    cmsCloseProfile(from);
    cmsCloseProfile(to);
    return xyz;
}

static void every_profile_describes_its_pixels(void **state)
{
    (void)state;
    const sr_frame frame = daylight_camera();
    for (superres_color space = SUPERRES_COLOR_SRGB; space <= SUPERRES_COLOR_CAMERA; space++) {
        const sr_color_transform transform = transform_of(
            &frame, (superres_settings){.color = space, .tone = SUPERRES_TONE_NONE}, 1);
        for (int i = 0; i < PATCHES; i++) {
            const sr_rgb camera = photograph(CHART[i]);
            const sr_rgb stored = transform.is_camera ? camera : develop(&transform, camera);
            assert_color(as_xyz(space, &frame, stored),
                         through(sr_space_to_d50(SUPERRES_COLOR_SRGB), CHART[i]), 1e-4);
        }
    }
}

/* By where each puts the red of sRGB. */
static void the_spaces_are_the_standard_ones(void **state)
{
    (void)state;
    const sr_rgb red[] = {[SUPERRES_COLOR_SRGB] = {1, 0, 0},
                          [SUPERRES_COLOR_DISPLAY_P3] = {0.9175f, 0.2003f, 0.1386f},
                          [SUPERRES_COLOR_ADOBE_RGB] = {0.8586f, 0, 0},
                          [SUPERRES_COLOR_PROPHOTO] = {0.7022f, 0.2757f, 0.1035f},
                          [SUPERRES_COLOR_REC2020] = {0.7920f, 0.2310f, 0.0738f}};
    const sr_frame frame = {.info.channels = 3, .color.already_toned = true};
    for (superres_color space = SUPERRES_COLOR_SRGB; space <= SUPERRES_COLOR_REC2020; space++) {
        const sr_color_transform transform =
            transform_of(&frame, (superres_settings){.color = space}, 1);
        assert_color(develop(&transform, red[SUPERRES_COLOR_SRGB]), red[space], 2e-3);
    }
}

static void encoders_follow_their_transfer_curves(void **state)
{
    (void)state;
    for (superres_color space = SUPERRES_COLOR_SRGB; space <= SUPERRES_COLOR_REC2020; space++) {
        const sr_transfer_curve t = sr_space_of(space)->transfer;
        const sr_encoder encoder = sr_encoder_for(t);
        const double counts = space == SUPERRES_COLOR_ADOBE_RGB ? 12 : 0.5;
        for (int code = 0; code <= UINT16_MAX; code++) {
            const double coded = code / (double)UINT16_MAX;
            const double linear = coded < t.threshold * t.slope
                                      ? coded / t.slope
                                      : pow((coded - 1) / t.scale + 1, 1 / t.exponent);
            assert_near(sr_encode(&encoder, (float)linear) * UINT16_MAX, code, counts);
        }
    }
}

static void senseless_tags_give_a_finite_picture(void **state)
{
    (void)state;
    const float values[] = {0, NAN, INFINITY, -1, 1e30f, 1e-30f, 1};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        for (int field = 0; field < 7; field++) {
            sr_frame frame = daylight_camera();
            sr_illuminant_tags *light = &frame.color.illuminants[0];
            float *const fields[] = {frame.info.neutral,
                                     frame.info.neutral + 1,
                                     light->xyz_to_camera,
                                     light->forward,
                                     light->calibration,
                                     frame.color.analog_balance,
                                     &frame.color.baseline_exposure};
            *fields[field] = values[i];
            const sr_color_transform transform = transform_of(&frame, (superres_settings){0}, 1);
            assert_color(develop(&transform, photograph(CHART[1])), grey(0), 100);
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chart_comes_back),
        cmocka_unit_test(calibration_and_analog_balance_are_undone),
        cmocka_unit_test(a_forward_matrix_is_preferred),
        cmocka_unit_test(illuminants_blend_by_inverse_temperature),
        cmocka_unit_test(standard_lights_have_their_temperatures),
        cmocka_unit_test(a_picked_grey_turns_grey),
        cmocka_unit_test(automatic_balance_finds_grey_beside_a_lawn),
        cmocka_unit_test(automatic_balance_leaves_a_daylight_meadow_green),
        cmocka_unit_test(automatic_balance_leaves_a_warm_room_warm),
        cmocka_unit_test(baseline_exposure_spares_camera_color),
        cmocka_unit_test(every_profile_describes_its_pixels),
        cmocka_unit_test(the_spaces_are_the_standard_ones),
        cmocka_unit_test(encoders_follow_their_transfer_curves),
        cmocka_unit_test(senseless_tags_give_a_finite_picture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

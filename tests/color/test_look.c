/* The automatic look, contrast and blacks, and lens profiles. */
#include <math.h>

#include "color/lens.h"
#include "color/look.h"
#include "scene.h"

enum { SIDE = 32, SPOTS = SIDE * SIDE };

static const superres_settings AUTOMATIC = {.look = SUPERRES_LOOK_AUTO, .saturation = 1};

/* Greys that rise by `stops` in all, with `middle` in the middle and `pedestal` in each channel. */
static sr_scene wedge(float middle, float stops, float pedestal)
{
    static sr_rgb pixels[SPOTS];
    for (int n = 0; n < SPOTS; n++) {
        const sr_rgb c = photograph(grey(middle * exp2f(stops * ((float)n / SPOTS - 0.5f))));
        pixels[n] = (sr_rgb){c.r + pedestal, c.g + pedestal, c.b + pedestal};
    }
    return (sr_scene){.pixels = pixels, .columns = SIDE, .rows = SIDE, .headroom = 1};
}

/* What the spot that lies at `share` of the scene comes out as, from 0 to 255. */
static sr_rgb shown(const sr_frame *frame, superres_settings settings, sr_scene scene, float share)
{
    static sr_tone_curves curves;
    scene.look = sr_judge_look(frame, &settings, &scene);
    const sr_color_transform color = sr_color_transform_for(frame, &settings, &scene);
    sr_tone_map map = sr_make_local_tone(&color, &settings, &scene, &curves);
    map.placement.u[1] = (float)(map.placement.columns - 1) / SIDE;
    map.placement.v[2] = (float)(map.placement.rows - 1) / SIDE;
    const int n = (int)(share * (SPOTS - 1));
    float rgb[3][SR_LANES] = {{scene.pixels[n].r}, {scene.pixels[n].g}, {scene.pixels[n].b}};
    sr_apply_color(&color, &map, n % SIDE, n / SIDE, rgb);
    return (sr_rgb){255 * rgb[0][0], 255 * rgb[1][0], 255 * rgb[2][0]};
}

static void a_dark_veiled_scene_gets_a_middle_and_a_neutral_black(void **state)
{
    (void)state;
    const sr_frame frame = daylight_camera();
    const sr_scene scene = wedge(0.003f, 9, 0.0007f);
    assert_near(shown(&frame, AUTOMATIC, scene, 0.5f).g, 105, 25);
    assert_color(shown(&frame, AUTOMATIC, scene, 0), grey(15), 12);
    assert_near(shown(&frame, AUTOMATIC, scene, 0.97f).g, 232, 18);
    superres_settings brighter = AUTOMATIC;
    brighter.exposure = 1;
    assert_true(shown(&frame, brighter, scene, 0.5f).g >
                shown(&frame, AUTOMATIC, scene, 0.5f).g + 25);
}

static void a_night_stays_a_night_and_snow_stays_light(void **state)
{
    (void)state;
    sr_frame frame = daylight_camera();
    assert_near(shown(&frame, AUTOMATIC, wedge(0.01f, 0.5f, 0), 0.5f).g, 45, 20); /* a sky */
    assert_near(shown(&frame, AUTOMATIC, wedge(0.3f, 1, 0), 0.5f).g, 185, 25);
    assert_near(shown(&frame, AUTOMATIC, wedge(0, 0, 0), 0.5f).g, 0, 0);
    frame.info.f_number = 2.8f;
    frame.info.iso = 1600;
    frame.info.exposure_time = 2;
    assert_near(shown(&frame, AUTOMATIC, wedge(0.01f, 5, 0), 0.5f).g, 45, 20);
    frame.info.exposure_time = 0.002f;
    assert_near(shown(&frame, AUTOMATIC, wedge(0.01f, 5, 0), 0.5f).g, 105, 25);
}

static void daylight_keeps_its_shadows_open(void **state)
{
    (void)state;
    const sr_frame frame = daylight_camera();
    const superres_settings as_shot = {.saturation = 1};
    const sr_scene scene = wedge(0.08f, 6, 0);
    assert_near(shown(&frame, AUTOMATIC, scene, 0.125f).g, shown(&frame, as_shot, scene, 0.125f).g,
                8);
}

static void a_bracket_has_a_black_and_a_white_under_flare(void **state)
{
    (void)state;
    const sr_frame frame = daylight_camera();
    sr_scene scene = wedge(0.0221f, 11, 0.003f);
    scene.range = 4;
    const superres_settings plain = {.saturation = 1};
    assert_near(shown(&frame, plain, scene, 0).g, 15, 15);
    assert_near(shown(&frame, plain, scene, 1).g, 255, 1);
    for (int n = 0; n < 8; n++)
        assert_true(shown(&frame, plain, scene, (float)(n + 1) / 8).g >
                    shown(&frame, plain, scene, (float)n / 8).g + 10);
}

static void contrast_and_blacks_keep_the_order_of_tones_and_white(void **state)
{
    (void)state;
    const sr_frame frame = {.info.channels = 3, .color.already_toned = true};
    for (int n = 0; n < 9; n++) {
        const int contrast = n % 3 - 1, blacks = n / 3 - 1;
        const sr_color_transform color = transform_of(
            &frame, (superres_settings){.contrast = (float)contrast, .blacks = (float)blacks}, 1);
        for (int step = 0; step < 100; step++)
            assert_true(develop(&color, grey(sr_square((float)(step + 1) / 100))).g >
                        develop(&color, grey(sr_square((float)step / 100))).g);
        assert_color(develop(&color, grey(1)), grey(1), 1e-4);
        const float shadow = develop(&color, grey(0.02f)).g - 0.152f,
                    light = develop(&color, grey(0.6f)).g - 0.798f;
        if (contrast && !blacks)
            assert_true(shadow * (float)contrast < -0.03f && light * (float)contrast > 0.03f);
        if (blacks && !contrast)
            assert_true(shadow * (float)blacks > 0.07f && fabsf(light) < 0.015f);
    }
}

/* With the odd term that Lensfun's models have and DNG's lacks. */
static float barrel(float radius)
{
    return radius * (1 + 0.02f * radius - 0.07f * radius * radius);
}

static sr_lens_profile barrel_profile(void)
{
    sr_lens_profile profile = {.has_distortion = true, .has_vignetting = true};
    for (int n = 0; n <= SR_LENS_STEPS; n++) {
        profile.drawn_at[n] = barrel((float)n / SR_LENS_STEPS);
        profile.gains[n] = 1 + sr_square((float)n / SR_LENS_STEPS);
    }
    return profile;
}

static sr_frame wide_frame(void)
{
    return (sr_frame){.info = {.width = 6001, .height = 4001, .f_number = 4},
                      .crop = {0, 0, 6001, 4001}};
}

static void a_profile_becomes_a_warp_that_fills_the_frame(void **state)
{
    (void)state;
    static sr_lens lens;
    const sr_frame frame = wide_frame();
    const sr_lens_profile profile = barrel_profile();
    sr_apply_lens_profile(&frame, &profile, &lens);
    const float nearest = 2000 / hypotf(3000, 2000), zoom = nearest / barrel(nearest);
    for (int n = 0; n <= 20; n++) {
        float x = 3000 + 150 * (float)n, y = 2000 + 100 * (float)n;
        sr_through_lens(&lens.warp, 0, &x, &y);
        assert_near(x, 3000 + 3000 * zoom * barrel((float)n / 20), 1.5);
    }
    assert_near(lens.gains[0], 1 + sr_square(zoom * barrel(1)), 0.01);
    assert_near(lens.gains[3 * (SR_LENS_NODES * SR_LENS_NODES / 2)], 1, 1e-4);
}

static void nothing_is_corrected_twice(void **state)
{
    (void)state;
    static sr_lens lens;
    const sr_lens_profile profile = barrel_profile();
    float own[2 * 2 * 3];
    for (int n = 0; n < 12; n++)
        own[n] = 1.5f;
    sr_frame shaded = wide_frame(), warped = shaded, tagged = shaded, developed = shaded;
    shaded.shading = (sr_shading){2, 2, own};
    sr_apply_lens_profile(&shaded, &profile, &lens);
    assert_true(lens.adds_warp && !lens.adds_shading);
    assert_near(lens.gains[0], 1.5, 1e-5);

    warped.warp = (sr_warp){true, {{0.9f}, {0.9f}, {0.9f}}, .center_x = 0.5f, .center_y = 0.5f};
    sr_apply_lens_profile(&warped, &profile, &lens);
    assert_true(!lens.adds_warp && lens.warp.colors[1].radial[0] == 0.9f);
    assert_near(lens.gains[0], 1.81, 0.01);

    tagged.capture.notes.is_undistorted = tagged.capture.notes.is_unvignetted = true;
    developed.color.already_toned = true;
    for (int n = 0; n < 2; n++) {
        sr_apply_lens_profile(n ? &tagged : &developed, &profile, &lens);
        assert_false(lens.adds_warp || lens.adds_shading);
    }
}

static void a_lens_is_found_by_its_tags_or_named(void **state)
{
    (void)state;
    static sr_lens lens;
    sr_frame frame = wide_frame();
    frame.capture = (sr_capture_tags){.make = "Canon",
                                      .model = "Canon EOS 5D Mark III",
                                      .lens = "Bottle 24mm",
                                      .focal_length = 24};
    sr_correct_lens(&frame, true, &lens);
    assert_false(lens.adds_warp);
    assert_non_null(strstr(lens.remark, "Bottle 24mm"));
    if (!HAS_LENSFUN)
        skip();

    strcpy(frame.capture.lens, "EF24-105mm f/4L IS USM");
    sr_correct_lens(&frame, false, &lens);
    assert_non_null(strstr(lens.remark, "Canon EF 24-105mm f/4L IS USM"));
    float x = 0, y = 0;
    sr_through_lens(&lens.warp, 1, &x, &y);
    assert_near(x, 90, 50); /* a barrel draws the corners in */
    assert_near(lens.gains[0], 4, 2.5);

    strcpy(frame.capture.model, "Canon EOS of next year");
    frame.capture.focal_length_35 = 24;
    sr_correct_lens(&frame, false, &lens);
    assert_true(lens.adds_warp);

    frame.capture = (sr_capture_tags){
        .make = "Nikon", .model = "D750", .lens = "24.0-70.0 mm f/2.8", .focal_length = 24};
    sr_correct_lens(&frame, false, &lens);
    assert_non_null(strstr(lens.remark, "several lenses fit"));
}

/* Lensfun 0.3.3 loses one folder's name as it loads its database. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void)
{
    return "leak:g_realloc";
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dark_veiled_scene_gets_a_middle_and_a_neutral_black),
        cmocka_unit_test(a_night_stays_a_night_and_snow_stays_light),
        cmocka_unit_test(daylight_keeps_its_shadows_open),
        cmocka_unit_test(a_bracket_has_a_black_and_a_white_under_flare),
        cmocka_unit_test(contrast_and_blacks_keep_the_order_of_tones_and_white),
        cmocka_unit_test(a_profile_becomes_a_warp_that_fills_the_frame),
        cmocka_unit_test(nothing_is_corrected_twice),
        cmocka_unit_test(a_lens_is_found_by_its_tags_or_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

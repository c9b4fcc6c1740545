/* The mean, the maximum and the median. */
#include "trial.h"

enum { LONG_BURST = 16 };

static const superres_rect ball_track = {56, 58, 70, 28}, awnings = {16, 100, 160, 30};

/* A ball of radius 16 that hides the middle of its track in `32 / speed` frames. */
static sim_recipe street_with_ball(float speed, int frames)
{
    sim_recipe recipe = street_recipe();
    recipe.frame_count = frames;
    recipe.scene.mover_count = 1;
    recipe.scene.movers[0] = (sim_mover){recipe.left + 90 - speed * (float)frames / 2,
                                         recipe.top + 72,
                                         speed,
                                         0,
                                         16,
                                         {0.7F, 0.1F, 0.05F},
                                         1,
                                         5};
    return recipe;
}

static trial *shoot_in(superres_mode mode, const sim_recipe *recipe)
{
    trial *test = shoot(recipe);
    test->settings.mode = mode;
    return test;
}

/* The mean or the maximum of what a still camera without noise would have seen at each moment. */
static picture true_exposure(trial *test)
{
    const picture sum = truth(test, NULL);
    const size_t count = (size_t)3 * sum.width * sum.height;
    float *view = test_malloc(count * sizeof *view);
    for (int time = 1; time < test->recipe.frame_count; time++) {
        sim_truth_at(test->shot, 0, time,
                     &(superres_image){view, sizeof *view * 3 * sum.width, sum.width, sum.height,
                                       SUPERRES_RGB_FLOAT});
        for (size_t i = 0; i < count; i++) {
            const float value = view[i] / sim_neutral[i % 3];
            sum.values[i] = test->settings.mode == SUPERRES_MODE_MAX
                                ? fmaxf(sum.values[i], value)
                                : sum.values[i] + (value - sum.values[i]) / (float)(time + 1);
        }
    }
    test_free(view);
    return sum;
}

static void a_handheld_mean_is_a_long_exposure_and_sharp_elsewhere(void **state)
{
    (void)state;
    const sim_recipe recipe = street_with_ball(5, LONG_BURST);
    trial *test = shoot_in(SUPERRES_MODE_MEAN, &recipe);
    const picture image = merged(test), right = true_exposure(test);
    expect_at_least(psnr_in(image, right, ball_track), 27);
    test->settings.mode = SUPERRES_MODE_MERGE;
    expect_at_most(psnr_in(merged(test), right, awnings) - psnr_in(image, right, awnings), 1.5);
}

/* Two thirds of the picture are sky. */
static sim_recipe nightscape(void)
{
    sim_recipe recipe = sim_default_recipe(scene_stars, WIDTH, HEIGHT, LONG_BURST);
    sim_hold_by_hand(&recipe, 0, 0);
    recipe.top = RIDGE_LINE - 96;
    recipe.lens.blur = 0.7F;
    recipe.scene.turn = 0.07F;
    recipe.scene.layers[recipe.scene.layer_count++] = (sim_layer){.paint = layer_ridge};
    recipe.sensor.noise_scale = 3e-4F;
    return recipe;
}

static double light_over(picture image, picture base, int channel, superres_rect area)
{
    return mean_in(image, channel, area) - mean_in(base, channel, area);
}

static void stars_draw_trails_of_their_colour_over_clean_ground(void **state)
{
    (void)state;
    const superres_rect sky = {8, 8, 176, 50}, ground = {8, 120, 176, 16};
    sim_recipe recipe = nightscape();
    recipe.sensor.defects = 1e-3F;
    trial *test = shoot_in(SUPERRES_MODE_MEAN, &recipe);
    const picture mean = merged(test), true_mean = true_exposure(test);
    expect_at_least(psnr_in(mean, true_mean, sky), 36);
    test->settings.mode = SUPERRES_MODE_MAX;
    const picture image = merged(test), right = true_exposure(test);
    for (int channel = 0; channel < 3; channel++)
        expect_near(light_over(image, mean, channel, sky) /
                        light_over(right, true_mean, channel, sky),
                    0.95, 0.1);
    expect_at_least(psnr_in(image, right, ground), 40);
    expect_at_most(psnr_in(mean, right, ground) - psnr_in(image, right, ground), 0.2);
}

static sim_color faint_stars(float x, float y)
{
    const float distance = hypotf(brush_wrap(x, 24) - 12, brush_wrap(y, 16) - 8);
    return sim_grey(0.02F + 0.14F * expf(-distance * distance / 8));
}

/* Each pixel of a trail is lit in many frames, of which the noise makes one the brightest. */
static void faint_slow_trails_gain_no_light_from_the_noise(void **state)
{
    (void)state;
    sim_recipe recipe = nightscape();
    recipe.scene.paint = faint_stars;
    recipe.scene.turn = 0.04F;
    recipe.scene.pole_y = 0;
    recipe.scene.pole_x = WIDTH / 2.0F;
    recipe.sensor.noise_offset = 1e-4F;
    recipe.frame_count = 32;
    recipe.sensor.noise_scale = 3e-3F;
    trial *test = shoot_in(SUPERRES_MODE_MAX, &recipe);
    const superres_rect sky = {8, 8, 176, 50};
    expect_near((mean_in(merged(test), SUPERRES_GREEN, sky) - 0.02) /
                    (mean_in(true_exposure(test), SUPERRES_GREEN, sky) - 0.02),
                0.98, 0.05);
}

static void a_sky_without_ground_draws_trails_too(void **state)
{
    (void)state;
    sim_recipe recipe = nightscape();
    recipe.scene.layer_count = 0;
    trial *test = shoot_in(SUPERRES_MODE_MAX, &recipe);
    const picture image = merged(test);
    expect_at_least(psnr_in(image, true_exposure(test), inside(image)) -
                        psnr_in(image, truth(test, NULL), inside(image)),
                    5);
}

static sim_color grey_wall(float x, float y)
{
    return sim_grey(0.01F + 0.08F * brush_fractal(4, x / 8, y / 8, 3));
}

/* The lamp clips in every frame, and lies elsewhere in each. */
static void a_clipped_lamp_stays_white_in_the_mean_of_a_bracket(void **state)
{
    (void)state;
    sim_recipe recipe = sim_default_recipe(grey_wall, WIDTH, HEIGHT, 6);
    recipe.scene.mover_count = 1;
    recipe.scene.movers[0] = (sim_mover){40, 72, 22, 0, 10, {4, 4, 4}, 1, 0};
    for (int i = 1; i < recipe.frame_count; i += 2)
        recipe.shots[i].exposure = 4;
    const picture image = merged(shoot_in(SUPERRES_MODE_MEAN, &recipe));
    for (int i = 0; i < recipe.frame_count; i++) {
        const superres_rect lamp = {37 + 22 * i, 69, 6, 6};
        const double green = mean_in(image, SUPERRES_GREEN, lamp);
        expect_at_least(green, 0.08);
        expect_near(mean_in(image, SUPERRES_RED, lamp) / green, 1, 0.05);
    }
}

static void a_maximum_keeps_the_light_of_a_flash(void **state)
{
    (void)state;
    sim_recipe recipe = street_recipe();
    sim_hold_by_hand(&recipe, 0, 0);
    for (int i = 0; i < FRAMES; i++)
        recipe.shots[i].flicker = i == 3 ? 0 : -0.75F;
    trial *test = shoot_in(SUPERRES_MODE_MAX, &recipe);
    const picture image = merged(test);
    expect_near(mean_in(image, SUPERRES_GREEN, inside(image)) /
                    mean_in(truth(test, NULL), SUPERRES_GREEN, inside(image)),
                1, 0.05);
}

static void the_median_removes_what_overlaps_itself(void **state)
{
    (void)state;
    const struct {
        float speed;
        int frames;
    } bursts[] = {{12, FRAMES}, {3.5F, LONG_BURST}, {1.1F, 56}};
    for (size_t i = 0; i < sizeof bursts / sizeof *bursts; i++) {
        sim_recipe recipe = street_with_ball(bursts[i].speed, bursts[i].frames);
        const picture image = merged(shoot_in(SUPERRES_MODE_MEDIAN, &recipe));
        recipe.scene.mover_count = 0;
        recipe.frame_count = 1;
        trial *empty = shoot(&recipe);
        const picture street = truth(empty, NULL);
        /* Better than a photograph of the empty street. */
        expect_at_least(
            psnr_in(image, street, ball_track) - psnr_in(one_frame(empty), street, ball_track), 3);
    }
}

static void a_small_budget_gives_the_same_picture(void **state)
{
    (void)state;
    sim_recipe recipe = street_with_ball(9, FRAMES);
    recipe.sensor.width = 416;
    recipe.sensor.height = 200;
    recipe.shots[3].roll = 8;
    trial *whole = shoot(&recipe), *tiled = shoot(&recipe);
    tiled->options.memory_limit = 40000000;
    for (superres_mode mode = SUPERRES_MODE_MEAN; mode <= SUPERRES_MODE_MAX; mode++) {
        whole->settings.mode = tiled->settings.mode = mode;
        const picture image = merged(whole);
        expect_at_most(largest_difference(image, merged(tiled), inside(image)), 1e-3);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest cases[] = {
        QUALITY_CASE(a_handheld_mean_is_a_long_exposure_and_sharp_elsewhere),
        QUALITY_CASE(stars_draw_trails_of_their_colour_over_clean_ground),
        QUALITY_CASE(faint_slow_trails_gain_no_light_from_the_noise),
        QUALITY_CASE(a_sky_without_ground_draws_trails_too),
        QUALITY_CASE(a_clipped_lamp_stays_white_in_the_mean_of_a_bracket),
        QUALITY_CASE(a_maximum_keeps_the_light_of_a_flash),
        QUALITY_CASE(the_median_removes_what_overlaps_itself),
        QUALITY_CASE(a_small_budget_gives_the_same_picture),
    };
    return RUN_CASES(cases, argc, argv);
}

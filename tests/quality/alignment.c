/* Finding where each frame lies, and saying so. */
#include "trial.h"

#include <string.h>

static void aligns_a_handheld_burst(void **state)
{
    (void)state;
    const sim_recipe recipe = street_recipe();
    trial *test = shoot(&recipe);
    expect_at_most(flow_error(test), 0.1);
    expect_merged(test, 33, 5);
}

static void aligns_where_noise_equals_the_signal(void **state)
{
    (void)state;
    sim_recipe recipe = street_recipe();
    recipe.sensor.width = 320;
    recipe.sensor.height = 240;
    recipe.top = 250;
    /* The street's mean level, a fifth of this exposure, is the noise's deviation. */
    for (int i = 0; i < FRAMES; i++)
        recipe.shots[i].exposure = 0.025F;
    recipe.sensor.noise_offset = 0.005F * 0.005F;
    trial *test = shoot(&recipe);
    test->settings.scale = 1;
    expect_at_most(flow_error(test), 0.5);
    expect_at_least(report(test).frames_used, FRAMES);
    expect_merged(test, 19.1, 7);
}

/* Square tiles that differ by a few percent, as real ones do. */
static sim_color tiled_wall(float x, float y)
{
    const float pitch = 10.4F;
    if (brush_wrap(x, pitch) < 1.3F || brush_wrap(y, pitch) < 1.3F)
        return sim_grey(0.08F);
    return sim_grey(0.47F + 0.06F * brush_tiles(1, x / pitch, y / pitch));
}

static void aligns_a_repeating_pattern(void **state)
{
    (void)state;
    sim_recipe recipe = sim_default_recipe(tiled_wall, WIDTH, HEIGHT, FRAMES);
    sim_hold_by_hand(&recipe, 7, 0.2F);
    trial *test = shoot(&recipe);
    expect_at_most(flow_error(test), 0.15);
    expect_merged(test, 34.5, 5);
}

/* Corduroy in dappled light; the ribs are 3.3 pixels apart, and wander. */
static sim_color ribbed_cloth(float x, float y)
{
    const float across = y + 14 * brush_fractal(3, x / 70, y / 70, 2);
    const float light = 0.7F + 0.6F * brush_fractal(1, x / 25, y / 25, 3);
    return sim_shade((sim_color){0.4F, 0.36F, 0.3F}, light * (1 + 0.7F * cosf(1.9F * across)));
}

static void follows_stripes_too_fine_for_the_grey_picture(void **state)
{
    (void)state;
    const sim_recipe cloth = sim_default_recipe(ribbed_cloth, 288, 224, FRAMES);
    sim_recipe star = sim_default_recipe(scene_chart, 288, 224, FRAMES);
    star.left = 340;
    star.top = 210;
    trial *tests[] = {shoot(&cloth), shoot(&star)};
    for (int i = 0; i < 2; i++) {
        expect_at_least(gain_over_one_frame(tests[i]), 2.5);
        expect_at_least(worst_area_gain(tests[i], 16, 8), -2);
    }
}

static sim_color wall_with_a_painting(float x, float y)
{
    if (brush_between(x, 16, 80) && brush_between(y, 16, 70))
        return scene_harbour(x + 230, y + 360);
    return sim_grey(0.3F);
}

static void carries_the_motion_across_a_blank_wall(void **state)
{
    (void)state;
    const sim_recipe recipe = sim_default_recipe(wall_with_a_painting, WIDTH, HEIGHT, FRAMES);
    trial *test = shoot(&recipe);
    expect_at_most(flow_error(test), 0.5);
    expect_at_least(least_share(test), 0.8);
    expect_merged(test, 38.5, 4);
}

static void aligns_shifts_of_a_tenth_of_the_frame(void **state)
{
    (void)state;
    sim_recipe recipe = street_recipe();
    for (int i = 1; i < FRAMES; i++) {
        recipe.shots[i].shift_x = (i & 1 ? 0.1F : -0.1F) * WIDTH + 0.37F * (float)i;
        recipe.shots[i].shift_y = (i & 2 ? 0.1F : -0.1F) * HEIGHT - 0.61F * (float)i;
    }
    trial *test = shoot(&recipe);
    expect_at_most(flow_error(test), 0.12);
    expect_merged(test, 31.4, 4);
}

static void aligns_rolls_of_eight_degrees(void **state)
{
    (void)state;
    sim_recipe recipe = street_recipe();
    const float rolls[FRAMES] = {0, 8, -8, 6.5F, -5, 3, -1.5F, 7.7F};
    for (int i = 1; i < FRAMES; i++)
        recipe.shots[i].roll = rolls[i];
    trial *test = shoot(&recipe);
    expect_at_most(flow_error(test), 0.12);
    expect_merged(test, 32.8, 4.5);
    expect_near(frame_report(test, 1).roll, 8, 0.05);
    expect_near(frame_report(test, 2).roll, -8, 0.05);
}

static void aligns_through_a_distorting_lens(void **state)
{
    (void)state;
    sim_recipe recipe = street_recipe();
    recipe.sensor.width = 320;
    recipe.sensor.height = 240;
    recipe.top = 250;
    recipe.lens.distortion = 0.05F;
    sim_hold_by_hand(&recipe, 10, 0.5F);
    trial *test = shoot(&recipe);
    expect_at_most(flow_error(test), 0.2);
    expect_merged(test, 31.8, 4.5);
}

static void finds_no_motion_on_a_tripod(void **state)
{
    (void)state;
    sim_recipe recipe = street_recipe();
    sim_hold_by_hand(&recipe, 0, 0);
    recipe.sensor.noise_scale = 2e-3F;
    recipe.sensor.noise_offset = 5e-5F;
    trial *test = shoot(&recipe);
    test->settings.scale = 1;
    expect_at_most(flow_error(test), 0.05);
    expect_merged(test, 27.4, 1);
    expect_near(report(test).coverage, 0.25, 0.1);
    expect_at_least(strlen(report(test).advice), 20);
}

static void takes_a_sensor_shift_burst_for_what_it_is(void **state)
{
    (void)state;
    sim_recipe recipe = street_recipe();
    recipe.frame_count = 4;
    sim_hold_by_hand(&recipe, 0, 0);
    recipe.shots[1].shift_x = recipe.shots[2].shift_x = 1;
    recipe.shots[2].shift_y = recipe.shots[3].shift_y = 1;
    trial *test = shoot(&recipe);
    test->settings.scale = 1;
    expect_at_most(flow_error(test), 0.05);
    /* Every pixel was seen in every colour, so nothing has to be guessed. */
    expect_at_least(score(test), 38.2);
}

static void reports_each_frame(void **state)
{
    (void)state;
    sim_recipe recipe = street_recipe();
    recipe.shots[2] = (sim_shot){.shift_x = 5.25F, .shift_y = -3.5F, .roll = 0.75F, .exposure = 1};
    recipe.shots[3].exposure = 0.5F;
    recipe.shots[4].flicker = 0.06F;
    recipe.shots[5].smear = 4;
    trial *test = shoot(&recipe);
    expect_near(frame_report(test, 2).shift_x, 5.25, 0.08);
    expect_near(frame_report(test, 2).shift_y, -3.5, 0.08);
    expect_near(frame_report(test, 2).roll, 0.75, 0.06);
    expect_near(frame_report(test, 2).sharpness, 1, 0.25);
    expect_at_least(frame_report(test, 2).share, 0.75);
    expect_near(frame_report(test, 3).exposure, 0.5, 0.005);
    expect_near(frame_report(test, 3).sharpness, 1, 0.25);
    expect_near(frame_report(test, 4).exposure, 1.06, 0.01);
    expect_at_most(frame_report(test, 5).sharpness, 0.7);
    expect_at_least(report(test).coverage, 0.7);
    expect_near(report(test).frames_used, FRAMES, 0);
    expect_at_most(strlen(report(test).advice), 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest cases[] = {
        QUALITY_CASE(aligns_a_handheld_burst),
        QUALITY_CASE(aligns_where_noise_equals_the_signal),
        QUALITY_CASE(aligns_a_repeating_pattern),
        QUALITY_CASE(follows_stripes_too_fine_for_the_grey_picture),
        QUALITY_CASE(carries_the_motion_across_a_blank_wall),
        QUALITY_CASE(aligns_shifts_of_a_tenth_of_the_frame),
        QUALITY_CASE(aligns_rolls_of_eight_degrees),
        QUALITY_CASE(aligns_through_a_distorting_lens),
        QUALITY_CASE(finds_no_motion_on_a_tripod),
        QUALITY_CASE(takes_a_sensor_shift_burst_for_what_it_is),
        QUALITY_CASE(reports_each_frame),
    };
    return RUN_CASES(cases, argc, argv);
}

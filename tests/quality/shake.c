/* Frames that are blurred, each in its own way. */
#include "trial.h"

static sim_recipe shaken_recipe(float shortest, float longest)
{
    sim_recipe recipe = street_recipe();
    recipe.sensor.width = 256;
    recipe.sensor.height = 192;
    sim_shake(&recipe, shortest, longest);
    return recipe;
}

static void undoes_short_streaks_and_reports_them(void **state)
{
    (void)state;
    sim_recipe recipe = shaken_recipe(2, 5);
    recipe.shots[0].streak.length = 0;
    recipe.shots[3].streak = (sim_streak){.length = 5, .direction = 45};
    trial *test = shoot(&recipe);
    expect_at_least(score(test), 28.4);
    expect_at_most(frame_report(test, 0).blur, 1.2);
    expect_near(frame_report(test, 3).blur, 5, 0.6);

    superres_streak streak = {.size = sizeof streak};
    superres_error error;
    require(superres_burst_frame_streak(burst_of(test), 3, 0.5F, 0.5F, &streak, &error), &error);
    double sum = 0, skew = 0;
    for (int n = 0; n < SUPERRES_STREAK_SIDE * SUPERRES_STREAK_SIDE; n++) {
        const int x = n % SUPERRES_STREAK_SIDE - SUPERRES_STREAK_SIDE / 2;
        const int y = n / SUPERRES_STREAK_SIDE - SUPERRES_STREAK_SIDE / 2;
        sum += streak.weights[n];
        skew += streak.weights[n] * (double)(x * y);
    }
    expect_near(sum, 1, 1e-4);
    expect_near(skew, 25.0 / 24, 0.25);
}

static void restores_a_burst_without_one_sharp_frame(void **state)
{
    (void)state;
    const sim_recipe recipe = shaken_recipe(7, 14);
    expect_at_least(score(shoot(&recipe)), 20.8);
}

static void what_moves_through_a_shaken_burst_is_not_restored_from_other_frames(void **state)
{
    (void)state;
    sim_recipe recipe = shaken_recipe(4, 8);
    recipe.frame_count = 16;
    recipe.lens.blur = 0.8F;
    recipe.scene.mover_count = 1;
    recipe.scene.movers[0] = (sim_mover){
        recipe.left + 100, recipe.top + 96, 3, 1, 34, {0.2F, 0.15F, 0.4F}, 1, .stripes = 5};
    trial *test = shoot(&recipe);
    const picture image = merged(test), right = truth(test, NULL), single = one_frame(test);
    const superres_rect ball = {64, 60, 72, 72};
    expect_at_least(psnr_in(image, right, ball) - psnr_in(single, right, ball), 0);
}

/* Few single samples tell the subject from what is behind it, and most frames show that. */
static void a_subject_in_a_dim_shaken_burst_is_not_outvoted(void **state)
{
    (void)state;
    sim_recipe recipe = shaken_recipe(3, 7);
    recipe.frame_count = 12;
    recipe.top = 180;
    recipe.sensor.noise_scale = 5e-3F;
    recipe.scene.mover_count = 1;
    recipe.scene.movers[0] = (sim_mover){
        recipe.left + 60, recipe.top + 96, 12, 0, 20, {0.3F, 0.35F, 0.2F}, 1, .stripes = 4};
    trial *test = shoot(&recipe);
    expect_at_least(worst_area_gain(test, 16, 8), 0);
    expect_at_least(score(test), 23.9);
}

static void a_badly_shaken_frame_is_of_the_same_scene_and_does_no_harm(void **state)
{
    (void)state;
    sim_recipe recipe = shaken_recipe(0, 0);
    recipe.frame_count = 6;
    const double without = score(shoot(&recipe));
    recipe.shots[recipe.frame_count++].streak = (sim_streak){30, 20, 60};
    recipe.shots[recipe.frame_count++].streak = (sim_streak){24, 120, 0};
    trial *test = shoot(&recipe);
    assert_int_equal(report(test).frames_used, 8);
    expect_near(frame_report(test, 7).blur, 24, 5);
    expect_at_least(score(test) - without, -0.5);
}

static void wind_and_depth_are_not_blur(void **state)
{
    (void)state;
    sim_recipe recipe = shaken_recipe(0, 0);
    recipe.scene.layers[recipe.scene.layer_count++] =
        (sim_layer){layer_leaves, .nearness = 1, .sway = 2};
    sim_step_aside(&recipe, 3);
    trial *test = shoot(&recipe);
    for (int index = 0; index < recipe.frame_count; index++)
        expect_at_most(frame_report(test, index).blur, 0);
}

/* Thin dark wedges, all one way and evenly spaced. */
static sim_color wedges(float x, float y)
{
    const float across = y - 0.09F * x + 480;
    return sim_grey(fabsf(fmodf(across, 48) - 24) < x / 200 ? 0.02F : 0.7F);
}

static void sharp_periodic_lines_are_not_blur(void **state)
{
    (void)state;
    for (int count = 2; count <= 6; count += 4) {
        const sim_recipe recipe = sim_default_recipe(wedges, 384, 256, count);
        trial *test = shoot(&recipe);
        for (int index = 0; index < count; index++)
            expect_at_most(frame_report(test, index).blur, 1.5);
    }
}

static void shaken_frames_of_periodic_lines_leave_the_reference_sharp(void **state)
{
    (void)state;
    sim_recipe recipe = sim_default_recipe(wedges, 384, 256, 4);
    recipe.shots[1].streak = (sim_streak){.length = 9, .direction = 80};
    recipe.shots[3].streak = (sim_streak){.length = 5, .direction = 120};
    expect_at_most(frame_report(shoot(&recipe), 0).blur, 2.5);
}

static sim_color dim_street(float x, float y)
{
    return sim_shade(scene_harbour(x + 330, y + 320), 0.1F);
}

static void a_large_bright_subject_that_moves_is_not_blur(void **state)
{
    (void)state;
    sim_recipe recipe = sim_default_recipe(dim_street, 416, 320, 9);
    recipe.lens.blur = 0.9F;
    recipe.scene.mover_count = 1;
    recipe.scene.movers[0] = (sim_mover){150, 150, 16, 2, 70, sim_grey(0.2F), 1, .stripes = 5};
    expect_at_most(frame_report(shoot(&recipe), 0).blur, 1);
}

static sim_color room_with_a_window(float x, float y)
{
    const bool is_window = brush_between(x, 130, 230) && brush_between(y, 30, 160);
    const sim_color seen = scene_harbour(x + 230, y + 320);
    const float light = is_window ? 1 : 0.03F, haze = is_window ? 0.2F : 0;
    return (sim_color){haze + light * seen.red, haze + light * seen.green,
                       haze + light * seen.blue};
}

static sim_recipe window_bracket(void)
{
    sim_recipe recipe = sim_default_recipe(room_with_a_window, 256, 192, 6);
    for (int i = 0; i < recipe.frame_count; i++)
        recipe.shots[i].exposure = (float)(1 << 2 * (i % 3));
    return recipe;
}

static void the_noise_and_clipping_of_a_bracket_are_not_blur(void **state)
{
    (void)state;
    const sim_recipe recipe = window_bracket();
    trial *test = shoot(&recipe);
    for (int index = 0; index < recipe.frame_count; index++)
        expect_at_most(frame_report(test, index).blur, 1);
}

static void the_blown_frames_of_a_bracket_are_not_blurred(void **state)
{
    (void)state;
    sim_recipe recipe = window_bracket();
    recipe.scene = (sim_scene){.paint = scene_harbour};
    recipe.left = 330;
    recipe.top = 320;
    recipe.sensor.noise_scale = 4e-3F;
    recipe.sensor.noise_offset = 1.5e-4F;
    trial *test = shoot(&recipe);
    for (int index = 0; index < recipe.frame_count; index++)
        expect_at_most(frame_report(test, index).blur, 1);
}

static void the_shaken_long_frames_of_a_bracket_leave_the_short_ones_sharp(void **state)
{
    (void)state;
    sim_recipe recipe = window_bracket();
    recipe.shots[2].streak = (sim_streak){.length = 5};
    recipe.shots[5].streak = (sim_streak){.length = 5, .direction = 90};
    trial *test = shoot(&recipe);
    expect_at_most(frame_report(test, 0).blur, 1);
    expect_near(frame_report(test, 2).blur, 5, 1.5);
}

static void a_streak_fades_in(void **state)
{
    (void)state;
    sim_recipe recipe = street_recipe();
    recipe.frame_count = 4;
    const float lengths[] = {1.5F, 2.05F, 3};
    const double least[] = {0, 0.2, 0.9}, most[] = {0.1, 0.85, 1.1}; /* of the true length */
    for (int n = 0; n < 3; n++) {
        recipe.shots[2].streak.length = lengths[n];
        const double believed = frame_report(shoot(&recipe), 2).blur / lengths[n];
        expect_within("believed", believed, least[n], most[n]);
    }
}

static void a_crop_equals_that_part_of_the_whole(void **state)
{
    (void)state;
    for (int longest = 5; longest <= 14; longest += 9) {
        sim_recipe recipe = shaken_recipe((float)longest / 2, (float)longest);
        recipe.shots[0].streak.length *= longest > 5 ? 1 : 0;
        trial *test = shoot(&recipe);
        const picture whole = merged(test);
        test->settings.crop = (superres_rect){171, 133, 40, 30};
        const picture part = merged(test);
        double largest = 0;
        for (int y = 0; y < part.height; y++)
            for (int x = 0; x < part.width; x++)
                largest = fmax(largest, fabsf(at(part, x, y)[1] - at(whole, 342 + x, 266 + y)[1]));
        expect_at_most(largest * 65535, 16);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest cases[] = {
        QUALITY_CASE(undoes_short_streaks_and_reports_them),
        QUALITY_CASE(restores_a_burst_without_one_sharp_frame),
        QUALITY_CASE(what_moves_through_a_shaken_burst_is_not_restored_from_other_frames),
        QUALITY_CASE(a_subject_in_a_dim_shaken_burst_is_not_outvoted),
        QUALITY_CASE(a_badly_shaken_frame_is_of_the_same_scene_and_does_no_harm),
        QUALITY_CASE(wind_and_depth_are_not_blur),
        QUALITY_CASE(sharp_periodic_lines_are_not_blur),
        QUALITY_CASE(shaken_frames_of_periodic_lines_leave_the_reference_sharp),
        QUALITY_CASE(a_large_bright_subject_that_moves_is_not_blur),
        QUALITY_CASE(the_noise_and_clipping_of_a_bracket_are_not_blur),
        QUALITY_CASE(the_blown_frames_of_a_bracket_are_not_blurred),
        QUALITY_CASE(the_shaken_long_frames_of_a_bracket_leave_the_short_ones_sharp),
        QUALITY_CASE(a_streak_fades_in),
        QUALITY_CASE(a_crop_equals_that_part_of_the_whole),
    };
    return RUN_CASES(cases, argc, argv);
}

/* What moved, was shaken or does not belong. */
#include "trial.h"

#include <string.h>

/* Lines finer than the sensor resolves, on a blotchy ground that can be aligned. */
static sim_color grating(float x, float y)
{
    const float ground = 0.2F + 0.2F * brush_fractal(1, x / 14, y / 14, 2);
    return sim_grey(ground * (1 + 0.6F * sinf(2 * (float)M_PI * (0.55F * x + 0.12F * y))));
}

static void keeps_aliased_detail_of_a_still_scene(void **state)
{
    (void)state;
    const sim_recipe recipe = sim_default_recipe(grating, WIDTH, HEIGHT, 12);
    trial *test = shoot(&recipe);
    expect_at_least(least_share(test), 0.75);
    expect_merged(test, 36.5, 8);
}

static void leaves_no_ghost_of_a_faint_object_on_a_grating(void **state)
{
    (void)state;
    sim_recipe recipe = sim_default_recipe(grating, WIDTH, HEIGHT, 12);
    recipe.scene.mover_count = 1;
    recipe.scene.movers[0] = (sim_mover){70, 72, 3, 0, 12, sim_grey(0), .opacity = 0.15F};
    trial *test = shoot(&recipe);
    const picture image = merged(test), right = truth(test, NULL);
    /* The object darkens by 15%; a fifth of that passes unseen. */
    const superres_rect object = {62, 66, 12, 12}, track = {88, 66, 16, 12};
    expect_near(mean_in(image, SUPERRES_GREEN, object) / mean_in(right, SUPERRES_GREEN, object), 1,
                0.03);
    expect_near(mean_in(image, SUPERRES_GREEN, track) / mean_in(right, SUPERRES_GREEN, track), 1,
                0.03);
    const superres_rect far_off = {16, 12, 160, 28};
    expect_at_least(psnr_in(image, right, far_off) - psnr_in(one_frame(test), right, far_off), 8);
}

/* A ball that passes each place of `ball_track` in two of the frames. */
static const sim_mover ball = {40, 72, 14, 0, 14, {0.7F, 0.04F, 0.03F}, 1, .stripes = 4};
static const superres_rect ball_at_first = {24, 56, 32, 32}, ball_track = {62, 60, 70, 24};

static sim_recipe street_with_ball(void)
{
    sim_recipe recipe = street_recipe();
    recipe.scene.mover_count = 1;
    recipe.scene.movers[0] = ball;
    recipe.scene.movers[0].x += recipe.left;
    recipe.scene.movers[0].y += recipe.top;
    return recipe;
}

static void shows_a_moving_subject_where_the_reference_saw_it(void **state)
{
    (void)state;
    const sim_recipe recipe = street_with_ball();
    trial *test = shoot(&recipe);
    const picture image = merged(test), right = truth(test, NULL), single = one_frame(test);
    expect_at_least(psnr_in(image, right, ball_at_first) - psnr_in(single, right, ball_at_first),
                    -0.3);
    expect_at_least(psnr_in(image, right, ball_track) - psnr_in(single, right, ball_track), 2);
    const superres_rect ball_in_frame_4 = {90, 66, 12, 12};
    expect_at_most(mean_in(layer(test, SUPERRES_LAYER_MASK, 4), 0, ball_in_frame_4), 0.05);
}

/* The long frames are clipped where the ball is white, and not where they see past it. */
static void a_bright_subject_that_moves_through_a_bracket_keeps_its_colour(void **state)
{
    (void)state;
    sim_recipe recipe = street_with_ball();
    recipe.scene.movers[0].color = sim_grey(0.6F);
    for (int i = 0; i < recipe.frame_count; i++)
        recipe.shots[i].exposure = (float)(1 << 2 * (i % 3));
    recipe.sensor.noise_scale = 4e-3F;
    recipe.sensor.noise_offset = 1.5e-4F;
    trial *test = shoot(&recipe);
    const picture image = merged(test), right = truth(test, NULL), single = one_frame(test);
    expect_at_least(psnr_in(image, right, ball_at_first) - psnr_in(single, right, ball_at_first),
                    0);
}

/* The long frames show each post a pixel or two off, and with far less noise than the reference. */
static void a_bracket_does_not_double_what_sways_or_stands_nearer(void **state)
{
    (void)state;
    for (int is_nearer = 0; is_nearer <= 1; is_nearer++) {
        sim_recipe recipe = street_recipe();
        recipe.frame_count = 6;
        for (int i = 0; i < recipe.frame_count; i++)
            recipe.shots[i].exposure = 0.2F * (float)(1 << 2 * (i % 3));
        recipe.sensor.noise_scale = 6e-4F;
        recipe.scene.layers[recipe.scene.layer_count++] =
            is_nearer ? (sim_layer){layer_fence, .nearness = 1}
                      : (sim_layer){layer_leaves, .sway = 2};
        sim_step_aside(&recipe, 1.5F);
        trial *test = shoot(&recipe);
        expect_at_least(worst_area_gain(test, 16, 8), -1);
        expect_at_least(score(test), 28.6);
    }
}

static sim_color mottled_wall(float x, float y)
{
    return sim_grey(0.15F + 0.1F * brush_noise(2, x / 24, y / 24) +
                    (brush_wrap(y, 110) < 20 ? 0.3F * brush_tiles(3, x / 5, y / 5) : 0));
}

static void keeps_noise_even_where_few_frames_count(void **state)
{
    (void)state;
    sim_recipe recipe = sim_default_recipe(mottled_wall, WIDTH, HEIGHT, FRAMES);
    recipe.sensor.noise_scale = 3e-3F;
    recipe.scene.mover_count = 1;
    recipe.scene.movers[0] = (sim_mover){50, 64, 60, 0, 28, {0.2F, 0.2F, 0.6F}, .opacity = 1};
    trial *test = shoot(&recipe);
    const picture image = merged(test), right = truth(test, NULL);
    const superres_rect one_frame_only = {36, 50, 28, 28}, all_frames = {30, 96, 130, 10};
    /* An average would leave 2.8 times the noise. */
    expect_at_most(psnr_in(image, right, all_frames) - psnr_in(image, right, one_frame_only), 7.5);
    expect_at_least(psnr_in(image, right, one_frame_only), 42);
}

static void shaken_frames_lose_weight_and_are_not_the_reference(void **state)
{
    (void)state;
    sim_recipe recipe = street_recipe();
    recipe.frame_count = 10;
    recipe.shots[0].smear = 5;
    recipe.shots[5].smear = 3.5F;
    trial *test = shoot(&recipe);
    test->settings.reference = SUPERRES_AUTO;
    const int reference = report(test).reference;
    assert_true(reference != 0 && reference != 5);
    expect_at_most(frame_report(test, 0).share, 0.5);
    expect_at_most(frame_report(test, 5).share, 0.6);

    /* The eight steady frames alone, the same one first. */
    sim_recipe steady = recipe;
    steady.frame_count = 1;
    steady.shots[0] = recipe.shots[reference];
    for (int i = 0; i < recipe.frame_count; i++)
        if (i != reference && recipe.shots[i].smear == 0)
            steady.shots[steady.frame_count++] = recipe.shots[i];
    trial *ideal = shoot(&steady);
    const picture right = truth(ideal, NULL);
    expect_at_least(psnr_in(merged(test), right, inside(right)) - score(ideal), -0.5);
}

/* The score of the street without one of its frames. */
static double score_without(int index)
{
    const sim_recipe recipe = street_recipe();
    trial *test = shoot(&recipe);
    superres_error error;
    require(superres_burst_enable_frame(burst_of(test), index, false, &error), &error);
    return score(test);
}

static void drops_and_names_a_frame_of_another_scene(void **state)
{
    (void)state;
    sim_recipe recipe = street_recipe();
    trial *test = shoot(&recipe);
    recipe.frame_count = 1;
    recipe.top += 170;
    memcpy(sim_frame_samples(test->shot, 3), sim_frame_samples(shoot(&recipe)->shot, 0),
           sizeof(uint16_t) * WIDTH * HEIGHT);
    expect_at_least(score(test) - score_without(3), -0.2);
    expect_near(frame_report(test, 3).use, SUPERRES_FRAME_UNRELATED, 0);
    expect_at_most(frame_report(test, 3).share, 0);
    expect_near(report(test).frames_used, FRAMES - 1, 0);
    assert_non_null(strstr(test->warnings, superres_frames_name(test->frames, 3)));
}

static void a_frame_beyond_the_search_range_does_no_harm(void **state)
{
    (void)state;
    sim_recipe recipe = street_recipe();
    recipe.shots[6].shift_y = 0.9F * HEIGHT;
    trial *test = shoot(&recipe);
    expect_at_least(score(test) - score_without(6), -0.2);
    expect_at_most(frame_report(test, 6).share, 0.1);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest cases[] = {
        QUALITY_CASE(keeps_aliased_detail_of_a_still_scene),
        QUALITY_CASE(leaves_no_ghost_of_a_faint_object_on_a_grating),
        QUALITY_CASE(shows_a_moving_subject_where_the_reference_saw_it),
        QUALITY_CASE(a_bright_subject_that_moves_through_a_bracket_keeps_its_colour),
        QUALITY_CASE(a_bracket_does_not_double_what_sways_or_stands_nearer),
        QUALITY_CASE(keeps_noise_even_where_few_frames_count),
        QUALITY_CASE(shaken_frames_lose_weight_and_are_not_the_reference),
        QUALITY_CASE(drops_and_names_a_frame_of_another_scene),
        QUALITY_CASE(a_frame_beyond_the_search_range_does_no_harm),
    };
    return RUN_CASES(cases, argc, argv);
}

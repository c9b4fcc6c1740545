/* Scenes that are no flat, still print: depth, wind, subjects that move, and a turning sky. */
#include "trial.h"

static sim_recipe street_behind_branches(void)
{
    sim_recipe recipe = street_recipe();
    recipe.scene.layers[recipe.scene.layer_count++] = (sim_layer){layer_branches, .nearness = 1};
    sim_step_aside(&recipe, 4);
    return recipe;
}

static sim_recipe leaves_in_the_wind(void)
{
    sim_recipe recipe = street_recipe();
    recipe.scene.layers[recipe.scene.layer_count++] = (sim_layer){layer_leaves, .sway = 1.5F};
    return recipe;
}

static void twigs_in_the_wind_get_no_specks(void **state)
{
    (void)state;
    for (int seed = 3; seed <= 5; seed++) {
        sim_recipe recipe = street_recipe();
        recipe.sensor.width = 288;
        recipe.sensor.height = 224;
        recipe.frame_count = 5;
        recipe.seed = seed;
        recipe.left = 60 * (float)seed;
        recipe.top = 250;
        recipe.lens.blur = 0.4F;
        recipe.scene.layers[recipe.scene.layer_count++] = (sim_layer){layer_branches, .sway = 2.2F};
        expect_at_least(worst_area_gain(shoot(&recipe), 16, 8), -1);
    }
}

static void keeps_its_gain_behind_branches(void **state)
{
    (void)state;
    static const sim_mosaic mosaics[] = {SIM_RGGB, SIM_XTRANS, SIM_RGB};
    static const double least[] = {27.2, 26.9, 29.5};
    for (int n = 0; n < 3; n++) {
        sim_recipe recipe = street_behind_branches();
        recipe.sensor.mosaic = mosaics[n];
        trial *test = shoot(&recipe);
        expect_at_least(score(test), least[n]);
        expect_at_least(worst_area_gain(test, 32, 32), 0);
    }
}

static void keeps_its_gain_in_the_wind_and_more_at_best(void **state)
{
    (void)state;
    const sim_recipe recipe = leaves_in_the_wind();
    trial *test = shoot(&recipe);
    expect_at_least(score(test), 30.5);
    expect_at_least(worst_area_gain(test, 32, 32), 0);
    const double normal = score(test);
    test->settings.quality = SUPERRES_QUALITY_BEST;
    expect_at_least(score(test) - normal, 0.15);
    test->settings.quality = SUPERRES_QUALITY_FAST;
    expect_at_most(score(test) - normal, 0);
}

static void tiles_equal_the_whole_where_the_flow_is_dense(void **state)
{
    (void)state;
    sim_recipe recipe = street_behind_branches();
    recipe.sensor.width = 448;
    recipe.sensor.height = 256;
    trial *ample = shoot(&recipe), *scant = shoot(&recipe);
    scant->options.memory_limit = 110 << 20;
    const picture whole = merged(ample);
    expect_at_most(largest_difference(merged(scant), whole, (superres_rect){0, 0, 448, 256}), 1e-4);
}

/* In sensor pixels, of the worst frame's flow at a pixel of the reference, from a steady motion. */
static double astray_from(trial *test, int x, int y, float speed_x, float speed_y)
{
    double worst = 0;
    for (int frame = 1; frame < test->recipe.frame_count; frame++) {
        const picture flow = layer(test, SUPERRES_LAYER_FLOW, frame);
        const float *found = at(flow, (int)(x * flow.scale), (int)(y * flow.scale));
        worst = fmax(worst,
                     hypotf(found[0] - speed_x * (float)frame, found[1] - speed_y * (float)frame));
    }
    return worst;
}

static void follows_a_subject_of_sixteen_pixels(void **state)
{
    (void)state;
    sim_recipe recipe = street_recipe();
    sim_hold_by_hand(&recipe, 0, 0);
    recipe.scene.mover_count = 1;
    recipe.scene.movers[0] =
        (sim_mover){recipe.left + 61, recipe.top + 70, 5.3F, 1.6F, 8, {0.7F, 0.5F, 0.1F}, 1, 0};
    trial *test = shoot(&recipe);
    const superres_rect subject = {56, 65, 10, 10};
    const picture right = truth(test, NULL);
    expect_at_least(
        psnr_in(merged(test), right, subject) - psnr_in(one_frame(test), right, subject), 4.5);
    expect_at_most(astray_from(test, 20, 120, 0, 0), 0.1);
}

static sim_color dim_wall(float x, float y)
{
    return sim_grey(0.01F + 0.1F * brush_fractal(4, x / 8, y / 8, 3));
}

static void the_background_steers_and_not_a_lamp_or_a_disc(void **state)
{
    (void)state;
    static const sim_mover movers[] = {{60, 72, 9, 0, 6, {4, 4, 4}, 1, 0},
                                       {60, 72, 6, 2, 30, {0.8F, 0.8F, 0.8F}, 1, 0}};
    for (int n = 0; n < 2; n++) {
        sim_recipe recipe = sim_default_recipe(dim_wall, WIDTH, HEIGHT, FRAMES);
        sim_hold_by_hand(&recipe, 0, 0);
        for (int frame = 0; frame < FRAMES; frame++)
            recipe.shots[frame].shift_y = 0.7F * (float)frame;
        recipe.scene.mover_count = 1;
        recipe.scene.movers[0] = movers[n];
        trial *test = shoot(&recipe);
        expect_at_most(astray_from(test, 170, 20, 0, 0.7F), 0.3);
        expect_near(frame_report(test, FRAMES - 1).shift_x, 0, 1);
    }
}

static sim_color empty_sky(float x, float y)
{
    (void)x;
    (void)y;
    return (sim_color){0.1F, 0.15F, 0.3F};
}

static void follows_a_lone_subject_across_most_of_the_frame(void **state)
{
    (void)state;
    sim_recipe recipe = sim_default_recipe(empty_sky, 2 * WIDTH, HEIGHT, FRAMES);
    sim_hold_by_hand(&recipe, 0, 0);
    recipe.scene.mover_count = 1;
    recipe.scene.movers[0] = (sim_mover){40, 60, 41.3F, 3.4F, 16, {0.6F, 0.5F, 0.4F}, 1, 0};
    trial *test = shoot(&recipe);
    const superres_rect subject = {26, 46, 28, 28};
    const picture right = truth(test, NULL);
    expect_at_most(astray_from(test, 40, 60, 41.3F, 3.4F), 0.5);
    expect_at_least(
        psnr_in(merged(test), right, subject) - psnr_in(one_frame(test), right, subject), 4.5);
}

/* Over the burst the stars pass a fifth of the frame. */
static void parts_a_far_drifting_sky_from_the_ground(void **state)
{
    (void)state;
    enum { COUNT = 40 };
    sim_recipe recipe = nightscape_recipe(COUNT);
    recipe.lens.blur = street_recipe().lens.blur;
    recipe.sensor.noise_scale = 3e-3F;
    trial *test = shoot(&recipe);
    test->settings.scale = 1;
    const picture image = merged(test), right = truth(test, NULL), single = one_frame(test);
    const superres_rect sky = {64, 16, 128, 64}, skyline = {16, 130, 224, 60},
                        ground = {16, 215, 224, 30};
    expect_near(report(test).frames_used, COUNT, 0);
    expect_at_least(psnr_in(image, right, sky) - psnr_in(single, right, sky), 9);
    expect_at_least(psnr_in(image, right, skyline) - psnr_in(single, right, skyline), 9);
    expect_at_least(psnr_in(image, right, ground) - psnr_in(single, right, ground), 14);
    /* Four times the frames leave less noise, even where the ground hides the sky in many. */
    recipe.frame_count = COUNT / 4;
    trial *few = shoot(&recipe);
    few->settings.scale = 1;
    const picture from_few = merged(few);
    expect_at_least(psnr_in(image, right, sky) - psnr_in(from_few, right, sky), 1.5);
    expect_at_least(psnr_in(image, right, skyline) - psnr_in(from_few, right, skyline), 1.5);
    double light = 0, true_light = 0;
    const double background = mean_in(right, SUPERRES_GREEN, sky);
    for (int y = sky.y; y < sky.y + sky.height; y++)
        for (int x = sky.x; x < sky.x + sky.width; x++)
            if (at(right, x, y)[SUPERRES_GREEN] > 3 * background) {
                const superres_rect around = {x - 2, y - 2, 5, 5};
                light += mean_in(image, SUPERRES_GREEN, around) - background;
                true_light += mean_in(right, SUPERRES_GREEN, around) - background;
            }
    expect_near(light / true_light, 1, 0.05);
}

/* One layer stands and the other moves as a whole, but to and fro: a hand, and not a sky. */
static void shake_is_found_beside_a_layer_that_stands_still(void **state)
{
    (void)state;
    sim_recipe recipe = sim_default_recipe(scene_harbour, 256, 256, FRAMES);
    sim_hold_by_hand(&recipe, 0, 0);
    recipe.top = 280;
    recipe.scene.layers[recipe.scene.layer_count++] = (sim_layer){layer_ridge, .nearness = 1};
    for (int index = 1; index < FRAMES; index++) {
        recipe.shots[index].shift_x = (index % 2 ? 0.7F : -0.7F) * (float)index;
        recipe.shots[index].step_x = -recipe.shots[index].shift_x;
    }
    recipe.shots[3].streak = (sim_streak){.length = 6, .direction = 50};
    expect_near(frame_report(shoot(&recipe), 3).blur, 6, 1.5);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest cases[] = {
        QUALITY_CASE(twigs_in_the_wind_get_no_specks),
        QUALITY_CASE(keeps_its_gain_behind_branches),
        QUALITY_CASE(keeps_its_gain_in_the_wind_and_more_at_best),
        QUALITY_CASE(tiles_equal_the_whole_where_the_flow_is_dense),
        QUALITY_CASE(follows_a_subject_of_sixteen_pixels),
        QUALITY_CASE(the_background_steers_and_not_a_lamp_or_a_disc),
        QUALITY_CASE(follows_a_lone_subject_across_most_of_the_frame),
        QUALITY_CASE(parts_a_far_drifting_sky_from_the_ground),
        QUALITY_CASE(shake_is_found_beside_a_layer_that_stands_still),
    };
    return RUN_CASES(cases, argc, argv);
}

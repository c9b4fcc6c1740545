/* A night sky is stacked however the camera was held, and whichever frame is the reference. */
#include "trial.h"

#include <string.h>

enum { SIDE = NIGHT_SIDE, COUNT = 12 };

static const superres_rect sky = {48, 24, 160, 56}, ground = {32, 215, 192, 24};

/* Against the scene at the moment of the reference. */
static void expect_stacked(trial *test, int moment)
{
    test->settings.scale = 1;
    const picture image = merged(test), right = truth(test, NULL);
    sim_truth_at(
        test->shot, 0, moment,
        &(superres_image){right.values, sizeof(float) * 3 * SIDE, SIDE, SIDE, SUPERRES_RGB_FLOAT});
    for (int n = 0; n < 3 * SIDE * SIDE; n++)
        right.values[n] /= sim_neutral[n % 3];
    expect_at_least(psnr_in(image, right, sky), 41);
    expect_at_least(psnr_in(image, right, ground), 42.5);
}

static void any_frame_may_be_the_reference(void **state)
{
    (void)state;
    const sim_recipe recipe = nightscape_recipe(COUNT);
    trial *test = shoot(&recipe);
    test->settings.reference = SUPERRES_AUTO;
    expect_stacked(test, report(test).reference);
    test->settings.reference = COUNT / 2;
    expect_stacked(test, COUNT / 2);
}

static void the_tripod_may_be_bumped_or_missing(void **state)
{
    (void)state;
    sim_recipe recipe = nightscape_recipe(COUNT);
    for (int i = COUNT / 2; i < COUNT; i++)
        recipe.shots[i] = (sim_shot){9, -6, 0.4F, .exposure = 1};
    expect_stacked(shoot(&recipe), 0);
    sim_hold_by_hand(&recipe, 5, 0.4F);
    expect_stacked(shoot(&recipe), 0);
}

/* The stars pass 18 pixels while no frame is taken. */
static void a_pause_is_read_from_the_times(void **state)
{
    (void)state;
    enum { PAUSE = 16 };
    const sim_recipe recipe = nightscape_recipe(COUNT + PAUSE);
    trial *test = shoot(&recipe);
    for (int i = 0; i < COUNT; i++) {
        const int moment = i < COUNT / 2 ? i : i + PAUSE;
        memmove(sim_frame_samples(test->shot, i), sim_frame_samples(test->shot, moment),
                sizeof(uint16_t) * SIDE * SIDE);
        test->infos[i].capture_time = 1.8e9 + 20 * moment;
    }
    test->recipe.frame_count = COUNT;
    expect_stacked(test, 0);
}

/* In the mean of four rows' green. */
static double row_deviation(picture image, picture right)
{
    double squares = 0;
    for (int y = sky.y; y < sky.y + sky.height; y += 4) {
        const superres_rect rows = {sky.x, y, sky.width, 4};
        squares +=
            pow(mean_in(image, SUPERRES_GREEN, rows) - mean_in(right, SUPERRES_GREEN, rows), 2);
    }
    return sqrt(squares * 4 / sky.height);
}

static void row_noise_falls_as_in_a_mean(void **state)
{
    (void)state;
    sim_recipe recipe = nightscape_recipe(COUNT);
    recipe.scene.turn = 0;
    recipe.scene.layer_count = 0;
    recipe.sensor.noise_scale = 3e-4F;
    recipe.sensor.noise_offset = 4e-6F;
    sim_hold_by_hand(&recipe, 3, 0);
    trial *test = shoot(&recipe);
    for (int i = 0; i < COUNT; i++)
        for (int y = 0; y < SIDE; y++) {
            const int offset = (int)(120 * brush_tiles(i, 0, (float)y / 4)) - 60;
            for (int x = 0; x < SIDE; x++)
                sim_frame_samples(test->shot, i)[y * SIDE + x] += (uint16_t)offset;
        }
    test->settings.scale = 1;
    const picture right = truth(test, NULL);
    expect_at_most(row_deviation(merged(test), right) / row_deviation(one_frame(test), right),
                   1.3 / sqrt(COUNT));
}

static void tiles_equal_the_whole(void **state)
{
    (void)state;
    sim_recipe recipe = nightscape_recipe(COUNT);
    recipe.sensor.width = 448;
    trial *ample = shoot(&recipe), *scant = shoot(&recipe);
    scant->options.memory_limit = 112 << 20;
    const picture whole = merged(ample);
    expect_at_most(largest_difference(merged(scant), whole, inside(whole)), 1e-4);
}

static void a_handheld_maximum_holds_the_ground(void **state)
{
    (void)state;
    sim_recipe recipe = nightscape_recipe(COUNT);
    sim_hold_by_hand(&recipe, 5, 0.4F);
    trial *test = shoot(&recipe);
    test->settings.mode = SUPERRES_MODE_MAX;
    expect_at_least(psnr_in(merged(test), truth(test, NULL), (superres_rect){32, 170, 192, 60}),
                    41.5);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest cases[] = {
        QUALITY_CASE(any_frame_may_be_the_reference),
        QUALITY_CASE(the_tripod_may_be_bumped_or_missing),
        QUALITY_CASE(a_pause_is_read_from_the_times),
        QUALITY_CASE(row_noise_falls_as_in_a_mean),
        QUALITY_CASE(tiles_equal_the_whole),
        QUALITY_CASE(a_handheld_maximum_holds_the_ground),
    };
    return RUN_CASES(cases, argc, argv);
}

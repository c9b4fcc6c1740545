/* The simulated camera against arithmetic, and the datasets against their definitions. */
#include "tests/near.h"

#include "bench/catalog.h"
#include "bench/scenes/scenes.h"
#include "os/parallel.h"
#include "os/thread.h"

#include <string.h>

enum { SIDE = 96, PIXELS = SIDE * SIDE };

static double level(const sim_burst *burst, int frame, int x, int y)
{
    return (sim_frame_samples(burst, frame)[y * SIDE + x] - SIM_BLACK) /
           (double)(SIM_WHITE - SIM_BLACK);
}

static double level_between(const sim_burst *burst, int frame, double x, double y)
{
    const int left = (int)x, top = (int)y;
    const double corner = level(burst, frame, left, top);
    return corner + (x - left) * (level(burst, frame, left + 1, top) - corner) +
           (y - top) * (level(burst, frame, left, top + 1) - corner);
}

static sim_recipe noiseless(sim_color (*paint)(float x, float y), sim_mosaic mosaic, int frames)
{
    sim_recipe recipe = sim_default_recipe(paint, SIDE, SIDE, frames);
    recipe.sensor = (sim_sensor){.width = SIDE, .height = SIDE, .mosaic = mosaic};
    return recipe;
}

static sim_color orange(float x, float y)
{
    (void)x;
    (void)y;
    return (sim_color){0.6F, 0.3F, 0.1F};
}

static sim_color slopes(float x, float y)
{
    return sim_grey(0.2F + 0.004F * x + 0.002F * y);
}

static sim_color waves(float x, float y)
{
    (void)y;
    return sim_grey(0.5F + 0.3F * cosf(2 * (float)M_PI * 0.3F * x));
}

typedef struct {
    const sim_recipe *recipe;
    sim_burst *burst;
    sr_mutex lock;
    sr_condition done;
    int arrived;
} lone_shoot;

/* The last thread of the pool to arrive shoots, while the others are kept from helping. */
static void shoot_alone(void *user, int index)
{
    (void)index;
    lone_shoot *shoot = user;
    sr_lock(&shoot->lock);
    if (++shoot->arrived == sr_thread_count()) {
        shoot->burst = sim_shoot(shoot->recipe);
        sr_condition_wake_all(&shoot->done);
    }
    while (!shoot->burst)
        sr_condition_wait(&shoot->done, &shoot->lock);
    sr_unlock(&shoot->lock);
}

static void one_core_gives_the_same_samples(void **state)
{
    (void)state;
    sim_recipe recipe = sim_default_recipe(scene_harbour, SIDE, SIDE, 3);
    lone_shoot alone = {.recipe = &recipe};
    sr_parallel_for(sr_thread_count(), shoot_alone, &alone);
    sim_burst *serial = alone.burst;
    sim_burst *parallel = sim_shoot(&recipe);
    recipe.seed++;
    sim_burst *other = sim_shoot(&recipe);
    const size_t bytes = sizeof(uint16_t) * 3 * PIXELS;
    assert_memory_equal(sim_frame_samples(serial, 0), sim_frame_samples(parallel, 0), bytes);
    assert_memory_not_equal(sim_frame_samples(serial, 0), sim_frame_samples(other, 0), bytes);
    sim_burst_destroy(serial);
    sim_burst_destroy(parallel);
    sim_burst_destroy(other);
}

static void each_site_has_the_color_that_its_pattern_states(void **state)
{
    (void)state;
    const float scene[3] = {0.6F, 0.3F, 0.1F};
    const int first_colors[] = {SUPERRES_RED, SUPERRES_GREEN, SUPERRES_GREEN, SUPERRES_BLUE,
                                SUPERRES_GREEN};
    for (int mosaic = SIM_RGGB; mosaic <= SIM_XTRANS; mosaic++) {
        const sim_recipe recipe = noiseless(orange, (sim_mosaic)mosaic, 1);
        sim_burst *burst = sim_shoot(&recipe);
        const superres_frame_info info = sim_frame_info(burst, 0);
        const int period = info.pattern_width;
        assert_int_equal(period, mosaic == SIM_XTRANS ? 6 : 2);
        assert_int_equal(info.pattern[0], first_colors[mosaic]);
        for (int y = 0; y < 12; y++)
            for (int x = 0; x < 12; x++) {
                const int c = info.pattern[y % period * period + x % period];
                assert_near(level(burst, 0, x, y), scene[c] * info.neutral[c], 1e-4);
            }
        sim_burst_destroy(burst);
    }
}

static void noise_has_the_stated_variance(void **state)
{
    (void)state;
    sim_recipe recipe = noiseless(orange, SIM_MONOCHROME, 2);
    recipe.sensor.noise_scale = 2e-3F;
    recipe.sensor.noise_offset = 1e-4F;
    recipe.shots[1].exposure = 2;
    sim_burst *burst = sim_shoot(&recipe);
    for (int frame = 0; frame < 2; frame++) {
        const double signal = 0.3 * recipe.shots[frame].exposure;
        double squares = 0;
        for (int i = 0; i < PIXELS; i++)
            squares += pow(level(burst, frame, i, 0) - signal, 2);
        assert_near(squares / PIXELS / (2e-3 * signal + 1e-4), 1, 0.05);
    }
    sim_burst_destroy(burst);
}

static void lens_and_pixel_pass_the_contrast_that_theory_gives(void **state)
{
    (void)state;
    sim_recipe recipe = noiseless(waves, SIM_MONOCHROME, 2);
    recipe.lens.blur = 0.5F;
    recipe.shots[1] = (sim_shot){.shift_x = 1.37F, .exposure = 1};
    sim_burst *burst = sim_shoot(&recipe);
    const double angle = M_PI * 0.3, lens = exp(-2 * pow(angle * 0.5, 2));
    const double pixel = sin(angle) / angle, plate_cell = sin(angle / 2) / (angle / 2);
    for (int x = 0; x < SIDE; x++) {
        const double expected =
            0.5 + 0.3 * lens * pixel * plate_cell * cos(2 * angle * (x + 0.5 - 1.37));
        assert_near(level(burst, 1, x, 40), expected, 2e-3);
    }
    sim_burst_destroy(burst);
}

static void truth_and_flow_agree_with_the_frames(void **state)
{
    (void)state;
    sim_recipe recipe = noiseless(slopes, SIM_MONOCHROME, 2);
    recipe.lens.distortion = 0.05F;
    recipe.shots[1] = (sim_shot){.shift_x = 6.3F, .shift_y = -4.1F, .roll = 5, .exposure = 1};
    sim_burst *burst = sim_shoot(&recipe);
    static float values[2 * SIDE][2 * SIDE][3];
    sim_truth(burst, NULL,
              &(superres_image){values, sizeof *values, 2 * SIDE, 2 * SIDE, SUPERRES_RGB_FLOAT});
    for (int at = 16; at < SIDE - 16; at += 9) {
        const double first = level(burst, 0, at, at);
        assert_near((values[2 * at][2 * at][1] + values[2 * at + 1][2 * at + 1][1]) / 2, first,
                    1e-4);
        double flow[2];
        sim_true_flow(burst, 1, at + 0.5, at + 0.5, flow);
        assert_near(level_between(burst, 1, at + flow[0], at + flow[1]), first, 2e-4);
    }
    sim_burst_destroy(burst);
}

static void movers_move_and_defects_stay(void **state)
{
    (void)state;
    sim_recipe recipe = noiseless(orange, SIM_MONOCHROME, 3);
    sim_hold_by_hand(&recipe, 0, 0);
    recipe.sensor.defects = 0.02F;
    recipe.scene.mover_count = 1;
    recipe.scene.movers[0] = (sim_mover){20, 20, 25, 0, 8, sim_grey(0.8F), .opacity = 0.5F};
    sim_burst *burst = sim_shoot(&recipe);
    for (int frame = 0; frame < 3; frame++)
        for (int place = 0; place < 3; place++)
            assert_near(level(burst, frame, 20 + 25 * place, 20), frame == place ? 0.55 : 0.3,
                        1e-3);
    int defective = 0;
    for (int i = PIXELS / 2; i < PIXELS; i++) {
        defective += fabs(level(burst, 0, i, 0) - 0.3) > 0.1;
        assert_near(level(burst, 0, i, 0), level(burst, 2, i, 0), 1e-4);
    }
    assert_in_range(defective, 65, 120);
    sim_burst_destroy(burst);
}

static bool sloped_post(float x, float y, sim_color *color)
{
    *color = slopes(y, x);
    return x > 30 && x < 60;
}

static void layers_and_backdrop_go_their_own_ways(void **state)
{
    (void)state;
    sim_recipe recipe = noiseless(slopes, SIM_MONOCHROME, 2);
    recipe.shots[1] = (sim_shot){.shift_x = 1, .step_x = 8, .exposure = 1};
    recipe.scene.turn = 3;
    recipe.scene.layer_count = 1;
    for (int sway = 0; sway <= 2; sway += 2) {
        recipe.scene.layers[0] = (sim_layer){sloped_post, 0.5F, (float)sway};
        sim_burst *burst = sim_shoot(&recipe);
        double near[2], far[2];
        sim_true_flow(burst, 1, 45.5, 50.5, near);
        sim_true_flow(burst, 1, 80.5, 50.5, far);
        const double bent = hypot(near[0] - 5, near[1]);
        assert_true(sway ? bent > 0.2 && bent < 5 : bent < 1e-6);
        assert_near(far[1], 80.5 * sin(M_PI / 60) + 50.5 * (cos(M_PI / 60) - 1), 1e-4);
        assert_near(level_between(burst, 1, 45 + near[0], 50 + near[1]), level(burst, 0, 45, 50),
                    3e-4);
        assert_near(level_between(burst, 1, 80 + far[0], 50 + far[1]), level(burst, 0, 80, 50),
                    3e-4);
        sim_burst_destroy(burst);
    }
}

static void a_streak_spreads_light_around_its_place(void **state)
{
    (void)state;
    static sim_color pixels[SIDE][SIDE];
    pixels[40][50] = sim_grey(1);
    sim_recipe recipe = noiseless(NULL, SIM_MONOCHROME, 2);
    recipe.scene.photograph = (sim_photograph){*pixels, SIDE, SIDE, .density = 1};
    recipe.shots[0].streak = (sim_streak){.length = 12, .direction = 90};
    recipe.shots[1] = (sim_shot){.exposure = 1, .streak = {12, 90, 180}};
    sim_burst *burst = sim_shoot(&recipe);
    for (int frame = 0; frame < 2; frame++) {
        double light = 0, centre[2] = {0}, spread[2] = {0};
        for (int i = 0; i < PIXELS; i++) {
            const double value = level(burst, frame, i, 0);
            const int offset[2] = {i % SIDE - 50, i / SIDE - 40};
            light += value;
            for (int axis = 0; axis < 2; axis++) {
                centre[axis] += value * offset[axis];
                spread[axis] += value * offset[axis] * offset[axis];
            }
        }
        assert_near(light, 1, 0.01);
        assert_near(hypot(centre[0], centre[1]), 0, 0.02);
        /* The variances of a line and of half a circle, plus those of lens and pixels. */
        assert_near(spread[0], (frame ? 1.38 : 0) + 0.22, 0.1);
        assert_near(spread[1], (frame ? 7.3 : 12) + 0.22, 0.15);
    }
    sim_burst_destroy(burst);
}

static void sizes_are_read_as_people_write_them(void **state)
{
    (void)state;
    const struct {
        const char *text;
        bench_extent extent;
    } good[] = {{"640x480", {640, 480, 12}}, {"101X67", {101, 67, 12}}, {"12MP", {4032, 3024, 12}},
                {"12", {4032, 3024, 12}},    {"3mp", {2016, 1512, 12}}, {"full", {4032, 3024, 20}}};
    bench_extent extent;
    superres_error error;
    for (size_t i = 0; i < sizeof good / sizeof *good; i++) {
        assert_int_equal(bench_parse_extent(good[i].text, 0, &extent, &error), SUPERRES_OK);
        assert_memory_equal(&extent, &good[i].extent, sizeof extent);
    }
    const char *const bad[] = {"",      "640x", "x480",   "640x480x3", "8x8",
                               "-12MP", "nan",  "1e9x64", "100.5x100", "640"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        assert_int_equal(bench_parse_extent(bad[i], 0, &extent, &error), SUPERRES_ERROR_ARGUMENT);
}

static void datasets_follow_their_definitions(void **state)
{
    (void)state;
    const bench_extent extent = {320, 240, 6};
    sim_recipe recipe;
    superres_error error;
    assert_int_equal(bench_find_recipe("bracket", extent, &recipe, &error), SUPERRES_OK);
    assert_near(recipe.shots[5].exposure, 16, 0);
    assert_int_equal(recipe.sensor.mosaic, SIM_GBRG);
    assert_int_equal(bench_find_recipe("motion", extent, &recipe, &error), SUPERRES_OK);
    assert_int_equal(recipe.scene.mover_count, 5);
    assert_near(recipe.scene.movers[4].opacity, 0.2, 1e-6);
    assert_int_equal(bench_find_recipe("chart", extent, &recipe, &error), SUPERRES_OK);
    assert_near(2 * recipe.left + 320, SCENE_WIDTH, 0);
    assert_int_equal(bench_find_recipe("harbor", extent, &recipe, &error), SUPERRES_ERROR_ARGUMENT);
    assert_non_null(strstr(error.message, "harbour, chart, night"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_core_gives_the_same_samples),
        cmocka_unit_test(each_site_has_the_color_that_its_pattern_states),
        cmocka_unit_test(noise_has_the_stated_variance),
        cmocka_unit_test(lens_and_pixel_pass_the_contrast_that_theory_gives),
        cmocka_unit_test(truth_and_flow_agree_with_the_frames),
        cmocka_unit_test(movers_move_and_defects_stay),
        cmocka_unit_test(layers_and_backdrop_go_their_own_ways),
        cmocka_unit_test(a_streak_spreads_light_around_its_place),
        cmocka_unit_test(sizes_are_read_as_people_write_them),
        cmocka_unit_test(datasets_follow_their_definitions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

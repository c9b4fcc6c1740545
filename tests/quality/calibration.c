/* Darks, flats and bias frames, on a sensor with glow, a fixed pattern, vignetting and dust. */
#include "trial.h"

#include "os/path.h"

#include <stdio.h>
#include <string.h>

enum { STACKED = 9 };

static sim_color darkness(float x, float y)
{
    (void)x;
    (void)y;
    return sim_grey(0);
}

static sim_color lamp(float x, float y)
{
    (void)x;
    (void)y;
    return (sim_color){0.7F, 0.5F, 0.3F};
}

static void spoil(trial *test)
{
    for (int i = 0; i < test->recipe.frame_count; i++)
        for (int site = 0; site < WIDTH * HEIGHT; site++) {
            const int column = site % WIDTH, row = site / WIDTH;
            const double radius = hypot(column - WIDTH / 2.0, row - HEIGHT / 2.0) / 120;
            const double dust = hypot(column - 140, row - 40) < 9 ? 0.75 : 1;
            const double glow = 700 * exp(-hypot(column, row) / 50) + 200 * sim_uniform(1, site);
            const double offset =
                150 * sim_uniform(2, column) + glow * test->recipe.shots[i].exposure;
            uint16_t *sample = &sim_frame_samples(test->shot, i)[site];
            *sample = (uint16_t)lround(SIM_BLACK + offset +
                                       (*sample - SIM_BLACK) * (1 - 0.4 * radius * radius) * dust);
        }
}

/* Flats are short, and brighten from one to the next. */
static trial *shoot_calibration(superres_calibration kind, float exposure)
{
    sim_recipe recipe =
        sim_default_recipe(kind == SUPERRES_FLAT ? lamp : darkness, WIDTH, HEIGHT, STACKED);
    recipe.seed = 10 + kind;
    for (int i = 0; i < STACKED; i++) {
        recipe.shots[i].exposure = exposure;
        recipe.shots[i].flicker = (1 + 0.05F * (float)i) / exposure - 1;
    }
    trial *stack = shoot(&recipe);
    spoil(stack);
    return stack;
}

static const char *path_of(superres_calibration kind, int index)
{
    static char path[64];
    snprintf(path, sizeof path, "calibration-%d-%d.dng", kind, index);
    return path;
}

static void calibrate(trial *test, superres_calibration kind, const trial *stack)
{
    superres_error error;
    for (int i = 0; i < STACKED; i++) {
        require(superres_save_frame(&stack->infos[i], sim_frame_samples(stack->shot, i),
                                    sizeof(uint16_t) * WIDTH, path_of(kind, i), &error),
                &error);
        require(superres_frames_add_calibration(frames_of(test), kind, path_of(kind, i), &error),
                &error);
    }
}

static void remove_files(void)
{
    for (superres_calibration kind = SUPERRES_DARK; kind <= SUPERRES_BIAS; kind++)
        for (int i = 0; i < STACKED; i++)
            sr_file_remove(path_of(kind, i));
}

static trial *shoot_street(bool spoilt)
{
    sim_recipe recipe = street_recipe();
    recipe.sensor.noise_scale = 4e-4F;
    for (int i = 0; i < FRAMES; i++)
        recipe.shots[i].exposure = 0.5F;
    trial *test = shoot(&recipe);
    if (spoilt)
        spoil(test);
    return test;
}

/* One dark in nine has seen light, and every frame of each kind has cosmic rays. */
static void a_flawed_camera_merges_like_a_sound_one(void **state)
{
    (void)state;
    trial *test = shoot_street(true);
    for (superres_calibration kind = SUPERRES_DARK; kind <= SUPERRES_BIAS; kind++) {
        trial *stack = shoot_calibration(kind, kind == SUPERRES_DARK ? 0.5F : 0.001F);
        for (int site = 0; site < STACKED * WIDTH * HEIGHT; site++)
            if (kind == SUPERRES_DARK && site < WIDTH * HEIGHT)
                sim_frame_samples(stack->shot, 0)[site] += 2000;
            else if (sim_uniform(kind, site) < 0.002F)
                sim_frame_samples(stack->shot, 0)[site] = SIM_WHITE;
        calibrate(test, kind, stack);
    }
    const double sound = score(shoot_street(false));
    expect_at_least(sound - score(shoot_street(true)), 5);
    expect_at_most(sound - score(test), 0.7);
    assert_string_equal(test->warnings, "");
}

static void with_a_bias_darks_of_another_time_are_scaled(void **state)
{
    (void)state;
    trial *test = shoot_street(true);
    for (superres_calibration kind = SUPERRES_DARK; kind <= SUPERRES_BIAS; kind++)
        calibrate(test, kind, shoot_calibration(kind, kind == SUPERRES_DARK ? 2 : 0.001F));
    expect_at_most(score(shoot_street(false)) - score(test), 0.7);
    assert_non_null(
        strstr(test->warnings, "the dark frame calibration-0-0.dng has an exposure of 0.008 s"));
}

static void add_warm_pixels(trial *test, double times)
{
    for (int i = 0; i < test->recipe.frame_count; i++)
        for (int site = 0; site < WIDTH * HEIGHT; site++) {
            const int row = site / WIDTH;
            const double warm = sim_uniform(3, site) < 0.01F ? 900 * sim_uniform(4, site) : 0;
            sim_frame_samples(test->shot, i)[site] +=
                (uint16_t)(times * (warm + 300 * exp(-row / 30.0)));
        }
}

static void darks_of_another_temperature_are_scaled(void **state)
{
    (void)state;
    const double sound = score(shoot_street(false));
    for (int n = 0; n < 3; n++) {
        trial *test = shoot_street(false);
        add_warm_pixels(test, 1);
        for (superres_calibration kind = SUPERRES_DARK; kind <= (n ? SUPERRES_BIAS : SUPERRES_DARK);
             kind += 2) {
            sim_recipe recipe = sim_default_recipe(darkness, WIDTH, HEIGHT, STACKED);
            recipe.seed = 10 + kind;
            for (int i = 0; i < STACKED; i++)
                recipe.shots[i].exposure = 0.5F;
            trial *stack = shoot(&recipe);
            add_warm_pixels(stack, kind == SUPERRES_BIAS ? 0 : n == 2 ? 0.5 : 2);
            calibrate(test, kind, stack);
        }
        expect_at_most(sound - score(test), 0.7);
    }
}

static void masters_on_disk_give_the_same_picture(void **state)
{
    (void)state;
    const uint64_t limits[] = {0, 200000};
    picture results[2];
    for (int i = 0; i < 2; i++) {
        trial *test = shoot_street(true);
        for (superres_calibration kind = SUPERRES_DARK; kind <= SUPERRES_BIAS; kind++)
            calibrate(test, kind, shoot_calibration(kind, kind == SUPERRES_DARK ? 0.5F : 0.001F));
        superres_error error;
        require(superres_frames_decode(test->frames, limits[i], false, &error), &error);
        results[i] = merged(test);
    }
    expect_at_most(largest_difference(results[0], results[1], inside(results[0])), 0);
}

static void frames_that_do_not_fit_are_refused_by_name(void **state)
{
    (void)state;
    superres_error error;
    trial *test = shoot_street(false), *darks = shoot_calibration(SUPERRES_DARK, 0.001F);
    calibrate(test, SUPERRES_FLAT, darks);
    assert_int_equal(superres_frames_decode(test->frames, 0, false, &error), SUPERRES_ERROR_INPUT);
    assert_non_null(strstr(error.message, "calibration-1-0.dng is too dark for a flat"));
    snprintf(darks->infos[3].camera, sizeof darks->infos[3].camera, "another");
    calibrate(test, SUPERRES_DARK, darks);
    assert_int_equal(superres_frames_check(test->frames, &error), SUPERRES_ERROR_INPUT);
    assert_non_null(
        strstr(error.message, "dark frame calibration-0-3.dng does not fit the burst: its camera"));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest cases[] = {
        QUALITY_CASE(a_flawed_camera_merges_like_a_sound_one),
        QUALITY_CASE(with_a_bias_darks_of_another_time_are_scaled),
        QUALITY_CASE(darks_of_another_temperature_are_scaled),
        QUALITY_CASE(masters_on_disk_give_the_same_picture),
        QUALITY_CASE(frames_that_do_not_fit_are_refused_by_name),
    };
    const int failures = RUN_CASES(cases, argc, argv);
    remove_files();
    return failures;
}

/* Bursts at the edge of what makes sense: the result is still a sound picture. */
#include "trial.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { SIDE = 64 };

static const superres_rect all = {0, 0, SIDE, SIDE};

static sim_recipe small_recipe(int frames)
{
    sim_recipe recipe = street_recipe();
    recipe.sensor.width = recipe.sensor.height = SIDE;
    recipe.top += 50;
    recipe.lens.blur = 0.5F;
    recipe.frame_count = frames;
    return recipe;
}

static void five_hundred_files_merge_with_few_descriptors(void **state)
{
    (void)state;
    const sim_recipe few = small_recipe(10), many = small_recipe(500);
    trial *test = shoot(&many);
    superres_error error;
    char folder[] = "many-frames-XXXXXX", path[PATH_MAX];
    assert_non_null(mkdtemp(folder));
    for (int i = 0; i < many.frame_count; i++) {
        snprintf(path, sizeof path, "%s/%03d.dng", folder, i);
        require(superres_save_frame(&test->infos[i], sim_frame_samples(test->shot, i),
                                    SIDE * sizeof(uint16_t), path, &error),
                &error);
    }
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_NOFILE, &usual), 0);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &(struct rlimit){64, usual.rlim_max}), 0);
    require(superres_frames_create(NULL, &test->frames, &error), &error);
    require(superres_frames_add_path(test->frames, folder, false, &error), &error);
    const picture image = merged(test);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &usual), 0);

    trial *ten = shoot(&few);
    const picture from_ten = merged(ten), right = truth(ten, NULL);
    for (int c = 0; c < 3; c++)
        expect_near(mean_in(image, c, all) / mean_in(from_ten, c, all), 1, 0.01);
    expect_at_least(psnr_in(image, right, inside(right)) - psnr_in(from_ten, right, inside(right)),
                    0.4);
    expect_near(report(test).frames_used, 500, 0);
    for (int i = 0; i < many.frame_count; i++)
        unlink(superres_frames_name(test->frames, i));
    rmdir(folder);
}

static void tiny_frames_merge_down_to_the_stated_minimum(void **state)
{
    (void)state;
    sim_recipe recipe = small_recipe(3);
    recipe.sensor.width = recipe.sensor.height = 16;
    sim_hold_by_hand(&recipe, 0.5F, 0);
    trial *test = shoot(&recipe);
    expect_at_least(psnr_in(merged(test), truth(test, NULL), (superres_rect){0, 0, 16, 16}), 24);

    recipe.sensor.width = recipe.sensor.height = 14;
    trial *tinier = shoot(&recipe);
    superres_error error;
    require(superres_frames_create(NULL, &tinier->frames, &error), &error);
    superres_status status = sim_add_frames(tinier->shot, tinier->frames, &error);
    if (status == SUPERRES_OK)
        status = superres_frames_check(tinier->frames, &error);
    assert_int_not_equal(status, SUPERRES_OK);
    assert_non_null(strstr(error.message, "16"));
}

static void one_frame_is_demosaiced_and_said_to_gain_nothing(void **state)
{
    (void)state;
    const sim_recipe recipe = small_recipe(1);
    trial *test = shoot(&recipe);
    expect_at_least(gain_over_one_frame(test), -0.1);
    expect_at_least(psnr_in(merged(test), truth(test, NULL), all), 25);
    expect_at_least(strlen(report(test).advice), 20);
}

static void identical_frames_are_as_good_as_one(void **state)
{
    (void)state;
    const sim_recipe recipe = small_recipe(6);
    trial *test = shoot(&recipe);
    for (int i = 0; i < recipe.frame_count; i++) {
        memmove(sim_frame_samples(test->shot, i), sim_frame_samples(test->shot, 0),
                sizeof(uint16_t) * SIDE * SIDE);
        /* Noise measured between these frames is zero. */
        memset(test->infos[i].noise_scale, 0, sizeof test->infos[i].noise_scale);
        memset(test->infos[i].noise_offset, 0, sizeof test->infos[i].noise_offset);
    }
    expect_at_least(gain_over_one_frame(test), -0.3);
    expect_at_least(strlen(report(test).advice), 20);
}

static void all_black_and_all_white_stay_so(void **state)
{
    (void)state;
    const sim_recipe recipe = small_recipe(4);
    const uint16_t counts[] = {0, SIM_BLACK, SIM_WHITE};
    for (int k = 0; k < 3; k++) {
        trial *test = shoot(&recipe);
        test->settings.reference = SUPERRES_AUTO;
        test->settings.color = SUPERRES_COLOR_SRGB;
        for (int i = 0; i < recipe.frame_count * SIDE * SIDE; i++)
            sim_frame_samples(test->shot, 0)[i] = counts[k];
        const picture image = merged(test), even = truth(test, NULL);
        for (int i = 0; i < 3 * even.width * even.height; i++)
            even.values[i] = counts[k] == SIM_WHITE;
        expect_at_most(largest_difference(image, even, all), 0.004);
    }
}

static void senseless_tags_are_replaced(void **state)
{
    (void)state;
    const sim_recipe recipe = small_recipe(FRAMES);
    const double sound = score(shoot(&recipe));
    const float values[] = {0, NAN, -1, INFINITY};
    for (int k = 0; k < 4; k++) {
        trial *test = shoot(&recipe);
        for (int i = 0; i < recipe.frame_count; i++)
            for (int c = 0; c < 3; c++)
                test->infos[i].neutral[c] = test->infos[i].noise_scale[c] =
                    test->infos[i].noise_offset[c] = values[k];
        expect_at_least(score(test) - sound, -2);
        test->settings.color = SUPERRES_COLOR_SRGB;
        expect_near(mean_in(merged(test), SUPERRES_GREEN, all), 0.5, 0.3);
        /* Zero is how a caller says that a value is unknown. */
        if (values[k] != 0)
            expect_at_least(strlen(test->warnings), 20);
    }
}

static void thin_frames_all_count(void **state)
{
    (void)state;
    sim_recipe recipe = small_recipe(4);
    recipe.sensor.width = 2400;
    recipe.sensor.height = 18;
    sim_hold_by_hand(&recipe, 0, 0);
    trial *test = shoot(&recipe);
    expect_near(report(test).frames_used, recipe.frame_count, 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest cases[] = {
        QUALITY_CASE(five_hundred_files_merge_with_few_descriptors),
        QUALITY_CASE(tiny_frames_merge_down_to_the_stated_minimum),
        QUALITY_CASE(thin_frames_all_count),
        QUALITY_CASE(one_frame_is_demosaiced_and_said_to_gain_nothing),
        QUALITY_CASE(identical_frames_are_as_good_as_one),
        QUALITY_CASE(all_black_and_all_white_stay_so),
        QUALITY_CASE(senseless_tags_are_replaced),
    };
    return RUN_CASES(cases, argc, argv);
}

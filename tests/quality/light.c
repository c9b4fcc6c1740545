/* Light that is not as the files say: early clipping, wide brackets, black skies, stray frames. */
#include "trial.h"

#include <string.h>

static void clip_at(trial *test, const int levels[3])
{
    for (int i = 0; i < test->recipe.frame_count; i++) {
        uint16_t *samples = sim_frame_samples(test->shot, i);
        for (int n = 0; n < WIDTH * HEIGHT; n++) {
            const int level = levels[n % 2 + n / WIDTH % 2];
            samples[n] = (uint16_t)(samples[n] < level ? samples[n] : level);
        }
    }
}

static sim_color bright_ramp(float x, float y)
{
    return sim_grey(brush_between(y, 40, 104) ? 4 * fmaxf(x, 1) / WIDTH
                                              : 0.22F * brush_tiles(1, x / 5, y / 5));
}

static void highlights_are_white_under_an_overstated_white_level(void **state)
{
    (void)state;
    const int low = SIM_WHITE * 83 / 100,
              levels[2][3] = {{low, low, low},
                              {SIM_WHITE * 3 / 4, SIM_WHITE * 9 / 10, SIM_WHITE * 4 / 5}};
    const sim_recipe recipe = sim_default_recipe(bright_ramp, WIDTH, HEIGHT, 4);
    for (int n = 0; n < 2; n++) {
        trial *test = shoot(&recipe);
        clip_at(test, levels[n]);
        test->settings.color = SUPERRES_COLOR_LINEAR;
        expect_at_most(worst_tint(merged(test), (superres_rect){60, 48, 120, 48}), 0.02);
        expect_near(report(test).headroom,
                    (double)(levels[n][1] - SIM_BLACK) / (SIM_WHITE - SIM_BLACK), 0.005);
    }
}

static void a_highlight_that_no_short_frame_covers_is_neutral(void **state)
{
    (void)state;
    sim_recipe recipe = sim_default_recipe(bright_ramp, WIDTH, HEIGHT, 3);
    recipe.shots[1].exposure = 0.2F;
    trial *test = shoot(&recipe);
    /* The short frame saw something dark there. */
    for (int n = 50 * WIDTH; n < 94 * WIDTH; n++)
        if (n % WIDTH > 150)
            sim_frame_samples(test->shot, 1)[n] = SIM_BLACK + 50;
    expect_at_most(worst_tint(merged(test), (superres_rect){165, 62, 15, 20}), 0.03);
}

/* Eight stops darker at the left than at the right. */
static sim_color fading_tiles(float x, float y)
{
    return sim_grey(0.5F * brush_tiles(1, x / 5, y / 5) * exp2f(8 * (x / WIDTH - 1)));
}

static void a_wide_bracket_has_clean_shadows(void **state)
{
    (void)state;
    sim_recipe recipe = sim_default_recipe(fading_tiles, WIDTH, HEIGHT, 5);
    for (int i = 0; i < recipe.frame_count; i++)
        recipe.shots[i].exposure = (float)(1 << 2 * i);
    trial *test = shoot(&recipe);
    test->settings.scale = 1;
    const picture right = truth(test, NULL);
    const superres_rect shadows = {BORDER, 2 * BORDER, 24, HEIGHT - 4 * BORDER};
    expect_at_most(
        deviation_in(merged(test), right, shadows) / mean_in(right, SUPERRES_GREEN, shadows), 0.1);
}

static sim_color moon(float x, float y)
{
    return sim_grey(hypotf(x - 96, y - 72) < 16 ? 0.1F + 0.4F * brush_tiles(1, x / 4, y / 4) : 0);
}

static void noise_on_black_changes_no_brightness(void **state)
{
    (void)state;
    sim_recipe recipe = sim_default_recipe(moon, WIDTH, HEIGHT, 6);
    recipe.sensor.noise_scale = 3e-3F;
    recipe.sensor.noise_offset = 1e-4F;
    const superres_rect face = {88, 64, 16, 16};
    for (int longer = 1; longer <= 8; longer *= 8) {
        recipe.shots[1].exposure = recipe.shots[4].exposure = (float)longer;
        trial *test = shoot(&recipe);
        expect_near(mean_in(merged(test), 1, face) / mean_in(truth(test, NULL), 1, face), 1, 0.03);
    }
}

static superres_frame_worth worth_of(trial *test, int index)
{
    superres_frame_worth worth = {.size = sizeof worth};
    superres_error error;
    require(superres_burst_frame_worth(burst_of(test), index, &worth, &error), &error);
    return worth;
}

static void dark_and_blown_frames_are_named(void **state)
{
    (void)state;
    sim_recipe recipe = street_recipe();
    recipe.shots[2].exposure = 1e-5F; /* the lens cap */
    recipe.shots[3].exposure = 0.2F;  /* a flash that failed */
    recipe.shots[4].exposure = 200;
    trial *test = shoot(&recipe);
    test->infos[2].exposure_time = test->infos[3].exposure_time = test->infos[0].exposure_time;
    test->settings.reference = SUPERRES_AUTO;
    expect_near(frame_report(test, 0).exposure, 1, 0.02);
    expect_near(worth_of(test, 2).reason, SUPERRES_REASON_DARK, 0);
    expect_near(worth_of(test, 3).reason, SUPERRES_REASON_DARK, 0);
    expect_near(worth_of(test, 4).reason, SUPERRES_REASON_BLOWN, 0);
    expect_at_least(worth_of(test, 1).worth, 0.8);
    assert_non_null(strstr(test->warnings, "lens cap"));
}

static void the_order_of_the_frames_does_not_choose_the_reference(void **state)
{
    (void)state;
    const sim_recipe recipe = street_recipe();
    trial *forward = shoot(&recipe), *backward = shoot(&recipe);
    for (int i = 0; i < FRAMES; i++)
        memcpy(sim_frame_samples(backward->shot, i),
               sim_frame_samples(forward->shot, FRAMES - 1 - i), sizeof(uint16_t) * WIDTH * HEIGHT);
    forward->settings.reference = backward->settings.reference = SUPERRES_AUTO;
    expect_near(report(forward).reference + report(backward).reference, FRAMES - 1, 0);
}

static void only_a_burst_out_of_focus_is_told_so(void **state)
{
    (void)state;
    sim_recipe recipe = street_recipe();
    recipe.frame_count = 4;
    assert_null(strstr(report(shoot(&recipe)).advice, "focus"));
    recipe.lens.blur = 3;
    assert_non_null(strstr(report(shoot(&recipe)).advice, "focus"));
}

static double bytes_aligned(trial *test)
{
    report(test);
    superres_costs costs = {.size = sizeof costs};
    superres_burst_costs(burst_of(test), &costs);
    for (int n = 0; n < costs.stage_count; n++)
        if (strcmp(costs.stages[n].name, "align") == 0)
            return (double)costs.stages[n].bytes;
    return NAN;
}

static void only_switching_off_the_reference_aligns_again(void **state)
{
    (void)state;
    const sim_recipe recipe = street_recipe();
    trial *test = shoot(&recipe);
    test->settings.reference = SUPERRES_AUTO;
    const double before = bytes_aligned(test);
    const int reference = report(test).reference;
    superres_error error;
    require(superres_burst_enable_frame(burst_of(test), (reference + 1) % FRAMES, false, &error),
            &error);
    expect_near(bytes_aligned(test), before, 0);
    expect_near(report(test).frames_used, FRAMES - 1, 0);
    require(superres_burst_enable_frame(burst_of(test), reference, false, &error), &error);
    expect_at_least(bytes_aligned(test) / before, 1.5);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest cases[] = {
        QUALITY_CASE(highlights_are_white_under_an_overstated_white_level),
        QUALITY_CASE(a_highlight_that_no_short_frame_covers_is_neutral),
        QUALITY_CASE(a_wide_bracket_has_clean_shadows),
        QUALITY_CASE(noise_on_black_changes_no_brightness),
        QUALITY_CASE(dark_and_blown_frames_are_named),
        QUALITY_CASE(the_order_of_the_frames_does_not_choose_the_reference),
        QUALITY_CASE(only_a_burst_out_of_focus_is_told_so),
        QUALITY_CASE(only_switching_off_the_reference_aligns_again),
    };
    return RUN_CASES(cases, argc, argv);
}

/* A correction is made only where it is needed, and what is no burst is called by its name. */
#include "trial.h"

#include <string.h>

static void modulate(trial *test, float (*gain)(float x, float y, float frame))
{
    for (int i = 0; i < test->recipe.frame_count; i++)
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++) {
                uint16_t *sample = sim_frame_samples(test->shot, i) + y * WIDTH + x;
                const float light =
                    (float)(*sample - SIM_BLACK) * gain((float)x, (float)y, (float)i);
                *sample = (uint16_t)fminf(SIM_BLACK + light, SIM_WHITE);
            }
}

/* From the darkest to the brightest band of a strip, against the truth. */
static double swing_in(picture image, picture right, int left, int width)
{
    double least = INFINITY, most = 0;
    for (int y = BORDER; y < HEIGHT - BORDER; y += 8) {
        const superres_rect band = {left, y, width, 8};
        const double ratio = mean_in(image, 1, band) / mean_in(right, 1, band);
        least = fmin(least, ratio);
        most = fmax(most, ratio);
    }
    return most - least;
}

static sim_color tiles(float x, float y)
{
    return sim_grey(0.25F * brush_tiles(1, x / 9, y / 9));
}

static float lamp_at_the_left(float x, float y, float frame)
{
    return 1 + 0.25F / (1 + expf((x - WIDTH / 2.0F) / 8)) * sinf(y / 9 + 2.36F * frame);
}

static void bands_are_evened_out_only_where_the_lamp_shines(void **state)
{
    (void)state;
    const sim_recipe recipe = sim_default_recipe(tiles, WIDTH, HEIGHT, FRAMES);
    trial *test = shoot(&recipe);
    modulate(test, lamp_at_the_left);
    const picture image = merged(test), right = truth(test, NULL);
    expect_at_most(swing_in(image, right, BORDER, 48), 0.15); /* one frame has 0.5 */
    expect_at_most(swing_in(image, right, WIDTH - BORDER - 48, 48), 0.03);
}

static float swell(float x, float y, float frame)
{
    return 1 + 0.2F * sinf(y / 5 + x / 24 + 1.1F * frame);
}

static void waves_are_no_flicker(void **state)
{
    (void)state;
    const sim_recipe recipe = sim_default_recipe(tiles, WIDTH, HEIGHT, FRAMES);
    trial *test = shoot(&recipe);
    modulate(test, swell);
    expect_at_most(swing_in(merged(test), one_frame(test), 64, 32), 0.06);
}

static sim_color berries(float x, float y)
{
    const float leaf = 0.6F + 0.4F * brush_tiles(2, x / 7, y / 7);
    const bool is_berry = sinf(x / 2.3F + sinf(y / 7)) * sinf(y / 2.9F + sinf(x / 5)) > 0.5F;
    return is_berry ? (sim_color){0.6F, 0.03F, 0.02F}
                    : (sim_color){0.06F * leaf, 0.25F * leaf, 0.04F * leaf};
}

/* What sharpening and the removal of fringes gain, against a lens without either fault. */
static double gain_by_finishing(float fringe)
{
    sim_recipe recipe = sim_default_recipe(berries, WIDTH, HEIGHT, 6);
    recipe.lens = (sim_lens){.blur = 0.5F, .fringe = fringe};
    trial *test = shoot(&recipe);
    const double bare =
        psnr_in(merged(test), truth(test, &(sim_lens){.blur = 0.3F}),
                (superres_rect){BORDER, BORDER, WIDTH - 2 * BORDER, HEIGHT - 2 * BORDER});
    test->settings.sharpen = 1;
    const picture image = merged(test);
    return psnr_in(image, truth(test, &(sim_lens){.blur = 0.3F}), inside(image)) - bare;
}

static void red_on_green_is_moved_only_by_a_lens_that_has_fringes(void **state)
{
    (void)state;
    expect_at_least(gain_by_finishing(0), -0.3);
    expect_at_least(gain_by_finishing(1), 2);
}

static float glow_at(float x, float y)
{
    return expf(-((x - 96) * (x - 96) + (y - 72) * (y - 72)) / 1800);
}

static sim_color glow(float x, float y)
{
    return sim_grey(0.02F + 0.6F * glow_at(x, y) * (0.9F + 0.1F * brush_tiles(1, x / 9, y / 9)));
}

static float brighter_in_the_long_frames(float x, float y, float frame)
{
    return 1 + (fmodf(frame, 2) > 0 ? 0.1F * glow_at(2 * x - 130, 2 * y - 72) : 0);
}

static void light_that_changes_within_a_bracket_leaves_no_tinted_ring(void **state)
{
    (void)state;
    sim_recipe recipe = sim_default_recipe(glow, WIDTH, HEIGHT, 6);
    recipe.shots[1].exposure = recipe.shots[3].exposure = recipe.shots[5].exposure = 4;
    trial *test = shoot(&recipe);
    modulate(test, brighter_in_the_long_frames);
    const picture image = merged(test);
    double worst = 0;
    for (int x = 96; x < 160; x += 4) {
        const superres_rect strip = {x, 64, 4, 16};
        worst = fmax(worst, fabs(mean_in(image, 0, strip) / mean_in(image, 1, strip) - 1));
    }
    expect_at_most(worst, 0.015);
}

/* Sharp at `left` or else at the right, and softer toward the other side. */
static void focus_on(const trial *sharp, const trial *soft, int index, bool left)
{
    uint16_t *to = sim_frame_samples(sharp->shot, index);
    const uint16_t *from = sim_frame_samples(soft->shot, index);
    const int width = sharp->recipe.sensor.width;
    for (int n = 0; n < width * sharp->recipe.sensor.height; n++)
        to[n] = (n % width < width / 2) == left ? to[n] : from[n];
}

static sim_color small_tiles(float x, float y)
{
    return sim_grey(0.4F * brush_tiles(1, (x + y / 3) / 5, (y - x / 3) / 5));
}

static void a_focus_series_is_named_and_does_not_ring(void **state)
{
    (void)state;
    sim_recipe recipe = sim_default_recipe(small_tiles, 288, 128, 4);
    trial *test = shoot(&recipe);
    recipe.lens.blur = 2;
    const trial *soft = shoot(&recipe);
    for (int index = 0; index < recipe.frame_count; index++)
        focus_on(test, soft, index, index < 2);
    assert_non_null(strstr(report(test).advice, "focused at different distances"));
    const picture image = merged(test), right = truth(test, NULL);
    const superres_rect focused = {BORDER, BORDER, 120, 112};
    expect_at_least(psnr_in(image, right, focused) - psnr_in(one_frame(test), right, focused), 0);
}

static void a_panorama_is_named(void **state)
{
    (void)state;
    sim_recipe recipe = street_recipe();
    recipe.frame_count = 5;
    for (int index = 0; index < recipe.frame_count; index++)
        recipe.shots[index] = (sim_shot){.shift_x = -56.0F * (float)index, .exposure = 1};
    assert_non_null(strstr(report(shoot(&recipe)).advice, "panorama"));
}

static void a_merge_that_kept_under_half_says_why(void **state)
{
    (void)state;
    sim_recipe recipe = street_recipe();
    recipe.frame_count = 5;
    assert_string_equal(report(shoot(&recipe)).advice, "");
    for (int index = 1; index < recipe.frame_count; index++)
        recipe.shots[index].streak = (sim_streak){16, 40 * (float)index, 30};
    assert_non_null(strstr(report(shoot(&recipe)).advice, "shaken"));
}

int main(int argc, char **argv)
{
    const struct CMUnitTest cases[] = {
        QUALITY_CASE(bands_are_evened_out_only_where_the_lamp_shines),
        QUALITY_CASE(waves_are_no_flicker),
        QUALITY_CASE(red_on_green_is_moved_only_by_a_lens_that_has_fringes),
        QUALITY_CASE(light_that_changes_within_a_bracket_leaves_no_tinted_ring),
        QUALITY_CASE(a_focus_series_is_named_and_does_not_ring),
        QUALITY_CASE(a_panorama_is_named),
        QUALITY_CASE(a_merge_that_kept_under_half_says_why),
    };
    return RUN_CASES(cases, argc, argv);
}

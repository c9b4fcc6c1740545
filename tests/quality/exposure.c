/* Brackets, clipping, and frames whose tags differ. */
#include "trial.h"

/* From black at the left to 0.9 at the right, between strips that can be aligned. */
static sim_color grey_ramp(float x, float y)
{
    const float level = 0.9F * fmaxf(x, 1) / WIDTH;
    return sim_grey(brush_between(y, 40, 104) ? level : 0.22F * brush_tiles(1, x / 5, y / 5));
}

static const superres_rect ramp_area = {BORDER, 48, WIDTH - 2 * BORDER, 48};

static void a_ramp_stays_grey_where_the_long_frame_clips(void **state)
{
    (void)state;
    sim_recipe recipe = sim_default_recipe(grey_ramp, WIDTH, HEIGHT, 6);
    /* Green clips in the upper third of the ramp; red and blue never do. */
    recipe.shots[1].exposure = recipe.shots[3].exposure = recipe.shots[5].exposure = 1.65F;
    trial *test = shoot(&recipe);
    const picture image = merged(test), right = truth(test, NULL);
    double worst = 0;
    for (int x = 24; x < WIDTH - BORDER; x += 4)
        for (int c = 0; c < 3; c++) {
            const superres_rect step = {x, ramp_area.y, 4, ramp_area.height};
            worst = fmax(worst, fabs(mean_in(image, c, step) / mean_in(right, c, step) - 1));
        }
    expect_at_most(worst, 0.01);
}

static void clipped_highlights_come_out_white(void **state)
{
    (void)state;
    sim_recipe recipe = sim_default_recipe(grey_ramp, WIDTH, HEIGHT, 6);
    for (int i = 0; i < recipe.frame_count; i++)
        recipe.shots[i].exposure = 3;
    trial *test = shoot(&recipe);
    test->settings.color = SUPERRES_COLOR_LINEAR;
    /* Green clips from x = 71, blue from 108, red from 137. Single pixels show the noise too. */
    const superres_rect clipping = {60, ramp_area.y, 120, ramp_area.height};
    for (int stops = 0; stops >= -2; stops -= 2) {
        test->settings.exposure = (float)stops;
        const picture image = merged(test);
        expect_at_most(worst_tint(image, clipping), 0.05);
        for (int c = SUPERRES_RED; c <= SUPERRES_BLUE; c += 2)
            expect_near(mean_in(image, c, clipping) / mean_in(image, SUPERRES_GREEN, clipping), 1,
                        0.01);
    }
}

static sim_recipe bracket_recipe(void)
{
    sim_recipe recipe = street_recipe();
    recipe.frame_count = 9;
    recipe.lens.blur = 0.4F;
    recipe.sensor.noise_scale = 3e-3F;
    recipe.sensor.noise_offset = 1e-4F;
    for (int i = 0; i < recipe.frame_count; i++)
        recipe.shots[i].exposure = (float)(1 << 2 * (i % 3));
    return recipe;
}

static void a_bracket_has_the_longest_frames_shadows(void **state)
{
    (void)state;
    sim_recipe recipe = bracket_recipe();
    trial *bracket = shoot(&recipe);
    for (int i = 0; i < recipe.frame_count; i++)
        recipe.shots[i].exposure = 1;
    trial *short_frames = shoot(&recipe);
    bracket->settings.scale = short_frames->settings.scale = 1;
    const picture right = truth(bracket, NULL), image = merged(bracket),
                  plain = merged(short_frames);
    const superres_rect shop_windows = {BORDER, 98, WIDTH - 2 * BORDER, 16};
    expect_at_least(psnr_in(image, right, shop_windows) - psnr_in(plain, right, shop_windows), 1.5);
    expect_at_least(psnr_in(image, right, inside(right)) - psnr_in(plain, right, inside(right)),
                    0.1);
}

/* Twelve stops darker at the left than at the right. */
static sim_color cave(float x, float y)
{
    return sim_grey(exp2f(-12 * fminf(fmaxf(2.2F - 5 * x / WIDTH, 0), 1)) *
                    (0.2F + 0.6F * brush_tiles(1, x / 3, y / 3)));
}

static const superres_rect cave_depth = {BORDER, BORDER, 32, HEIGHT - 2 * BORDER};

static sim_recipe very_wide_bracket(void)
{
    sim_recipe recipe = sim_default_recipe(cave, WIDTH, HEIGHT, 7);
    for (int i = 0; i < recipe.frame_count; i++)
        recipe.shots[i].exposure = (float)(1 << 2 * i);
    return recipe;
}

static void the_network_keeps_the_shadows_of_a_very_wide_bracket(void **state)
{
    (void)state;
    sim_recipe recipe = very_wide_bracket();
    trial *test = shoot(&recipe);
    const picture right = truth(test, NULL);
    const double corrected = deviation_in(merged(test), right, cave_depth);
    test->settings.quality = SUPERRES_QUALITY_FAST;
    expect_at_most(corrected / deviation_in(merged(test), right, cave_depth), 0.8);
}

static void they_stay_clean_where_the_files_understate_their_noise(void **state)
{
    (void)state;
    sim_recipe recipe = very_wide_bracket();
    trial *known = shoot(&recipe);
    recipe.sensor.stated_noise = 0.35F;
    const picture right = truth(known, NULL);
    expect_at_most(deviation_in(merged(shoot(&recipe)), right, cave_depth) /
                       deviation_in(merged(known), right, cave_depth),
                   1.05);
}

static void a_bracket_has_the_shortest_frames_highlights(void **state)
{
    (void)state;
    sim_recipe recipe = sim_default_recipe(grey_ramp, WIDTH, HEIGHT, 6);
    for (int i = 0; i < recipe.frame_count; i += 2)
        recipe.shots[i].exposure = 4;
    trial *test = shoot(&recipe);
    /* The reference is a long frame, and white from x = 53 on. */
    const picture image = merged(test), right = truth(test, NULL);
    const superres_rect bright = {150, ramp_area.y, 30, ramp_area.height};
    for (int c = 0; c < 3; c++)
        expect_near(mean_in(image, c, bright) / mean_in(right, c, bright), 1, 0.015);
    expect_near(report(test).headroom, 3.8, 0.3);
}

static sim_color dark_wall(float x, float y)
{
    return sim_grey(brush_between(y, 40, 104) ? 0.006F : 0.05F * brush_tiles(1, x / 5, y / 5));
}

/* In the reference it differs from the street by less than the noise, and it has left in the rest.
 */
static void a_figure_stays_in_the_deep_shadow_of_a_bracket(void **state)
{
    (void)state;
    sim_recipe recipe = sim_default_recipe(dark_wall, WIDTH, HEIGHT, 6);
    recipe.sensor.noise_scale = 2e-4F;
    recipe.sensor.noise_offset = 3e-6F;
    for (int i = 0; i < recipe.frame_count; i++)
        recipe.shots[i].exposure = (float)(1 << 2 * (i % 3));
    recipe.scene.mover_count = 1;
    recipe.scene.movers[0] = (sim_mover){50, 72, 60, 0, 20, sim_grey(0.004F), .opacity = 1};
    trial *test = shoot(&recipe);
    const picture image = merged(test), right = truth(test, NULL);
    const superres_rect figure = {40, 62, 20, 20};
    const double wall = dark_wall(50, 72).green;
    expect_near((mean_in(image, SUPERRES_GREEN, figure) - wall) /
                    (mean_in(right, SUPERRES_GREEN, figure) - wall),
                1, 0.2);
}

static void a_bracket_needs_no_exposure_tags(void **state)
{
    (void)state;
    const sim_recipe recipe = bracket_recipe();
    const double tagged = score(shoot(&recipe));
    trial *bare = shoot(&recipe), *by_aperture = shoot(&recipe);
    for (int i = 0; i < recipe.frame_count; i++) {
        bare->infos[i].exposure_time = bare->infos[i].f_number = bare->infos[i].iso = 0;
        /* A manual lens: the times are equal, and the aperture that changed is not recorded. */
        by_aperture->infos[i].exposure_time = 0.01F;
        by_aperture->infos[i].f_number = 0;
    }
    expect_at_least(score(bare) - tagged, -0.3);
    expect_near(frame_report(bare, 1).exposure, 4, 0.08);
    expect_near(frame_report(bare, 2).exposure, 16, 0.4);
    expect_at_least(score(by_aperture) - tagged, -0.3);
}

static void each_frame_is_read_by_its_own_tags(void **state)
{
    (void)state;
    sim_recipe recipe = street_recipe();
    const double alike = score(shoot(&recipe));
    recipe.shots[1].exposure = recipe.shots[2].exposure = 2;
    trial *test = shoot(&recipe);
    test->infos[2].exposure_time /= 2;
    test->infos[2].iso *= 2;
    uint16_t *samples = sim_frame_samples(test->shot, 3);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        samples[i] = (uint16_t)(2 * samples[i] + 700);
    test->infos[3].black = 2 * SIM_BLACK + 700;
    test->infos[3].white = 2 * SIM_WHITE + 700;
    test->infos[4].orientation = 6;
    expect_at_least(score(test) - alike, -0.7);
    expect_near(frame_report(test, 2).exposure, 2, 0.02);
    expect_near(frame_report(test, 3).exposure, 1, 0.01);
    expect_near(report(test).frames_used, FRAMES, 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest cases[] = {
        QUALITY_CASE(a_ramp_stays_grey_where_the_long_frame_clips),
        QUALITY_CASE(clipped_highlights_come_out_white),
        QUALITY_CASE(a_bracket_has_the_longest_frames_shadows),
        QUALITY_CASE(the_network_keeps_the_shadows_of_a_very_wide_bracket),
        QUALITY_CASE(they_stay_clean_where_the_files_understate_their_noise),
        QUALITY_CASE(a_bracket_has_the_shortest_frames_highlights),
        QUALITY_CASE(a_figure_stays_in_the_deep_shadow_of_a_bracket),
        QUALITY_CASE(a_bracket_needs_no_exposure_tags),
        QUALITY_CASE(each_frame_is_read_by_its_own_tags),
    };
    return RUN_CASES(cases, argc, argv);
}

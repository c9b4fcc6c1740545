/* Noise, uneven light and defective pixels. */
#include "trial.h"

#include "bench/simulator/random.h"

static sim_recipe dusk_recipe(void)
{
    sim_recipe recipe = street_recipe();
    recipe.lens.blur = 0.4F;
    recipe.sensor.noise_scale = 2e-3F;
    recipe.sensor.noise_offset = 6e-5F;
    return recipe;
}

static void a_wrong_or_missing_profile_costs_little(void **state)
{
    (void)state;
    sim_recipe recipe = dusk_recipe();
    const double rightly_stated = score(shoot(&recipe)), level = 0.2;
    const double variance = recipe.sensor.noise_scale * level + recipe.sensor.noise_offset;
    const float factors[] = {0.1F, 10, 0};
    for (int i = 0; i < 3; i++) {
        recipe.sensor.stated_noise = factors[i];
        trial *test = shoot(&recipe);
        expect_near(score(test) - rightly_stated, 0, 0.5);
        const superres_report found = report(test);
        expect_near(found.noise_measured, true, 0);
        expect_near(log2((found.noise_scale * level + found.noise_offset) / variance), 0, 0.6);
    }
}

static void a_lone_frame_without_a_profile_shows_its_noise(void **state)
{
    (void)state;
    sim_recipe recipe = dusk_recipe();
    recipe.frame_count = 1;
    const double stated = score(shoot(&recipe));
    recipe.sensor.stated_noise = 0;
    expect_near(score(shoot(&recipe)) - stated, 0, 0.5);
}

static sim_color moon(float x, float y)
{
    const bool within = hypotf(x - WIDTH / 2.0F, y - HEIGHT / 2.0F) < 14;
    return sim_grey(within ? 0.3F + 0.4F * brush_tiles(1, x / 2, y / 2) : 0);
}

static void a_black_sky_does_not_inflate_the_noise_of_bright_things(void **state)
{
    (void)state;
    sim_recipe recipe = sim_default_recipe(moon, WIDTH, HEIGHT, FRAMES);
    recipe.sensor.stated_noise = 0;
    expect_at_most(report(shoot(&recipe)).noise_scale, 5 * recipe.sensor.noise_scale);
}

static sim_color plain_wall(float x, float y)
{
    (void)x;
    (void)y;
    return sim_grey(0.2F);
}

static void a_flat_wall_has_even_noise(void **state)
{
    (void)state;
    enum { PATCH = 32 };
    sim_recipe recipe =
        sim_default_recipe(plain_wall, WIDTH + 2 * BORDER, 128 + 2 * BORDER, FRAMES);
    recipe.sensor.noise_scale = 3e-3F;
    trial *test = shoot(&recipe);
    const picture image = merged(test), right = truth(test, NULL);
    const superres_rect all = inside(image);
    double least = INFINITY, most = 0;
    for (int y = all.y; y < all.y + all.height; y += PATCH)
        for (int x = all.x; x < all.x + all.width; x += PATCH) {
            const double deviation =
                deviation_in(image, right, (superres_rect){x, y, PATCH, PATCH});
            least = fmin(least, deviation);
            most = fmax(most, deviation);
        }
    expect_at_most(most / least, 2);
    expect_near(report(test).frames_used, FRAMES, 0);
    expect_at_least(deviation_in(one_frame(test), right, all) / most, sqrt(FRAMES));
    expect_near(mean_in(image, SUPERRES_GREEN, all), 0.2, 0.001);
}

/* As a camera's noise reduction leaves it: even over squares of 3 x 3 pixels, and in all colours.
 */
static void blotchy_frames_merge_cleaner_than_one(void **state)
{
    (void)state;
    sim_recipe recipe = sim_default_recipe(plain_wall, WIDTH, HEIGHT, FRAMES);
    recipe.sensor.mosaic = SIM_RGB;
    recipe.sensor.noise_scale = recipe.sensor.noise_offset = 1e-6F;
    recipe.sensor.stated_noise = 0;
    trial *test = shoot(&recipe);
    for (int frame = 0; frame < FRAMES; frame++)
        for (int n = 0; n < 3 * WIDTH * HEIGHT; n++) {
            const int column = (n / 3 % WIDTH + frame) / 3, row = (n / 3 / WIDTH + frame / 3) / 3;
            uint16_t *sample = &sim_frame_samples(test->shot, frame)[n];
            *sample = (uint16_t)((float)*sample + 100 * sim_normal(sim_key(frame, row), column));
        }
    const picture right = truth(test, NULL);
    expect_at_least(least_share(test), 0.9);
    expect_at_least(deviation_in(one_frame(test), right, inside(right)) /
                        deviation_in(merged(test), right, inside(right)),
                    sqrt(FRAMES));
}

static void denoise_scales_the_smoothing(void **state)
{
    (void)state;
    sim_recipe recipe = sim_default_recipe(plain_wall, 96, 96, FRAMES);
    recipe.sensor.noise_scale = 3e-3F;
    trial *test = shoot(&recipe);
    const picture right = truth(test, NULL);
    const double usual = deviation_in(merged(test), right, inside(right));
    test->settings.denoise = 0;
    expect_at_least(deviation_in(merged(test), right, inside(right)) / usual, 1.3);
    test->settings.denoise = 4;
    expect_at_most(deviation_in(merged(test), right, inside(right)) / usual, 0.95);
}

static void without_denoising_the_grain_is_that_of_a_mean(void **state)
{
    (void)state;
    sim_recipe recipe = sim_default_recipe(plain_wall, 96, 96, 9);
    recipe.sensor.noise_scale = 3e-3F;
    trial *test = shoot(&recipe);
    test->settings.scale = 2;
    const picture right = truth(test, NULL);
    const double one = deviation_in(one_frame(test), right, inside(right));
    double noise[5];
    for (int step = 0; step < 5; step++) {
        test->settings.denoise = (float)step / 4;
        noise[step] = deviation_in(merged(test), right, inside(right)) / one;
    }
    expect_near(noise[0], 0.4, 0.08); /* a third, and what demosaicing would have smoothed */
    for (int step = 1; step < 5; step++)
        expect_near(noise[step] / noise[step - 1], 0.8, 0.15);
}

/* Ripples six pixels long, and a third as strong as one frame's noise in the dark. */
static sim_color faint_cloth(float x, float y)
{
    return sim_grey(0.01F + 0.001F * sinf(x + 0.3F * y));
}

static void faint_texture_survives_in_the_dark(void **state)
{
    (void)state;
    sim_recipe recipe = sim_default_recipe(faint_cloth, WIDTH, HEIGHT, FRAMES);
    recipe.sensor.noise_scale = 1e-3F;
    sim_hold_by_hand(&recipe, 0, 0);
    trial *test = shoot(&recipe);
    const picture image = merged(test), right = truth(test, NULL);
    double kept = 0, whole = 0;
    for (int y = 0; y < image.height; y++)
        for (int x = image.width / 4; x < image.width; x++) {
            const double ripple = at(right, x, y)[SUPERRES_GREEN] - 0.01;
            kept += ripple * (at(image, x, y)[SUPERRES_GREEN] - 0.01);
            whole += ripple * ripple;
        }
    expect_at_least(kept / whole, 0.7);
}

static void removes_rows_of_focus_pixels(void **state)
{
    (void)state;
    const sim_recipe recipe = street_recipe();
    trial *test = shoot(&recipe);
    for (int frame = 0; frame < FRAMES; frame++)
        for (int y = 1; y < HEIGHT; y += 12)
            for (int x = 1; x < WIDTH; x += 4) {
                uint16_t *sample = &sim_frame_samples(test->shot, frame)[y * WIDTH + x];
                *sample = (uint16_t)((*sample + SIM_BLACK) / 2);
            }
    expect_at_least(score(test) - score(shoot(&recipe)), -0.4);
}

static void evens_out_flicker(void **state)
{
    (void)state;
    sim_recipe recipe = street_recipe();
    const double steady = score(shoot(&recipe));
    for (int i = 1; i < FRAMES; i++)
        recipe.shots[i].flicker = 0.12F * sinf(2.3F * (float)i);
    expect_at_least(score(shoot(&recipe)) - steady, -0.65);
}

static void evens_out_bands_of_rows(void **state)
{
    (void)state;
    sim_recipe recipe = street_recipe();
    recipe.frame_count = 12;
    const double steady = score(shoot(&recipe));
    recipe.sensor.banding = 0.08F;
    trial *test = shoot(&recipe);
    const picture image = merged(test), right = truth(test, NULL);
    double least = INFINITY, most = 0;
    for (int y = BORDER; y < HEIGHT - BORDER; y += 8) {
        const superres_rect band = {BORDER, y, WIDTH - 2 * BORDER, 8};
        const double ratio =
            mean_in(image, SUPERRES_GREEN, band) / mean_in(right, SUPERRES_GREEN, band);
        least = fmin(least, ratio);
        most = fmax(most, ratio);
    }
    /* The reference's own stripes swing by 16%. */
    expect_at_most(most - least, 0.085);
    expect_at_least(psnr_in(image, right, inside(right)) - steady, -1.8);
}

static void removes_hot_stuck_and_dead_pixels(void **state)
{
    (void)state;
    sim_recipe recipe = street_recipe();
    const double sound = score(shoot(&recipe));
    recipe.sensor.defects = 2e-3F;
    expect_at_least(score(shoot(&recipe)) - sound, -0.5);
}

static void removes_them_from_two_frames_and_from_a_bracket_of_three(void **state)
{
    (void)state;
    for (int frames = 2; frames <= 3; frames++) {
        sim_recipe recipe = street_recipe();
        recipe.frame_count = frames;
        for (int i = 0; i < frames && frames == 3; i++)
            recipe.shots[i].exposure = 0.25F * (float)(1 << 2 * i);
        const double sound = score(shoot(&recipe));
        recipe.sensor.defects = 1e-3F;
        expect_at_least(score(shoot(&recipe)) - sound, -0.5);
    }
}

enum { STAR_PITCH = 16 };

/* The star of one square of sky, each about a pixel wide. */
static void place_star(int column, int row, float *x, float *y)
{
    *x = STAR_PITCH * ((float)column + 0.3F + 0.4F * brush_tiles(1, (float)column, (float)row));
    *y = STAR_PITCH * ((float)row + 0.3F + 0.4F * brush_tiles(2, (float)column, (float)row));
}

static sim_color night_sky(float x, float y)
{
    float star_x = 0, star_y = 0;
    place_star(brush_floor(x / STAR_PITCH), brush_floor(y / STAR_PITCH), &star_x, &star_y);
    return sim_grey(fabsf(x - star_x) < 0.5F && fabsf(y - star_y) < 0.5F ? 0.9F : 0.01F);
}

static void a_lone_frame_loses_its_hot_pixels_and_keeps_its_stars(void **state)
{
    (void)state;
    sim_recipe recipe = sim_default_recipe(night_sky, WIDTH, HEIGHT, 1);
    trial *sound = shoot(&recipe);
    const picture image = merged(sound), right = truth(sound, NULL);
    expect_at_least(mean_in(image, SUPERRES_GREEN, inside(image)) /
                        mean_in(right, SUPERRES_GREEN, inside(right)),
                    0.97);
    recipe.sensor.defects = 1.5e-3F;
    expect_at_least(score(shoot(&recipe)) - score(sound), -1.2);
}

static void keeps_drifting_stars_among_hot_pixels(void **state)
{
    (void)state;
    sim_recipe recipe = sim_default_recipe(night_sky, WIDTH, HEIGHT, 12);
    recipe.sensor.defects = 1.5e-3F;
    for (int i = 1; i < recipe.frame_count; i++)
        recipe.shots[i] = (sim_shot){1.3F * (float)i, 0.45F * (float)i, .exposure = 1};
    trial *test = shoot(&recipe);
    const picture image = merged(test), right = truth(test, NULL);
    double faintest_star = INFINITY, brightest_speck = 0;
    for (int row = 1; row < HEIGHT / STAR_PITCH - 1; row++)
        for (int column = 1; column < WIDTH / STAR_PITCH - 2; column++) {
            float x = 0, y = 0;
            place_star(column, row, &x, &y);
            const superres_rect star = {(int)x - 1, (int)y - 1, 3, 3};
            const superres_rect strip = {column * STAR_PITCH, row * STAR_PITCH - 2, STAR_PITCH, 4};
            faintest_star = fmin(faintest_star, mean_in(image, SUPERRES_GREEN, star) /
                                                    mean_in(right, SUPERRES_GREEN, star));
            brightest_speck = fmax(brightest_speck, largest_difference(image, right, strip));
        }
    /* Between the stars nothing shows the flow, so the frames' own motion is judged. */
    double astray = 0;
    for (int i = 1; i < recipe.frame_count; i++) {
        const superres_frame_report found = frame_report(test, i);
        astray = fmax(astray, hypotf(found.shift_x - recipe.shots[i].shift_x,
                                     found.shift_y - recipe.shots[i].shift_y));
    }
    expect_at_most(astray, 0.2);
    expect_at_least(faintest_star, 0.6);
    expect_at_most(brightest_speck, 0.01);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest cases[] = {
        QUALITY_CASE(a_wrong_or_missing_profile_costs_little),
        QUALITY_CASE(a_lone_frame_without_a_profile_shows_its_noise),
        QUALITY_CASE(a_black_sky_does_not_inflate_the_noise_of_bright_things),
        QUALITY_CASE(a_flat_wall_has_even_noise),
        QUALITY_CASE(blotchy_frames_merge_cleaner_than_one),
        QUALITY_CASE(denoise_scales_the_smoothing),
        QUALITY_CASE(without_denoising_the_grain_is_that_of_a_mean),
        QUALITY_CASE(faint_texture_survives_in_the_dark),
        QUALITY_CASE(removes_rows_of_focus_pixels),
        QUALITY_CASE(evens_out_flicker),
        QUALITY_CASE(evens_out_bands_of_rows),
        QUALITY_CASE(removes_hot_stuck_and_dead_pixels),
        QUALITY_CASE(removes_them_from_two_frames_and_from_a_bracket_of_three),
        QUALITY_CASE(a_lone_frame_loses_its_hot_pixels_and_keeps_its_stars),
        QUALITY_CASE(keeps_drifting_stars_among_hot_pixels),
    };
    return RUN_CASES(cases, argc, argv);
}

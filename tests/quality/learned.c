/* The networks gain much, and invent nothing. The quality `fast` has none. */
#include "trial.h"

#include <stdio.h>
#include <stdlib.h>

#include "bench/picture.h"

static const superres_quality LEARNED[] = {SUPERRES_QUALITY_NORMAL, SUPERRES_QUALITY_BEST};
enum { PATCH = 48, SMALL = 96 };

static sim_color patches(float x, float y)
{
    static const sim_color colors[] = {{0.7F, 0.7F, 0.7F},   {0.03F, 0.03F, 0.03F},
                                       {0.5F, 0.06F, 0.04F}, {0.04F, 0.1F, 0.45F},
                                       {0.45F, 0.3F, 0.22F}, {0.08F, 0.25F, 0.05F}};
    return colors[(int)fminf(fmaxf(x / PATCH, 0), 2) + 3 * (y > PATCH)];
}

static void flat_patches_keep_their_light_and_color(void **state)
{
    (void)state;
    const sim_recipe recipe = sim_default_recipe(patches, 3 * PATCH, 2 * PATCH, FRAMES);
    trial *test = shoot(&recipe);
    const picture right = truth(test, NULL);
    for (int k = 0; k < 2; k++) {
        test->settings.quality = LEARNED[k];
        const picture image = merged(test);
        double worst = 0;
        for (int n = 0; n < 6 * 3; n++) {
            const superres_rect patch = {n / 3 % 3 * PATCH + 4, n / 9 * PATCH + 4, PATCH - 8,
                                         PATCH - 8};
            worst =
                fmax(worst, fabs(mean_in(image, n % 3, patch) / mean_in(right, n % 3, patch) - 1));
        }
        expect_at_most(worst, 0.005);
    }
}

enum { STAR_PITCH = 16 };
static const float SKY = 0.01F;
static float star_peak;

static sim_color stars(float x, float y)
{
    const float column = floorf(x / STAR_PITCH), row = floorf(y / STAR_PITCH);
    const float dx = x - STAR_PITCH * (column + 0.4F + 0.2F * brush_tiles(1, column, row));
    const float dy = y - STAR_PITCH * (row + 0.4F + 0.2F * brush_tiles(2, column, row));
    return sim_grey(SKY + star_peak * expf(-(dx * dx + dy * dy) / 0.5F));
}

/* The light within 3 to 5 pixels of each star, above that of the sky between them. */
static double flux_in(picture image)
{
    double sum = 0;
    for (int y = 0; y + STAR_PITCH < HEIGHT; y += STAR_PITCH)
        for (int x = 0; x + STAR_PITCH < WIDTH; x += STAR_PITCH)
            for (int color = 0; color < 3; color++)
                sum += mean_in(image, color, (superres_rect){x + 4, y + 4, 8, 8}) -
                       mean_in(image, color, (superres_rect){x + 12, y + 12, 8, 8});
    return sum;
}

static double share_of_flux(float peak, superres_quality quality)
{
    star_peak = peak;
    sim_recipe recipe = sim_default_recipe(stars, WIDTH, HEIGHT, FRAMES);
    recipe.sensor.noise_scale = 1e-3F;
    recipe.sensor.noise_offset = 1e-5F;
    sim_hold_by_hand(&recipe, peak > 0.1F ? 2 : 0, 0);
    trial *test = shoot(&recipe);
    test->settings.quality = quality;
    return flux_in(merged(test)) / flux_in(truth(test, NULL));
}

static void stars_keep_their_flux_and_faint_ones_stay(void **state)
{
    (void)state;
    for (int k = 0; k < 2; k++) {
        expect_near(share_of_flux(0.6F, LEARNED[k]), 1, 0.04);
        /* In its brightest pixel, twice the noise of one frame. */
        expect_at_least(share_of_flux(0.015F, LEARNED[k]), 0.7);
    }
}

static sim_color wall(float x, float y)
{
    (void)x;
    (void)y;
    return sim_grey(0.1F);
}

static void pure_noise_grows_no_texture(void **state)
{
    (void)state;
    sim_recipe recipe = sim_default_recipe(wall, SMALL, SMALL, 1);
    recipe.sensor.noise_scale = 1e-3F;
    for (; recipe.frame_count <= FRAMES; recipe.frame_count *= FRAMES) {
        trial *test = shoot(&recipe);
        const picture right = truth(test, NULL);
        const superres_rect all = inside(right);
        test->settings.quality = SUPERRES_QUALITY_FAST;
        const picture plain = merged(test);
        for (int k = 0; k < 2; k++) {
            test->settings.quality = LEARNED[k];
            const picture image = merged(test);
            expect_at_most(deviation_in(image, right, all) / deviation_in(plain, right, all), 1);
            expect_at_most(
                largest_difference(image, right, all) / largest_difference(plain, right, all), 1);
        }
    }
}

/* As pores or distant leaves: random, and no stronger than the noise of one frame. */
static sim_color pores(float x, float y)
{
    const float turned = 0.8F * x + 0.6F * y, across = 0.8F * y - 0.6F * x;
    const float grain =
        brush_tiles(1, x / 2.3F, y / 2.3F) + brush_tiles(2, turned / 3.7F, across / 3.7F);
    return sim_shade((sim_color){0.3F, 0.2F, 0.15F}, 0.93F + 0.07F * grain);
}

static void fine_texture_does_not_turn_to_wax(void **state)
{
    (void)state;
    const sim_recipe recipe = sim_default_recipe(pores, SMALL, SMALL, FRAMES);
    trial *test = shoot(&recipe);
    test->settings.scale = 1;
    const picture right = truth(test, NULL);
    const double mean = mean_in(right, SUPERRES_GREEN, inside(right));
    for (int k = 0; k < 2; k++) {
        test->settings.quality = LEARNED[k];
        const picture image = merged(test);
        double kept = 0, whole = 0;
        for (int y = BORDER; y < SMALL - BORDER; y++)
            for (int x = BORDER; x < SMALL - BORDER; x++) {
                const double grain = at(right, x, y)[SUPERRES_GREEN] - mean;
                kept += grain * (at(image, x, y)[SUPERRES_GREEN] - mean);
                whole += grain * grain;
            }
        expect_at_least(kept / whole, 0.8);
    }
}

static void a_lone_frame_of_any_sensor_beats_its_demosaic(void **state)
{
    (void)state;
    const sim_mosaic mosaics[] = {SIM_RGGB, SIM_XTRANS, SIM_QUAD_BAYER, SIM_MONOCHROME};
    sim_recipe recipe = street_recipe();
    recipe.frame_count = 1;
    for (int n = 0; n < 4; n++) {
        recipe.sensor.mosaic = mosaics[n];
        trial *test = shoot(&recipe);
        expect_at_least(gain_over_one_frame(test), 1);
        if (mosaics[n] == SIM_MONOCHROME)
            expect_at_most(worst_tint(merged(test), (superres_rect){0, 0, WIDTH, HEIGHT}), 1e-4);
    }
}

static void each_quality_is_clearly_better_than_the_last(void **state)
{
    (void)state;
    const sim_recipe recipe = street_recipe();
    trial *test = shoot(&recipe);
    test->settings.quality = SUPERRES_QUALITY_FAST;
    const double fast = score(test);
    test->settings.quality = SUPERRES_QUALITY_NORMAL;
    const double normal = score(test);
    test->settings.quality = SUPERRES_QUALITY_BEST;
    expect_at_least(normal - fast, 2);
    expect_at_least(score(test) - normal, 0.5);
}

/* Puts the frames through 8-bit sRGB files, as a camera that develops them would. */
static void develop_frames(trial *test)
{
    superres_error error;
    superres_image coded;
    require(bench_new_image(WIDTH, HEIGHT, SUPERRES_RGB8, &coded, &error), &error);
    require(superres_frames_create(NULL, &test->frames, &error), &error);
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int n = 0; n < 3 * WIDTH * HEIGHT; n++) {
            const float light = (float)(sim_frame_samples(test->shot, frame)[n] - SIM_BLACK) /
                                (SIM_WHITE - SIM_BLACK) / sim_neutral[n % 3];
            ((uint8_t *)coded.pixels)[n] = (uint8_t)lrintf(255 * sim_encode_srgb(light));
        }
        char path[32];
        snprintf(path, sizeof path, "developed-%d.png", frame);
        require(bench_write_png(&coded, path, true, &error), &error);
        require(superres_frames_add_path(test->frames, path, false, &error), &error);
    }
    free(coded.pixels);
}

static void developed_frames_lose_the_blur_of_the_lens_unless_told_not_to(void **state)
{
    (void)state;
    sim_recipe recipe = street_recipe();
    recipe.sensor.mosaic = SIM_RGB;
    recipe.lens.blur = 0.4F;
    recipe.scene.photograph.density = 4; /* so that the truth can be sharper than the lens */
    trial *test = shoot(&recipe);
    develop_frames(test);
    test->settings.color = SUPERRES_COLOR_LINEAR;
    const picture scene = truth(test, &(sim_lens){0}), drawn = truth(test, NULL);
    const superres_rect all = inside(scene);
    test->settings.sharpen = 0;
    const picture soft = merged(test);
    test->settings.sharpen = -1;
    const picture sharp = merged(test);
    expect_at_least(psnr_in(sharp, scene, all) - psnr_in(soft, scene, all), 1.5);
    expect_at_least(psnr_in(soft, drawn, all) - psnr_in(sharp, drawn, all), 0);
    expect_near(mean_in(sharp, SUPERRES_GREEN, all) / mean_in(scene, SUPERRES_GREEN, all), 1,
                0.005);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest cases[] = {
        QUALITY_CASE(flat_patches_keep_their_light_and_color),
        QUALITY_CASE(stars_keep_their_flux_and_faint_ones_stay),
        QUALITY_CASE(pure_noise_grows_no_texture),
        QUALITY_CASE(fine_texture_does_not_turn_to_wax),
        QUALITY_CASE(a_lone_frame_of_any_sensor_beats_its_demosaic),
        QUALITY_CASE(each_quality_is_clearly_better_than_the_last),
        QUALITY_CASE(developed_frames_lose_the_blur_of_the_lens_unless_told_not_to),
    };
    return RUN_CASES(cases, argc, argv);
}

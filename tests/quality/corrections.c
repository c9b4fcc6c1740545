/* A correction is made only where it is needed. */
#include "trial.h"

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

int main(int argc, char **argv)
{
    const struct CMUnitTest cases[] = {
        QUALITY_CASE(bands_are_evened_out_only_where_the_lamp_shines),
        QUALITY_CASE(waves_are_no_flicker),
        QUALITY_CASE(red_on_green_is_moved_only_by_a_lens_that_has_fringes),
    };
    return RUN_CASES(cases, argc, argv);
}

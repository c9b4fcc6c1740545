/* Resolution, false colour, and the faults of real lenses. */
#include "trial.h"

#include "bench/metrics.h"

enum { STAR_SIDE = 200, MOUNT = 24, MOUNTED_SIDE = STAR_SIDE + 2 * MOUNT };

/* The inner part of the chart's star, on a mottled card. */
static sim_color mounted_star(float x, float y)
{
    const float u = x - MOUNTED_SIDE / 2.0F, v = y - MOUNTED_SIDE / 2.0F;
    if (hypotf(u, v) > STAR_SIDE / 2.0F)
        return sim_grey(0.1F + 0.5F * brush_fractal(1, x / 8, y / 8, 2));
    return scene_chart(u + SCENE_WIDTH / 2.0F, v + SCENE_HEIGHT / 2.0F);
}

static void resolves_a_star_beyond_the_sensors_limit(void **state)
{
    (void)state;
    const sim_recipe recipe = sim_default_recipe(mounted_star, MOUNTED_SIDE, MOUNTED_SIDE, 12);
    trial *test = shoot(&recipe);
    const picture image = merged(test);
    const superres_image star = {at(image, 2 * MOUNT, 2 * MOUNT), 3 * sizeof(float) * image.width,
                                 2 * STAR_SIDE, 2 * STAR_SIDE, SUPERRES_RGB_FLOAT};
    const double line_pairs_a_pixel =
        bench_star_resolution(&star, (const float[]){1, 1, 1}, 2, STAR_SIDE / 2.0, STAR_SIDE / 2.0);
    /* Where the spokes alias, the dense flow follows their moire; the picture must not suffer. */
    const superres_rect middle = {MOUNTED_SIDE / 2 - 24, MOUNTED_SIDE / 2 - 24, 48, 48};
    const picture right = truth(test, NULL);
    expect_at_least(psnr_in(image, right, middle) - psnr_in(one_frame(test), right, middle), 1);
    expect_at_least(score(test), 32.8);
    expect_at_least(line_pairs_a_pixel, 0.65);
}

/* Black and white spokes that reach the sensor's limit 15 pixels from the centre. A star alone
 * looks the same at every zoom, so it lies on a patterned card. */
static sim_color siemens_star(float x, float y)
{
    if (hypotf(x - WIDTH / 2.0F, y - HEIGHT / 2.0F) > 60)
        return sim_grey(0.1F + 0.5F * brush_tiles(1, x / 7, y / 7));
    return sim_grey(sinf(48 * atan2f(y - HEIGHT / 2.0F, x - WIDTH / 2.0F)) > 0 ? 0.7F : 0.05F);
}

static void restores_a_star_from_whole_pixel_offsets(void **state)
{
    (void)state;
    sim_recipe recipe = sim_default_recipe(siemens_star, WIDTH, HEIGHT, 4);
    sim_hold_by_hand(&recipe, 0, 0);
    recipe.shots[1].shift_x = recipe.shots[3].shift_x = 1;
    recipe.shots[2].shift_y = recipe.shots[3].shift_y = 1;
    trial *test = shoot(&recipe);
    test->settings.scale = 1;
    expect_at_most(flow_error(test), 0.05);
    const picture image = merged(test);
    expect_at_most(worst_tint(image, inside(image)), 0.06);
    expect_at_least(score(test), 42);
}

/* A black wedge, from nothing to three pixels wide, in a frame that can be aligned. */
static sim_color tapering_line(float x, float y)
{
    if (!brush_between(y, 32, 112))
        return sim_grey(0.1F + 0.5F * brush_tiles(1, x / 6, y / 6));
    return sim_grey(fabsf(y - 60 - 0.13F * x) < 1.5F * x / WIDTH ? 0.02F : 0.8F);
}

static void a_thin_line_has_no_color_specks(void **state)
{
    (void)state;
    const superres_rect around_line = {BORDER, 48, WIDTH - 2 * BORDER, 48};
    const struct {
        int frames;
        double tint;
    } limits[] = {{2, 0.15}, {4, 0.1}, {8, 0.06}};
    for (int i = 0; i < 3; i++) {
        const sim_recipe recipe =
            sim_default_recipe(tapering_line, WIDTH, HEIGHT, limits[i].frames);
        trial *test = shoot(&recipe);
        const double tint = worst_tint(merged(test), around_line);
        expect_at_most(tint, limits[i].tint);
        expect_at_most(tint, worst_tint(one_frame(test), around_line));
    }
}

/* Small red lights on green. */
static sim_color red_lights(float x, float y)
{
    const float lit = hypotf(brush_wrap(x, 12.3F) - 6, brush_wrap(y, 12.7F) - 6) < 0.8F ? 1.0F : 0;
    return (sim_color){0.02F + lit, 0.2F + 0.25F * lit, 0.03F + 0.25F * lit};
}

static void colored_points_keep_their_light_on_a_tripod(void **state)
{
    (void)state;
    sim_recipe recipe = sim_default_recipe(red_lights, WIDTH, HEIGHT, FRAMES);
    recipe.lens.blur = 0.7F;
    sim_hold_by_hand(&recipe, 0, 0);
    trial *test = shoot(&recipe);
    const picture right = truth(test, NULL);
    const double ground = at(right, 0, 0)[SUPERRES_RED];
    const double light = mean_in(right, SUPERRES_RED, inside(right)) - ground;
    const double alone = (mean_in(one_frame(test), SUPERRES_RED, inside(right)) - ground) / light;
    expect_at_least(alone, 0.58);
    expect_at_least((mean_in(merged(test), SUPERRES_RED, inside(right)) - ground) / light,
                    0.9 * alone);
}

/* Red lamps 3.5 pixels wide, before a dark wall. */
static sim_color tail_lights(float x, float y)
{
    const float lit = hypotf(brush_wrap(x, 17.3F) - 8, brush_wrap(y, 16.7F) - 8) < 1.75F ? 1.0F : 0;
    const float wall = 0.005F + 0.01F * brush_fractal(3, x / 4, y / 4, 2);
    return (sim_color){wall + 0.8F * lit, wall + 0.08F * lit, wall + 0.03F * lit};
}

static void red_lamps_on_a_tripod_are_no_hot_pixels(void **state)
{
    (void)state;
    sim_recipe recipe = sim_default_recipe(tail_lights, WIDTH, HEIGHT, FRAMES);
    recipe.lens.blur = 0.5F;
    sim_hold_by_hand(&recipe, 0, 0);
    trial *test = shoot(&recipe);
    const picture right = truth(test, NULL);
    expect_at_least(mean_in(merged(test), SUPERRES_RED, inside(right)) /
                        mean_in(right, SUPERRES_RED, inside(right)),
                    0.91);
}

static sim_color dark_street(float x, float y)
{
    return sim_grey(0.01F + 0.04F * brush_tiles(1, x / 9, y / 9));
}

static void a_small_bright_mover_is_no_erased_peak(void **state)
{
    (void)state;
    sim_recipe recipe = sim_default_recipe(dark_street, WIDTH, HEIGHT, FRAMES);
    recipe.lens.blur = 0.6F;
    sim_hold_by_hand(&recipe, 0, 0);
    recipe.scene.mover_count = 1;
    recipe.scene.movers[0] =
        (sim_mover){recipe.left + 60, recipe.top + 70, 0.6F, 0.35F, 2.2F, {0.7F, 0.6F, 0.5F}, 1, 0};
    trial *test = shoot(&recipe);
    const superres_rect around = {54, 64, 12, 12};
    const picture right = truth(test, NULL);
    expect_at_least(psnr_in(merged(test), right, around), 38);
    expect_at_least(psnr_in(one_frame(test), right, around), 35);
}

enum { GLINT_X = 97, GLINT_Y = 72 }; /* a green site */

static sim_color glint(float x, float y)
{
    const float distance = hypotf(x - GLINT_X - 0.5F, y - GLINT_Y - 0.5F);
    if (distance > 16)
        return sim_grey(0.1F + 0.5F * brush_tiles(1, x / 6, y / 6));
    return sim_grey(0.03F + 0.6F * expf(-distance * distance / 1.5F));
}

/* The camera took the peak for a hot pixel, in the reference only. */
static void a_glint_whose_peak_was_erased_has_no_hole(void **state)
{
    (void)state;
    const sim_recipe recipe = sim_default_recipe(glint, WIDTH, HEIGHT, FRAMES);
    trial *test = shoot(&recipe);
    uint16_t *peak = &sim_frame_samples(test->shot, 0)[GLINT_Y * WIDTH + GLINT_X];
    peak[0] = peak[2];
    const superres_rect middle = {GLINT_X, GLINT_Y, 1, 1};
    expect_near(mean_in(merged(test), SUPERRES_GREEN, middle) /
                    mean_in(truth(test, NULL), SUPERRES_GREEN, middle),
                1, 0.3);
}

/* Red and blue vary by themselves, under even green. */
static sim_color petals(float x, float y)
{
    return (sim_color){0.4F + 0.3F * sinf(0.45F * x + 0.15F * y), 0.1F,
                       0.3F + 0.2F * sinf(0.4F * y - 0.2F * x)};
}

static void a_lone_frame_keeps_strong_colors_apart(void **state)
{
    (void)state;
    const sim_recipe recipe = sim_default_recipe(petals, 96, 96, 1);
    trial *test = shoot(&recipe);
    test->settings.scale = 1;
    expect_at_least(score(test), 33);
}

static sim_color regular_grid(float x, float y)
{
    return sim_grey(brush_wrap(x, 8) < 2 || brush_wrap(y, 8) < 2 ? 0.05F : 0.6F);
}

static void unshifted_frames_of_a_grid_stay_in_place(void **state)
{
    (void)state;
    sim_recipe recipe = sim_default_recipe(regular_grid, WIDTH, HEIGHT, FRAMES);
    recipe.lens.blur = 0.4F;
    sim_hold_by_hand(&recipe, 0, 0);
    trial *test = shoot(&recipe);
    expect_at_most(flow_error(test), 0.02);
    expect_at_least(least_share(test), 0.85);
    expect_merged(test, 30.2, 0);
}

/* Grey blocks with edges in every place, as lens faults need to be measured. */
static sim_color blocks(float x, float y)
{
    const float u = (0.98F * x + 0.17F * y) / 22, v = (0.98F * y - 0.17F * x) / 22;
    return sim_grey((brush_floor(u) + brush_floor(v)) & 1 ? 0.08F
                                                          : 0.4F + 0.2F * brush_tiles(1, u, v));
}

static trial *developed(const sim_recipe *recipe)
{
    trial *test = shoot(recipe);
    test->settings.color = SUPERRES_COLOR_LINEAR;
    return test;
}

static void removes_the_fringes_of_a_lens(void **state)
{
    (void)state;
    sim_recipe recipe = sim_default_recipe(blocks, 256, 192, FRAMES);
    recipe.lens = (sim_lens){.blur = 0.6F, .fringe = 1};
    trial *test = developed(&recipe);
    const picture corrected = merged(test);
    const double drawn = worst_tint(truth(test, NULL), inside(corrected));
    expect_at_most(worst_tint(corrected, inside(corrected)) / drawn, 0.35);
    test->settings.sharpen = 0;
    expect_at_least(worst_tint(merged(test), inside(corrected)) / drawn, 0.6);
}

static void undoes_the_blur_of_a_lens(void **state)
{
    (void)state;
    sim_recipe recipe = street_recipe();
    recipe.lens.blur = 0.8F;
    trial *test = developed(&recipe);
    const picture sharp = truth(test, &(sim_lens){0});
    const double restored = psnr_in(merged(test), sharp, inside(sharp));
    expect_at_least(restored - psnr_in(truth(test, NULL), sharp, inside(sharp)), 1);
    test->settings.sharpen = 0;
    expect_at_least(restored - psnr_in(merged(test), sharp, inside(sharp)), 1);
    expect_at_least(score(test), 38);
}

static sim_color two_tones(float x, float y)
{
    return sim_grey(blocks(x, y).green > 0.1F ? 0.5F : 0.1F);
}

static void sharpens_without_halos(void **state)
{
    (void)state;
    const float blurs[] = {0.3F, 0.9F};
    for (int i = 0; i < 2; i++) {
        sim_recipe recipe = sim_default_recipe(two_tones, WIDTH, HEIGHT, FRAMES);
        recipe.lens.blur = blurs[i];
        const picture image = merged(developed(&recipe));
        double darkest = INFINITY, brightest = 0;
        for (int y = BORDER; y < HEIGHT - BORDER; y++)
            for (int x = BORDER; x < WIDTH - BORDER; x++) {
                const double level = mean_in(image, SUPERRES_GREEN, (superres_rect){x, y, 1, 1});
                darkest = fmin(darkest, level);
                brightest = fmax(brightest, level);
            }
        /* A twelfth of the step, noise included. */
        expect_at_most(brightest, 0.5 + 0.033);
        expect_at_least(darkest, 0.1 - 0.02);
    }
}

static void best_quality_scores_higher_and_fast_little_lower(void **state)
{
    (void)state;
    const sim_recipe recipe = street_recipe();
    trial *test = shoot(&recipe);
    const double normal = score(test);
    test->settings.quality = SUPERRES_QUALITY_BEST;
    expect_at_least(score(test) - normal, 0.15);
    test->settings.quality = SUPERRES_QUALITY_FAST;
    expect_at_least(score(test) - normal, -3);
}

static void x_trans_is_close_to_bayer(void **state)
{
    (void)state;
    sim_recipe recipe = street_recipe();
    recipe.frame_count = 12;
    const double bayer = score(shoot(&recipe));
    recipe.sensor.mosaic = SIM_XTRANS;
    expect_at_least(score(shoot(&recipe)) - bayer, -1.5);
}

static void monochrome_and_rgb_frames_gain_too(void **state)
{
    (void)state;
    sim_recipe recipe = street_recipe();
    recipe.sensor.mosaic = SIM_MONOCHROME;
    expect_merged(shoot(&recipe), 34.5, 4);
    recipe.sensor.mosaic = SIM_RGB;
    expect_merged(shoot(&recipe), 35.6, 4);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest cases[] = {
        QUALITY_CASE(resolves_a_star_beyond_the_sensors_limit),
        QUALITY_CASE(restores_a_star_from_whole_pixel_offsets),
        QUALITY_CASE(a_thin_line_has_no_color_specks),
        QUALITY_CASE(colored_points_keep_their_light_on_a_tripod),
        QUALITY_CASE(red_lamps_on_a_tripod_are_no_hot_pixels),
        QUALITY_CASE(a_small_bright_mover_is_no_erased_peak),
        QUALITY_CASE(a_glint_whose_peak_was_erased_has_no_hole),
        QUALITY_CASE(a_lone_frame_keeps_strong_colors_apart),
        QUALITY_CASE(unshifted_frames_of_a_grid_stay_in_place),
        QUALITY_CASE(removes_the_fringes_of_a_lens),
        QUALITY_CASE(undoes_the_blur_of_a_lens),
        QUALITY_CASE(sharpens_without_halos),
        QUALITY_CASE(best_quality_scores_higher_and_fast_little_lower),
        QUALITY_CASE(x_trans_is_close_to_bayer),
        QUALITY_CASE(monochrome_and_rgb_frames_gain_too),
    };
    return RUN_CASES(cases, argc, argv);
}

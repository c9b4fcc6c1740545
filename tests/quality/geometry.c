/* Every way to cut, enlarge or divide the job gives the same picture, in the right place. */
#include "trial.h"

static const double sixteen_counts = 16.0 / 65535;

/* The largest difference of `part` from `whole` at (left, top), all over `part`. */
static double difference_at(picture part, picture whole, int left, int top)
{
    assert_true(left + part.width <= whole.width && top + part.height <= whole.height);
    double largest = 0;
    for (int y = 0; y < part.height; y++)
        for (int i = 0; i < 3 * part.width; i++) {
            const double difference = fabsf(at(part, 0, y)[i] - at(whole, left, top + y)[i]);
            largest = difference <= largest ? largest : isnan(difference) ? INFINITY : difference;
        }
    return largest;
}

/* A burst that leaves no stage idle: it has a mover, defects, fringes and blur. */
static sim_recipe busy_recipe(int width, int height)
{
    sim_recipe recipe = sim_default_recipe(scene_harbour, width, height, 5);
    recipe.left = 130;
    recipe.top = 200;
    recipe.lens = (sim_lens){.blur = 0.5F, .fringe = 0.7F};
    recipe.sensor.defects = 5e-4F;
    recipe.scene.mover_count = 1;
    recipe.scene.movers[0] = (sim_mover){220, 290, 9, 2, 20, {0.1F, 0.1F, 0.7F}, 1, .stripes = 3};
    sim_hold_by_hand(&recipe, 5, 1);
    return recipe;
}

static trial *developed(const sim_recipe *recipe)
{
    trial *test = shoot(recipe);
    test->settings.color = SUPERRES_COLOR_LINEAR;
    return test;
}

static double peak_bytes(trial *test)
{
    superres_costs costs = {.size = sizeof costs};
    superres_burst_costs(test->burst, &costs);
    return (double)costs.peak_device_bytes;
}

static void a_small_memory_gives_the_same_picture(void **state)
{
    (void)state;
    const sim_recipe recipe = busy_recipe(480, 320);
    trial *whole = developed(&recipe), *tiled = developed(&recipe);
    const picture right = merged(whole);
    tiled->options.memory_limit = (uint64_t)(peak_bytes(whole) * 0.6);
    expect_at_most(difference_at(merged(tiled), right, 0, 0), sixteen_counts);
    expect_at_most(peak_bytes(tiled), (double)tiled->options.memory_limit);
}

static void a_crop_equals_that_part_of_the_whole(void **state)
{
    (void)state;
    const sim_recipe recipe = busy_recipe(200, 150);
    const picture whole = merged(developed(&recipe));
    const superres_rect crops[] = {{101, 67, 53, 41}, {0, 0, 33, 20}, {169, 129, 31, 21}};
    trial *test = developed(&recipe);
    for (int i = 0; i < 3; i++) {
        test->settings.crop = crops[i];
        const picture part = merged(test);
        assert_true(part.width == 2 * crops[i].width && part.height == 2 * crops[i].height);
        expect_at_most(difference_at(part, whole, 2 * crops[i].x, 2 * crops[i].y), sixteen_counts);
    }
}

static void a_region_equals_that_part_of_the_whole(void **state)
{
    (void)state;
    enum { SIDE = 45 };
    const sim_recipe recipe = busy_recipe(200, 150);
    trial *whole = developed(&recipe), *test = developed(&recipe);
    whole->settings.scale = test->settings.scale = 2.5;
    const picture right = merged(whole);
    float values[SIDE * SIDE * 3];
    const superres_image region = {values, sizeof values / SIDE, SIDE, SIDE, SUPERRES_RGB_FLOAT};
    const int corners[][2] = {{231, 203}, {0, 0}, {right.width - SIDE, right.height - SIDE}};
    for (int i = 0; i < 3; i++) {
        superres_error error;
        require(
            superres_burst_render(burst_of(test), corners[i][0], corners[i][1], &region, &error),
            &error);
        const picture part = {values, SIDE, SIDE, right.scale};
        expect_at_most(difference_at(part, right, corners[i][0], corners[i][1]), sixteen_counts);
    }
}

/* How far the picture lies from the truth along one axis, in sensor pixels, by least squares. */
static double displacement(picture image, picture right, int step_x, int step_y)
{
    const int border = (int)(BORDER * image.scale);
    double product = 0, square = 0;
    for (int y = border; y < image.height - border; y++)
        for (int x = border; x < image.width - border; x++) {
            const double slope =
                (at(right, x + step_x, y + step_y)[1] - at(right, x - step_x, y - step_y)[1]) / 2;
            product += slope * (at(image, x, y)[1] - at(right, x, y)[1]);
            square += slope * slope;
        }
    return product / square / image.scale;
}

static void every_scale_lies_in_the_right_place(void **state)
{
    (void)state;
    sim_recipe recipe = street_recipe();
    recipe.lens.blur = 0.5F;
    trial *test = shoot(&recipe);
    const double scales[] = {1, 1.25, 1.5, 2, 2.75, 3, 4};
    for (size_t i = 0; i < sizeof scales / sizeof *scales; i++) {
        test->settings.scale = scales[i];
        const picture image = merged(test), right = truth(test, NULL);
        expect_at_least(psnr_in(image, right, inside(right)), 35);
        expect_at_most(hypot(displacement(image, right, 1, 0), displacement(image, right, 0, 1)),
                       0.03);
    }
}

static sim_color pastel_clouds(float x, float y)
{
    const float light = 0.6F + 0.4F * brush_fractal(1, x / 12, y / 12, 2);
    return sim_shade((sim_color){0.6F, 0.3F, 0.1F}, light);
}

static void odd_sizes_have_right_colors_to_the_last_pixel(void **state)
{
    (void)state;
    const int sizes[][2] = {{101, 67}, {67, 101}, {97, 64}, {64, 97}, {83, 71}};
    for (int mosaic = SIM_RGGB; mosaic <= SIM_XTRANS; mosaic++) {
        const superres_rect all = {0, 0, sizes[mosaic][0], sizes[mosaic][1]};
        sim_recipe recipe = sim_default_recipe(pastel_clouds, all.width, all.height, 4);
        recipe.sensor.mosaic = (sim_mosaic)mosaic;
        trial *test = shoot(&recipe);
        expect_at_most(largest_difference(merged(test), truth(test, NULL), all), 0.06);
    }
}

static float green_between(picture image, double x, double y)
{
    const int left = (int)fmin(x, image.width - 2), top = (int)fmin(y, image.height - 2);
    double sum = 0;
    for (int n = 0; n < 4; n++)
        sum += at(image, left + n % 2, top + n / 2)[1] * (n % 2 ? x - left : 1 + left - x) *
               (n / 2 ? y - top : 1 + top - y);
    return (float)sum;
}

/* On a screen, where y runs down, clockwise takes a point on the right downward. */
static void rotation_is_clockwise_and_leaves_no_corner_empty(void **state)
{
    (void)state;
    const sim_recipe recipe = sim_default_recipe(pastel_clouds, 96, 64, 1);
    for (int orientation = 1; orientation <= 8; orientation++) {
        trial *test = shoot(&recipe);
        test->infos[0].orientation = orientation;
        const picture level = merged(test);
        test->settings.rotate = orientation % 2 ? 7 : -30;
        const picture turned = merged(test);
        assert_true(turned.width == level.width && turned.height == level.height);
        const double angle = test->settings.rotate * M_PI / 180, c = cos(angle), s = sin(angle);
        const double zoom = c + 1.5 * fabs(s);
        const double middle_x = (level.width - 1) / 2.0, middle_y = (level.height - 1) / 2.0;
        double largest = 0;
        for (int y = 0; y < turned.height; y++)
            for (int x = 0; x < turned.width; x++) {
                const double u = (x - middle_x) / zoom, v = (y - middle_y) / zoom;
                const float right =
                    green_between(level, middle_x + c * u + s * v, middle_y + c * v - s * u);
                largest = fmax(largest, fabsf(at(turned, x, y)[1] - right));
            }
        expect_at_most(largest, 0.01);
    }
}

static void a_finished_and_turned_crop_equals_that_part_of_the_whole(void **state)
{
    (void)state;
    sim_recipe recipe = busy_recipe(120, 90);
    recipe.frame_count = 2;
    trial *test = shoot(&recipe);
    test->settings.color = SUPERRES_COLOR_LINEAR;
    test->settings.look = SUPERRES_LOOK_AUTO;
    test->settings.rotate = -4;
    const picture whole = merged(test);
    const superres_rect crops[] = {{41, 37, 43, 31}, {0, 0, 33, 20}, {89, 69, 31, 21}};
    for (int i = 0; i < 3; i++) {
        test->settings.crop = crops[i];
        expect_at_most(difference_at(merged(test), whole, 2 * crops[i].x, 2 * crops[i].y),
                       4 * sixteen_counts);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest cases[] = {
        QUALITY_CASE(a_small_memory_gives_the_same_picture),
        QUALITY_CASE(a_crop_equals_that_part_of_the_whole),
        QUALITY_CASE(a_region_equals_that_part_of_the_whole),
        QUALITY_CASE(rotation_is_clockwise_and_leaves_no_corner_empty),
        QUALITY_CASE(a_finished_and_turned_crop_equals_that_part_of_the_whole),
        QUALITY_CASE(every_scale_lies_in_the_right_place),
        QUALITY_CASE(odd_sizes_have_right_colors_to_the_last_pixel),
    };
    return RUN_CASES(cases, argc, argv);
}

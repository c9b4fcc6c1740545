/* The benchmark's measures, on pictures whose scores are known. */
#include "tests/near.h"

#include "bench/left_out.h"
#include "bench/metrics.h"
#include "bench/picture.h"
#include "bench/scenes/brushes.h"
#include "bench/scenes/scenes.h"
#include "bench/simulator/simulator.h"

#include <stdlib.h>

static const float no_gains[3] = {1, 1, 1};

static superres_image new_image(int width, int height)
{
    superres_image image;
    superres_error error;
    assert_int_equal(bench_new_image(width, height, SUPERRES_RGB_FLOAT, &image, &error),
                     SUPERRES_OK);
    return image;
}

static void set_grey(const superres_image *image, int x, int y, double level)
{
    float *pixel = bench_pixel(image, x, y);
    pixel[0] = pixel[1] = pixel[2] = (float)level;
}

static double ssim_by_definition(const superres_image *a, const superres_image *b, int x, int y)
{
    double total = 0, u = 0, v = 0, uu = 0, vv = 0, uv = 0;
    for (int j = -5; j <= 5; j++)
        for (int i = -5; i <= 5; i++) {
            const double weight = exp(-(i * i + j * j) / 4.5);
            const double p = *(float *)bench_pixel(a, x + i, y + j),
                         q = *(float *)bench_pixel(b, x + i, y + j);
            total += weight;
            u += weight * p;
            v += weight * q;
            uu += weight * p * p;
            vv += weight * q * q;
            uv += weight * p * q;
        }
    u /= total;
    v /= total;
    return (2 * u * v + 1e-4) / (u * u + v * v + 1e-4) * (2 * (uv / total - u * v) + 9e-4) /
           (uu / total - u * u + vv / total - v * v + 9e-4);
}

static void psnr_and_ssim_follow_their_definitions(void **state)
{
    (void)state;
    enum { WIDTH = 150, HEIGHT = 83, BORDER = 6 };
    const superres_image truth = new_image(WIDTH, HEIGHT), image = new_image(WIDTH, HEIGHT);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            const double level = 0.1 + 0.8 * brush_noise(1, (float)x / 9, (float)y / 9);
            const double error = sim_uniform(2, y * WIDTH + x) < 0.5F ? 0.03 : -0.03;
            set_grey(&truth, x, y, level);
            set_grey(&image, x, y, x < BORDER ? 0 : level + error);
        }
    double ssim = 0;
    for (int y = BORDER; y < HEIGHT - BORDER; y++)
        for (int x = BORDER; x < WIDTH - BORDER; x++)
            ssim += ssim_by_definition(&image, &truth, x, y) /
                    ((WIDTH - 2 * BORDER) * (HEIGHT - 2 * BORDER));
    const bench_likeness found = bench_compare(&image, &truth, BORDER);
    assert_near(found.psnr, -20 * log10(0.03), 1e-3);
    assert_near(found.ssim, ssim, 1e-4);
    assert_near(bench_compare(&truth, &truth, BORDER).psnr, 100, 1e-6);
    assert_true(isnan(bench_compare(&truth, &truth, HEIGHT / 2 + 1).psnr));
    free(truth.pixels);
    free(image.pixels);
}

static void display_values_are_balanced_clipped_and_coded(void **state)
{
    (void)state;
    float values[6] = {0.09F, 0.002F, 2, -1, NAN, 0.25F};
    const superres_image image = {values, sizeof values, 2, 1, SUPERRES_RGB_FLOAT};
    bench_to_display(&image, (const float[]){2, 1, 2}, true);
    const float expected[6] = {0.461356F, 0.02584F, 1, 0, 0, 0.735357F};
    for (int i = 0; i < 6; i++)
        assert_near(values[i], expected[i], 1e-5);
}

/* The star at scale 2. Past `limit` line pairs a pixel it turns into `alias` times the rings of
 * another pattern. */
static double resolution_of_star(double limit, double alias)
{
    enum { SIDE = 440 };
    const superres_image image = new_image(SIDE, SIDE);
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            const double dx = (x + 0.5 - SIDE / 2.0) / 2, dy = (y + 0.5 - SIDE / 2.0) / 2;
            const double wave = cos(STAR_CYCLES * atan2(dy, dx));
            const bool kept = STAR_CYCLES / (2 * M_PI * hypot(dx, dy)) < limit;
            set_grey(&image, x, y,
                     STAR_MEAN + STAR_AMPLITUDE * (kept ? wave : alias * (0.5 * wave + cos(dx))));
        }
    const double found = bench_star_resolution(&image, no_gains, 2, SIDE / 4.0, SIDE / 4.0);
    free(image.pixels);
    return found;
}

static void a_star_is_resolved_until_it_fades_or_aliases(void **state)
{
    (void)state;
    assert_near(resolution_of_star(0.4, 0), 0.4, 0.015);
    assert_near(resolution_of_star(0.75, 0), 0.75, 0.03);
    assert_near(resolution_of_star(0.5, 1), 0.5, 0.015);
    assert_true(isnan(resolution_of_star(0.1, 0)));
}

static void the_truth_predicts_a_left_out_frame_to_within_its_noise(void **state)
{
    (void)state;
    enum { WIDTH = 160, HEIGHT = 120, SCALE = BENCH_LEFT_OUT_SCALE };
    const float noise = 0.004F;
    sim_recipe recipe = sim_default_recipe(scene_harbour, WIDTH, HEIGHT, 2);
    recipe.top = 150;
    recipe.lens.blur = 0.5F;
    recipe.sensor.noise_scale = 0;
    recipe.sensor.noise_offset = noise * noise;
    recipe.shots[1] = (sim_shot){.shift_x = 7.3F, .shift_y = -2.6F, .roll = 6, .exposure = 2};
    sim_burst *burst = sim_shoot(&recipe);
    const superres_frame_info info = sim_frame_info(burst, 1);
    const bench_held_frame frame = {&info, sim_frame_samples(burst, 1), 2,
                                    new_image(SCALE * WIDTH, SCALE * HEIGHT)};
    for (int y = 0; y < frame.flow.height; y++)
        for (int x = 0; x < frame.flow.width; x++) {
            double flow[2];
            sim_true_flow(burst, 1, (x + 0.5) / SCALE, (y + 0.5) / SCALE, flow);
            float *pixel = bench_pixel(&frame.flow, x, y);
            pixel[0] = (float)flow[0];
            pixel[1] = (float)flow[1];
        }
    bench_renders renders;
    const float blurs[BENCH_METHOD_COUNT] = {
        [BENCH_MERGED] = 0.5F, [BENCH_ONE_FRAME] = 1, [BENCH_MEAN] = 0.7F};
    for (int i = 0; i < BENCH_METHOD_COUNT; i++) {
        renders.images[i] = new_image(SCALE * WIDTH, SCALE * HEIGHT);
        sim_truth(burst, &(sim_lens){.blur = blurs[i]}, &renders.images[i]);
    }
    bench_prediction_errors errors;
    superres_error error;
    const superres_rect whole = {0, 0, SCALE * WIDTH, SCALE * HEIGHT};
    assert_int_equal(bench_predict_frame(&frame, &renders, whole, &errors, &error), SUPERRES_OK);
    assert_near(errors.edges[BENCH_MERGED] / (noise / 2), 1, 0.1);
    assert_near(errors.flat[BENCH_MERGED] / (noise / 2), 1, 0.1);
    assert_true(errors.edges[BENCH_MEAN] > 2 * errors.edges[BENCH_MERGED]);
    assert_true(errors.edges[BENCH_ONE_FRAME] > 1.5 * errors.edges[BENCH_MEAN]);
    assert_true(errors.edges[BENCH_ONE_FRAME] > 1.5 * errors.flat[BENCH_ONE_FRAME]);
    bench_release_renders(&renders);
    free(frame.flow.pixels);
    sim_burst_destroy(burst);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(psnr_and_ssim_follow_their_definitions),
        cmocka_unit_test(display_values_are_balanced_clipped_and_coded),
        cmocka_unit_test(a_star_is_resolved_until_it_fades_or_aliases),
        cmocka_unit_test(the_truth_predicts_a_left_out_frame_to_within_its_noise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The kernels between the solved picture and the caller's pixels. */
#include "rig.h"

enum { RIM = 8, ROWS = 19 };

static double ramp(double x, double y, int color)
{
    return 0.1 + 0.002 * x + 0.003 * y + 0.05 * color;
}

static sr_planes ramp_planes(int width, int height)
{
    const sr_planes planes = fresh_planes(width, height, RIM, 3);
    EACH (color, 3)
        EACH_WITHIN (x, y, -RIM, width, height)
            *sr_at(&planes, x, y, color) = (float)ramp(x, y, color);
    return planes;
}

/* From 0.1 to 0.6, as a Gaussian lens draws it. */
static float blurred_edge(double distance, double sigma)
{
    return (float)(0.35 + 0.25 * erf(distance / (M_SQRT2 * sigma)));
}

static void an_edges_width_is_the_lens_blur(void **state)
{
    (void)state;
    enum { SIDE = 37 };
    const double sigma = 1.2, slant = 0.3;
    const sr_measure_edges_args args = {.picture = fresh_planes(SIDE, SIDE, RIM, 3),
                                        .widths = FRESH(float, 2 * SIDE),
                                        .noise = {1e-5f, 1e-7f},
                                        .ceiling = 1,
                                        .side = SIDE};
    EACH_WITHIN (x, y, -RIM, SIDE, SIDE)
        *sr_at(&args.picture, x, y, 1) =
            blurred_edge(cos(slant) * (x - 22) + sin(slant) * y, sigma);
    LAUNCH(measure_edges, args, SIDE, 2, 1);
    EACH (line, SIDE) {
        /* Differences of pixels add the variance of a unit box. */
        assert_near(args.widths[line] / (2 * sqrt(M_PI)), sqrt(sigma * sigma + 1.0 / 12), 0.03);
        assert_near(args.widths[SIDE + line], 0, 0);
    }
}

static sr_sharpen_args sharpened(sr_planes from, float overshoot)
{
    const sr_sharpen_args args = {.from = from,
                                  .to = fresh_planes(WIDTH, HEIGHT, 0, 3),
                                  .taps = {0.3f, 0.22f, 0.1f, 0.025f, 0.005f},
                                  .amount = 2,
                                  .noise = {1e-5f, 1e-7f},
                                  .overshoot = overshoot};
    LAUNCH(sharpen, args, WIDTH, HEIGHT, 1);
    return args;
}

/* From 0.1 to 0.6. */
static sr_planes soft_stripes(void)
{
    const sr_planes from = fresh_planes(WIDTH, HEIGHT, RIM, 3);
    EACH (color, 3)
        EACH_WITHIN (x, y, -RIM, WIDTH, HEIGHT)
            *sr_at(&from, x, y, color) = blurred_edge(5 * sin((x + y) / 7.0), 1.3);
    return from;
}

static void sharpening_steepens_edges_without_halos(void **state)
{
    (void)state;
    const sr_planes from = soft_stripes();
    const sr_sharpen_args args = sharpened(from, 0);
    EACH_POINT (x, y, WIDTH, HEIGHT) {
        const float *after = sr_at(&args.to, x, y, 1);
        const double was = fabs(*sr_at(&from, x, y, 1) - 0.35), is = fabs(*after - 0.35);
        assert_true(is <= 0.25 + 1e-6 && is >= was + (was > 0.05 && was < 0.2 ? 0.01 : -1e-6));
        assert_near(*after, baseline_of(after), 1e-5);
    }
}

static void an_overshoot_keeps_to_its_share_and_spares_the_dark(void **state)
{
    (void)state;
    const sr_sharpen_args args = sharpened(soft_stripes(), 0.3f);
    float low = 1, high = 0;
    EACH_POINT (x, y, WIDTH, HEIGHT) {
        low = sr_min(low, *sr_at(&args.to, x, y, 1));
        high = sr_max(high, *sr_at(&args.to, x, y, 1));
    }
    assert_true(high > 0.61 && high <= 0.6 + 0.3 * 0.5);
    assert_true(low < 0.095 && low >= 0.1 * (1 - 0.3 / 2));
}

static void what_is_near_a_glaring_light_does_not_sink_to_its_ripple(void **state)
{
    (void)state;
    enum { PERIOD = 16, BESIDE = 2, NEAR = 3 };
    const float ground = 0.05f, light[PERIOD] = {20, 0.001f};
    const sr_planes from = fresh_planes(WIDTH, HEIGHT, RIM, 3);
    EACH (color, 3)
        EACH_WITHIN (x, y, -RIM, WIDTH, HEIGHT) {
            const int phase = (x + RIM * PERIOD) % PERIOD;
            *sr_at(&from, x, y, color) = phase < BESIDE ? light[phase] : ground;
        }
    const sr_sharpen_args args = sharpened(from, 0);
    EACH_POINT (x, y, WIDTH, HEIGHT)
        if (x % PERIOD >= BESIDE && x % PERIOD <= NEAR)
            assert_near(*sr_at(&args.to, x, y, 1), ground, 1e-4);
}

static void sharpening_leaves_a_ramp_alone(void **state)
{
    (void)state;
    const sr_sharpen_args args = sharpened(ramp_planes(WIDTH, HEIGHT), 0.3f);
    EACH (color, 3)
        EACH_POINT (x, y, WIDTH, HEIGHT)
            assert_near(*sr_at(&args.to, x, y, color), ramp(x, y, color), 2e-6);
}

static void unroot_squares_spreads_and_undoes_bands(void **state)
{
    (void)state;
    enum { BANDS = 8, LEFT = 32, TOP = 6, PART = 32 };
    const sr_unroot_args args = {.roots = fresh_planes(WIDTH, ROWS, 1, 3),
                                 .values = fresh_planes(WIDTH, ROWS, 0, 3),
                                 .bands = {FRESH(float, BANDS *SR_BAND_PARTS), BANDS, 1.0f / PART},
                                 .left = LEFT,
                                 .top = TOP,
                                 .pedestal = 0.01f,
                                 .spread = 0.25f};
    EACH (band, BANDS)
        EACH (part, SR_BAND_PARTS)
            args.bands.gains[band * SR_BAND_PARTS + part] =
                1 + 0.01f * (float)(SR_BAND_STEP * band + part);
    EACH (color, 3)
        EACH_WITHIN (x, y, -1, WIDTH, ROWS)
            *sr_at(&args.roots, x, y, color) = (float)sqrt(ramp(x, y, color) + args.pedestal);
    LAUNCH(unroot, args, WIDTH, ROWS, 3);
    EACH (color, 3)
        EACH_POINT (x, y, WIDTH, ROWS)
            assert_near(*sr_at(&args.values, x, y, color),
                        ramp(x + 0.25, y + 0.25, color) *
                            (1 + 0.01 * (TOP + y / 2.0 + (LEFT + x / 2.0) / PART - 1)),
                        1e-6);
}

static void resampling_follows_scale_turn_lens_and_flow(void **state)
{
    (void)state;
    enum { LEFT = 10, TOP = 4, CENTER = 60, RADIUS = 200 };
    sr_resample_args args = {.from = ramp_planes(WIDTH, HEIGHT),
                             .to = fresh_planes(RUN_WIDTH, ROWS, 0, 3),
                             .warp = {.center_x = CENTER, .center_y = CENTER, .radius = RADIUS},
                             .flow = fresh_flow(WIDTH, HEIGHT, 2, 1.5, -0.75, 1.25f),
                             .frame = 1,
                             .first_x = 33,
                             .first_y = 21,
                             .origin_x = -0.3f,
                             .origin_y = 0.1f,
                             .step = 1 / 2.7f,
                             .skew = 0.01f,
                             .left = LEFT,
                             .top = TOP,
                             .density = 2,
                             .phase = 0.5f,
                             .x1 = WIDTH,
                             .y1 = HEIGHT};
    EACH (color, 3)
        args.warp.colors[color] = (sr_lens_terms){.radial = {1, 0.02f * (float)color}};
    LAUNCH(resample, args, RUN_WIDTH, ROWS, 3);
    EACH (color, 3)
        EACH_POINT (x, y, RUN_WIDTH, ROWS) {
            const double u = -0.3 + (33 + x) / 2.7 - 0.01 * (21 + y) - CENTER,
                         v = 0.1 + (21 + y) / 2.7 + 0.01 * (33 + x) - CENTER;
            const double stretch = 1 + 0.02 * color * (u * u + v * v) / (RADIUS * RADIUS);
            const double at_x = CENTER + stretch * u + 1.5, at_y = CENTER + stretch * v - 0.75;
            assert_near(*sr_at(&args.to, x, y, color),
                        1.25 * ramp(2 * at_x + 0.5 - LEFT, 2 * at_y + 0.5 - TOP, color), 2e-6);
        }
}

/* Red meets blue of about the same brightness in the middle. */
static void color_noise_goes_and_brightness_and_edges_stay(void **state)
{
    (void)state;
    static const float sides[2][3] = {{0.5f, 0.2f, 0.1f}, {0.1f, 0.28f, 0.5f}};
    sr_smooth_color_args args = {.from = fresh_planes(RUN_WIDTH, ROWS, 2, 3),
                                 .to = fresh_planes(RUN_WIDTH, ROWS, 0, 3),
                                 .limit = {.offset = 0.003f}};
    EACH (n, SR_COLOR_TAPS) {
        const int tap = n + (n >= SR_COLOR_TAPS / 2);
        args.taps[n] = (tap / 5 - 2) * args.from.stride + tap % 5 - 2;
    }
    EACH (c, 3)
        EACH_WITHIN (x, y, -2, RUN_WIDTH, ROWS)
            *sr_at(&args.from, x, y, c) = sides[x > RUN_WIDTH / 2][c] + uniform(-0.02, 0.02);
    LAUNCH(smooth_color, args, RUN_WIDTH, ROWS, 1);
    EACH_POINT (x, y, RUN_WIDTH, ROWS) {
        float given[3], made[3];
        EACH (c, 3) {
            given[c] = *sr_at(&args.from, x, y, c);
            made[c] = *sr_at(&args.to, x, y, c);
        }
        const float *side = sides[x > RUN_WIDTH / 2], luma = sr_luma_of(made[0], made[1], made[2]);
        assert_near(luma, sr_luma_of(given[0], given[1], given[2]), 1e-6);
        assert_near(made[1], side[1] * luma / sr_luma_of(side[0], side[1], side[2]), 0.007);
    }
}

static double stored_value(const char *pixel, int format, int color)
{
    if (format == SR_RGB_FLOAT)
        return ((const float *)(const void *)pixel)[color];
    if (format == SR_RGB16)
        return ((const uint16_t *)(const void *)pixel)[color] / 65535.0;
    return (uint8_t)pixel[color] / 255.0;
}

static void check_develop(int format, bool turned, double tolerance)
{
    const int size = (int)superres_pixel_size((superres_format)format), stride = (WIDTH + 1) * size;
    const sr_planes from = turned ? ramp_planes(ROWS, WIDTH) : ramp_planes(WIDTH, ROWS);
    float *shading = FRESH(float, 2 * 3);
    EACH (n, 2 * 3)
        shading[n] = n < 3 ? 1 : 2;
    const sr_develop_args args = {
        .from = sr_at(&from, 0, turned ? WIDTH - 1 : 0, 0),
        .step_x = turned ? -from.stride : 1,
        .step_y = turned ? 1 : from.stride,
        .step_color = from.plane,
        .format = format,
        .to = FRESH(char, (size_t)stride *ROWS),
        .to_stride = stride,
        .shading = {shading, {.columns = 2, .rows = 1, .u = {0, 1.0f / WIDTH}}},
        .gains = {2, 1, -0.5f},
        .color.is_camera = true};
    LAUNCH(develop, args, WIDTH, ROWS, 1);
    EACH_POINT (x, y, WIDTH + 1, ROWS) {
        const char *pixel = args.to + y * stride + x * size;
        EACH (color, 3) {
            const double scene = turned ? ramp(y, WIDTH - 1 - x, color) : ramp(x, y, color);
            const double value =
                x < WIDTH ? scene * args.gains[color] * (1 + (double)x / WIDTH) : 0;
            assert_near(stored_value(pixel, format, color),
                        format == SR_RGB_FLOAT ? value : fmin(fmax(value, 0), 1), tolerance);
        }
        if (format == SR_RGBA8 && x < WIDTH)
            assert_int_equal((uint8_t)pixel[3], UINT8_MAX);
    }
}

static void develop_turns_shades_and_rounds_in_every_format(void **state)
{
    (void)state;
    EACH (turned, 2) {
        check_develop(SR_RGB_FLOAT, turned, 1e-6);
        check_develop(SR_RGB16, turned, 0.53 / 65535);
        check_develop(SR_RGB8, turned, 0.501 / 255);
        check_develop(SR_RGBA8, turned, 0.501 / 255);
    }
}

/* The gain is 1 stop at the left and 3 at the right, and a tenth of a stop less for each level. */
static void develop_blends_the_curves_of_local_tone(void **state)
{
    (void)state;
    const sr_planes from = ramp_planes(WIDTH, ROWS);
    float *stops = FRESH(float, 2 * SR_TONE_LEVELS), *out = FRESH(float, 3 * WIDTH * ROWS);
    EACH_POINT (level, node, SR_TONE_LEVELS, 2)
        stops[node * SR_TONE_LEVELS + level] = (float)(1 + 2 * node - 0.1 * level);
    const sr_develop_args args = {
        .from = from.origin,
        .step_x = 1,
        .step_y = from.stride,
        .format = SR_RGB_FLOAT,
        .to = (char *)out,
        .to_stride = sizeof(float) * 3 * WIDTH,
        .tone = {stops, {.columns = 2, .rows = 1, .u = {0, 1.0f / WIDTH}}, .darkest = -12},
        .gains = {1, 1, 1},
        .color = {.balance = {1, 1, 1},
                  .clip = 100,
                  .to_working = {1, 0, 0, 0, 1, 0, 0, 0, 1},
                  .to_output = {1, 0, 0, 0, 1, 0, 0, 0, 1}}};
    LAUNCH(develop, args, WIDTH, ROWS, 1);
    EACH_POINT (x, y, WIDTH, ROWS) {
        const double grey = ramp(x, y, 0), level = fmax(log2(grey) + 12, 0) * SR_LEVELS_PER_STOP;
        assert_near(out[3 * (y * WIDTH + x) + 1], grey * exp2(1 + 2.0 * x / WIDTH - 0.1 * level),
                    1e-4);
    }
}

static void check_layer(sr_show_layer_args args, int layer, const double right[3])
{
    args.layer = layer;
    LAUNCH(show_layer, args, 9, 5, 3);
    EACH (k, 3)
        assert_near(*sr_at(&args.to, 8, 4, k), right[k], 1e-6);
}

static void layers_show_what_the_stages_hold(void **state)
{
    (void)state;
    const sr_show_layer_args args = {.from = fresh_planes(18, 10, 0, SR_SLOTS * SR_SUMS),
                                     .to = fresh_planes(9, 5, 0, 3),
                                     .flow = fresh_flow(9, 5, 1, 2.5, -7, 1),
                                     .clipped_roots = {1, 1, 0.5f}};
    check_layer(args, SR_SHOW_FLOW, (double[]){2.5, -7, 0});
    *sr_at(&args.from, 8 / SR_PATCH, 4 / SR_PATCH, 0) = 0.5f;
    check_layer(args, SR_SHOW_MASK, (double[]){0.5, 0.5, 0.5});
    EACH (slot, SR_SLOTS)
        *sr_at(&args.from, 8, 4, slot * SR_SUMS + SR_SUM_WEIGHT) = (float)(1 + slot % 3);
    check_layer(args, SR_SHOW_SAMPLES, (double[]){4, 8, 12});
    EACH (color, 3)
        *sr_at(&args.from, 16, 8, color) = 0.75f;
    check_layer(args, SR_SHOW_CLIPPING, (double[]){0, 0, 1});
    /* Equal parts of both diagonals lie along x. */
    sr_store_prior(&args.from, 16, 8, (sr_prior){.across = 1, .chroma = 1, .along = {2, 2}});
    check_layer(args, SR_SHOW_STEERING, (double[]){9, 0, 1});
}

/* The solved picture is flat, and the cells say that each colour is a little brighter. */
static void grain_gives_back_shares_of_the_misfit(void **state)
{
    (void)state;
    const float value = 0.25f, more[3] = {0.01f, 0.02f, 0.06f}, grey = 0.03f;
    const sr_misfit_args misfit = {.roots = fresh_planes(WIDTH, HEIGHT, RIM + SR_MISFIT_REACH, 3),
                                   .readings = fresh_planes(WIDTH, HEIGHT, RIM, 3),
                                   .misfits = fresh_planes(WIDTH, HEIGHT, RIM, 3)};
    EACH (color, 3) {
        EACH_WITHIN (x, y, -RIM - SR_MISFIT_REACH, WIDTH, HEIGHT)
            *sr_at(&misfit.roots, x, y, color) = sqrtf(value);
        EACH_WITHIN (x, y, -RIM, WIDTH, HEIGHT) {
            const sr_centroid centroid = {4, uniform(-0.5, 0.5), uniform(-0.5, 0.5)};
            *sr_at(&misfit.readings, x, y, color) =
                sr_encode_reading(value + more[color], centroid, 0);
        }
    }
    launch(SR_KERNEL_misfit, &misfit, sizeof misfit,
           (sr_range){-RIM, -RIM, WIDTH + RIM, HEIGHT + RIM, 3});
    const sr_grain_args grain = {misfit.misfits, misfit.readings, misfit.roots,
                                 .share = 0.5f,  .in_murk = 0.5f, .most_noise = 1};
    LAUNCH(grain, grain, WIDTH, HEIGHT, 1);
    EACH (color, 3)
        EACH_POINT (x, y, WIDTH, HEIGHT)
            assert_near(sr_square(*sr_at(&grain.roots, x, y, color)),
                        value + 0.75 * grey + 0.5 * (more[color] - grey), 1e-4);
}

int test_finishing(void)
{
    const struct CMUnitTest finishing[] = {
        KERNEL_CASE(grain_gives_back_shares_of_the_misfit),
        KERNEL_CASE(an_edges_width_is_the_lens_blur),
        KERNEL_CASE(sharpening_steepens_edges_without_halos),
        KERNEL_CASE(an_overshoot_keeps_to_its_share_and_spares_the_dark),
        KERNEL_CASE(what_is_near_a_glaring_light_does_not_sink_to_its_ripple),
        KERNEL_CASE(sharpening_leaves_a_ramp_alone),
        KERNEL_CASE(unroot_squares_spreads_and_undoes_bands),
        KERNEL_CASE(resampling_follows_scale_turn_lens_and_flow),
        KERNEL_CASE(color_noise_goes_and_brightness_and_edges_stay),
        KERNEL_CASE(develop_turns_shades_and_rounds_in_every_format),
        KERNEL_CASE(develop_blends_the_curves_of_local_tone),
        KERNEL_CASE(layers_show_what_the_stages_hold)};
    return cmocka_run_group_tests(finishing, NULL, NULL);
}

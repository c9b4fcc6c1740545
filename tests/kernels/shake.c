/* The kernels that measure and undo each frame's blur. */
#include "analysis/shake/transfer.h"
#include "rig.h"

enum { RIM = 16, ROWS = 21 };

static double ramp(double x, double y, int color)
{
    return 0.2 + 0.001 * x + 0.004 * y + 0.05 * color;
}

static double swell(double x, double y)
{
    return 0.5 + 0.2 * sin(0.7 * x + 0.3 * y) + 0.1 * cos(0.6 * y);
}

static sr_planes ramp_planes(int density)
{
    const sr_planes planes = fresh_planes(density * RUN_WIDTH, density * ROWS, RIM, 3);
    EACH (color, 3)
        EACH_WITHIN (x, y, -RIM, density * RUN_WIDTH, density * ROWS)
            *sr_at(&planes, x, y, color) =
                (float)ramp((double)x / density, (double)y / density, color);
    return planes;
}

static void a_crop_follows_the_flow_without_blur(void **state)
{
    (void)state;
    enum { SIDE = 64, LEFT = 96, TOP = 20 };
    sr_cut *cut = FRESH(sr_cut, 1);
    sr_crop_args args = {.cuts = cut,
                         .mosaic = mosaic_of("RGGB", WIDTH, HEIGHT),
                         .flow = fresh_flow(WIDTH, HEIGHT, 1, 3.3, -1.6, 1),
                         .windows = fresh_planes(SIDE, SIDE, SR_CROP_RIM, 1),
                         .crops = fresh_planes(SIDE, SIDE, 0, 1),
                         .balance = {2, 1, 1.5f},
                         .ceiling = 1};
    *cut = (sr_cut){.frame = fresh_raw(&args.mosaic), .left = LEFT, .top = TOP, .x = 3, .y = -2};
    note_pointer(&cut->frame.samples);
    EACH_POINT (x, y, WIDTH, HEIGHT)
        *sample_at(&cut->frame, x, y) = (uint16_t)lround(
            BLACK + (WHITE - BLACK) * swell(x, y) / args.balance[color_of("RGGB", x, y)]);
    launch(SR_KERNEL_cut_window, &args, sizeof args,
           (sr_range){-SR_CROP_RIM, -SR_CROP_RIM, SIDE + SR_CROP_RIM, SIDE + SR_CROP_RIM, 1});
    LAUNCH(warp_crop, args, SIDE, SIDE, 1);
    EACH_POINT (x, y, SIDE, SIDE)
        assert_near(*sr_at(&args.crops, x, y, 0), swell(LEFT + x + 3.55, TOP + y - 1.35), 5e-4);
}

static void a_crop_gets_the_spectrum_and_noise_of_its_pixels(void **state)
{
    (void)state;
    enum { SIDE = 64, TOP = 21, CROPS = 2 };
    const int count = sr_wave_rows(TOP);
    const sr_noise noise = {1e-3f, 1e-5f};
    sr_wave_args args = {.crops = fresh_planes(SIDE, SIDE, 0, CROPS),
                         .waves = fresh_planes(SIDE, SIDE, 0, 1),
                         .halves = fresh_planes(SIDE, count, 1, CROPS),
                         .sums = fresh_planes(SIDE, count + SR_CROP_TALLIES, 0, CROPS),
                         .side = SIDE,
                         .wave_count = count,
                         .ceiling = 0.7f};
    sr_window_waves(SIDE, args.waves.origin);
    EACH_POINT (x, y, SIDE, SIDE) {
        *sr_at(&args.crops, x, y, 0) = 0.9f;
        *sr_at(&args.crops, x, y, 1) = (float)swell(x, y) + uniform(-0.1, 0.1);
    }
    LAUNCH(transform_down, args, SIDE, count / SR_WAVES_AT_ONCE, CROPS);
    LAUNCH(transform_across, args, SIDE, count / SR_WAVES_AT_ONCE, CROPS);
    LAUNCH(tally_crop, args, SIDE, 1, CROPS);

    static sr_zone_crops zone = {.side = SIDE};
    static sr_crop flat, crop;
    sr_choose_band(&zone, (TOP + 0.5f) / SIDE);
    sr_read_crop(&zone, sr_at(&args.sums, 0, 0, 0), noise, &flat);
    sr_read_crop(&zone, sr_at(&args.sums, 0, 0, 1), noise, &crop);
    double windows[SIDE][SIDE], mean = 0, unclipped = 0, variance = 0;
    EACH_POINT (x, y, SIDE, SIDE) {
        const float pixel = *sr_at(&args.crops, x, y, 1);
        windows[y][x] = 4 * pow(sin(M_PI * x / SIDE) * sin(M_PI * y / SIDE), 2);
        mean += windows[y][x] * pixel / (SIDE * SIDE);
        unclipped += windows[y][x] * (pixel < args.ceiling) / (SIDE * SIDE);
        variance += pow(windows[y][x], 2) * (pixel < args.ceiling) * sr_variance(noise, pixel);
    }
    assert_near(crop.unclipped, unclipped, 1e-5);
    assert_near(crop.noise * mean * mean / variance, 1, 1e-4);
    assert_near(flat.unclipped, 0, 0);
    EACH (n, zone.waves.count) {
        double re = 0, im = 0;
        EACH_POINT (x, y, SIDE, SIDE) {
            const double cycles = sr_wave_u(&zone.waves, n) * (x - SIDE / 2.0) +
                                  sr_wave_v(&zone.waves, n) * (y - SIDE / 2.0);
            const double contrast = windows[y][x] * (*sr_at(&args.crops, x, y, 1) / mean - 1);
            re += contrast * cos(2 * M_PI * cycles / SIDE);
            im -= contrast * sin(2 * M_PI * cycles / SIDE);
        }
        assert_near(crop.spectrum.re[n], re, 2e-3);
        assert_near(crop.spectrum.im[n], im, 2e-3);
        assert_near(sr_power(&flat.spectrum, n), 0, 0);
    }
}

/* Three zones across. Light moves by (2, -1) in the first and the last, and by (-3, 4) between. */
static sr_filter two_ways(void)
{
    enum { ROOM = 2 * SR_TAP_GROUP };
    sr_tap *taps = FRESH(sr_tap, 2 * ROOM);
    EACH (panel, 2) {
        const float outer = panel ? 0.0f : 1.0f, inner = 1 - outer;
        taps[ROOM * panel].dx = 2;
        taps[ROOM * panel + SR_TAP_GROUP] = (sr_tap){2, -1, {outer, inner, outer, inner}};
        taps[ROOM * panel + SR_TAP_GROUP + 1] = (sr_tap){-3, 4, {inner, outer, inner, outer}};
    }
    return (sr_filter){taps, {64, 96, 3}, {0, 32, 1}, ROOM, 0};
}

static void a_filter_is_blended_between_zones(void **state)
{
    (void)state;
    sr_convolve_args args = {.filter = two_ways(),
                             .from = ramp_planes(1),
                             .to = fresh_planes(RUN_WIDTH, ROWS, 0, 3),
                             .rest = fresh_planes(RUN_WIDTH, ROWS, 0, 3),
                             .left = 32,
                             .gain = -1};
    LAUNCH(convolve, args, RUN_WIDTH, ROWS, 1);
    const sr_planes blurred = args.to;
    args.to = ramp_planes(1);
    args.shares = ramp_planes(1);
    LAUNCH(correlate, args, RUN_WIDTH, ROWS, 1);
    EACH_POINT (x, y, RUN_WIDTH, ROWS) {
        const double middle = fmax(1 - fabs(x + 32 - 160.0) / 96, 0);
        const double dx = 2 - 5 * middle, dy = -1 + 5 * middle;
        EACH (color, 3) {
            assert_near(*sr_at(&blurred, x, y, color), ramp(x - dx, y - dy, color), 1e-6);
            assert_near(*sr_at(&args.rest, x, y, color), ramp(x, y, 0) - ramp(x - dx, y - dy, 0),
                        1e-6);
            assert_near(*sr_at(&args.to, x, y, color),
                        ramp(x, y, color) * (1 - ramp(x + dx, y + dy, 0)), 1e-6);
        }
    }
}

/* Samples of the ramp plus `excess`, in random places and colours. */
static sr_taken ramp_samples(double excess)
{
    const sr_taken taken = {.values = FRESH(float, RUN_WIDTH *ROWS),
                            .places = FRESH(uint16_t, RUN_WIDTH * ROWS),
                            .width = RUN_WIDTH,
                            .height = ROWS,
                            .planes = 1,
                            .frame_count = 1};
    EACH_POINT (x, y, RUN_WIDTH, ROWS) {
        const int across = (int)uniform(0, 127), down = (int)uniform(0, 127), color = (x + y) % 3;
        *sr_taken_places(&taken, x, y, 0) = (uint16_t)(color << 14 | down << 7 | across);
        *sr_taken_values(&taken, x, y, 0, 0) =
            (float)(ramp(x + (across - 32) / 128.0, y + (down - 32) / 128.0, color) + excess);
    }
    return taken;
}

static sr_unshaking unshaking(bool noisy)
{
    return (sr_unshaking){.taken = ramp_samples(0),
                          .model = ramp_planes(1),
                          .doubts = fresh_planes(RUN_WIDTH, ROWS / SR_PATCH, 0, 1),
                          .reference_noise = {0, noisy ? 1e3f : 0.0f},
                          .bright_noise = 1,
                          .tint_noise = 1,
                          .darkest = -1,
                          .doubt = 0.1f};
}

static void a_sample_gains_the_change_at_its_place_unless_that_is_noise(void **state)
{
    (void)state;
    EACH (noisy, 2) {
        const sr_unshake_args args = {
            .common = unshaking(noisy), .change = ramp_planes(1), .noise = {0, 0.01f}};
        float before[ROWS][RUN_WIDTH];
        EACH_POINT (x, y, RUN_WIDTH, ROWS)
            before[y][x] = *sr_taken_values(&args.common.taken, x, y, 0, 0);
        LAUNCH(unshake, args, RUN_WIDTH, ROWS / SR_PATCH, 1);
        EACH_POINT (x, y, RUN_WIDTH, ROWS / SR_PATCH * SR_PATCH) {
            const double doubt = 0.1 * pow(ramp(x, y - y % SR_PATCH + 1.5, 1), 2) / 0.01;
            assert_near(*sr_taken_values(&args.common.taken, x, y, 0, 0),
                        before[y][x] * (noisy ? 1 : 2), 1e-5);
            const double found = *sr_at(&args.common.doubts, x, y / SR_PATCH, 0) / SR_PATCH;
            assert_near(1 / (1 + found), noisy ? 1 : 1 / (1 + doubt), 0.02);
        }
    }
}

/* The model is random, so only the right cell and colour give the right change. */
static void a_solved_model_gives_each_sample_the_change_of_its_cell(void **state)
{
    (void)state;
    EACH (noisy, 2) {
        const sr_unshake_finely_args args = {.common = unshaking(noisy),
                                             .fine = fresh_planes(2 * RUN_WIDTH, 2 * ROWS, RIM, 3),
                                             .filters = {two_ways()},
                                             .noises = {{0, 0.01f}},
                                             .left = 32,
                                             .count = 1};
        const sr_taken *taken = &args.common.taken;
        EACH_POINT (x, y, 2 * (RUN_WIDTH + RIM), 2 * (ROWS + RIM))
            EACH (color, 3)
                *sr_at(&args.fine, x - RIM, y - RIM, color) = (float)uniform(0, 0.1);
        float before[ROWS][RUN_WIDTH];
        EACH_POINT (x, y, RUN_WIDTH, ROWS)
            before[y][x] = *sr_taken_values(taken, x, y, 0, 0);
        LAUNCH(unshake_finely, args, RUN_WIDTH, ROWS / SR_PATCH, 1);
        EACH_POINT (x, row, RUN_WIDTH, ROWS / SR_PATCH) {
            const double middle = fmax(1 - fabs(x + 32 - 160.0) / 96, 0);
            double doubt = 0;
            for (int y = SR_PATCH * row; y < SR_PATCH * (row + 1); y++) {
                const int place = *sr_taken_places(taken, x, y, 0), stride = args.fine.stride;
                const float *at = sr_at(&args.fine, 2 * x + sr_place_x(place) / 64,
                                        2 * y + sr_place_y(place) / 64, sr_place_color(place));
                const double change =
                    noisy ? 0 : *at - (1 - middle) * at[stride - 2] - middle * at[3 - 4 * stride];
                assert_near(*sr_taken_values(taken, x, y, 0, 0), before[y][x] + change, 1e-5);
                doubt += 0.1 * change * change / 0.01;
            }
            assert_near(*sr_at(&args.common.doubts, x, row, 0), doubt, 1e-4);
        }
    }
}

static void a_patch_adds_up_the_doubts_of_its_pixels(void **state)
{
    (void)state;
    const sr_discount_args args = {fresh_planes(4 * 37, 5, 0, 2), fresh_planes(37, 5, 0, 2)};
    EACH_POINT (x, y, 4 * 37, 5)
        EACH (slot, 2)
            *sr_at(&args.doubts, x, y, slot) = slot && y >= 2 && x % 2 ? 24 : 0;
    LAUNCH(discount, args, 37, 5, 2);
    EACH_POINT (x, y, 37, 5)
        EACH (slot, 2)
            assert_near(*sr_at(&args.worth, x, y, slot), slot && y >= 2 ? 0.25 : 1, 1e-5);
}

static void a_solved_picture_is_seen_as_sites_see_it(void **state)
{
    (void)state;
    enum { W = WIDTH / 2, H = ROWS / 2 };
    const sr_adopt_roots_args args = {ramp_planes(1),
                                      fresh_planes(2 * W, 2 * H, 0, 3),
                                      fresh_planes(W, H, 0, 3),
                                      3,
                                      0,
                                      W,
                                      H,
                                      0.01f,
                                      0};
    LAUNCH(adopt_roots, args, 2 * W, 2 * H, 3);
    EACH (color, 3)
        EACH_POINT (x, y, 2 * W, 2 * H) {
            assert_near(*sr_at(&args.fine, x, y, color),
                        x < 6 ? 0 : pow(ramp(x + 0.5, y + 0.5, color), 2) - 0.01, 1e-5);
        }
}

static void the_prior_pulls_at_noise_and_not_at_edges(void **state)
{
    (void)state;
    const sr_begin_descent_args args = {.model = fresh_planes(WIDTH, ROWS, RIM, 3),
                                        .floor = fresh_planes(RUN_WIDTH, ROWS, RIM, 6),
                                        .descent = ramp_planes(1),
                                        .residual = ramp_planes(1),
                                        .noise = {0, 1e-6f},
                                        .width = WIDTH,
                                        .height = ROWS,
                                        .stiffness = 0.5f,
                                        .edge = 1};
    EACH (color, 3) {
        *sr_at(&args.model, 0, 9, color) = 1e-3f;
        *sr_at(&args.model, 100, 9, color) = 1;
    }
    launch(SR_KERNEL_begin_descent, &args, sizeof args, (sr_range){-2, -2, WIDTH + 2, ROWS + 2, 1});
    EACH_WITHIN (x, y, -2, WIDTH, ROWS) {
        const int apart = x < 0 ? 2 : x + (y > 9 ? y - 9 : 9 - y);
        assert_near(*sr_at(&args.descent, x, y, 0),
                    apart == 0   ? -1e-3
                    : apart == 1 ? 2.5e-4
                                 : 0,
                    3e-6);
        assert_near(*sr_at(&args.residual, x, y, 0), 0, 0);
    }
}

static void a_residual_leaves_out_what_is_clipped(void **state)
{
    (void)state;
    const sr_find_residual_args args = {.taken = ramp_samples(0.002),
                                        .blurred = ramp_planes(1),
                                        .residual = fresh_planes(RUN_WIDTH, ROWS, 0, 1),
                                        .ceilings = {2, 2, 2}};
    *sr_taken_values(&args.taken, 8, 3, 0, 0) = SR_CLIPPED;
    LAUNCH(find_residual, args, RUN_WIDTH, ROWS, 1);
    EACH_POINT (x, y, RUN_WIDTH, ROWS)
        assert_near(*sr_at(&args.residual, x, y, 0), x == 8 && y == 3 ? 0 : 0.002, 1e-5);
}

static sr_filter moving_by(int dx, int dy)
{
    sr_tap *taps = FRESH(sr_tap, 2 * SR_TAP_GROUP);
    taps[0].dx = 1;
    taps[SR_TAP_GROUP] = (sr_tap){(int16_t)dx, (int16_t)dy, {1, 1, 1, 1}};
    return (sr_filter){taps, {0, 32, 1}, {0, 32, 1}, 2 * SR_TAP_GROUP, 0};
}

/* Both frames see the same large error of the model, each through its own streak. */
static void a_residual_is_dropped_only_where_the_scene_changed(void **state)
{
    (void)state;
    const sr_cross_residuals_args cross = {
        {.filter = moving_by(0, 1), .from = fresh_planes(RUN_WIDTH, ROWS, RIM, 1)},
        {.filter = moving_by(3, 0), .from = fresh_planes(RUN_WIDTH, ROWS, RIM, 1)},
        fresh_planes(RUN_WIDTH, ROWS, RIM, 1)};
    EACH_WITHIN (x, y, -RIM, RUN_WIDTH, ROWS) {
        *sr_at(&cross.frame.from, x, y, 0) = (float)swell(x - 3, y);
        *sr_at(&cross.reference.from, x, y, 0) = (float)swell(x, y - 1);
    }
    *sr_at(&cross.frame.from, 70, 9, 0) += 1;
    LAUNCH(cross_residuals, cross, RUN_WIDTH, ROWS, 1);
    const sr_drop_changes_args drop = {.change = cross.change,
                                       .model = ramp_planes(1),
                                       .residual = cross.frame.from,
                                       .noise = {0, 1e-5f},
                                       .tolerance = 0.01f};
    LAUNCH(drop_changes, drop, RUN_WIDTH, ROWS, 1);
    EACH_POINT (x, y, RUN_WIDTH, ROWS) {
        const bool changed = x >= 69 && x <= 71 && y >= 9 && y <= 11;
        assert_near(*sr_at(&drop.residual, x, y, 0), changed ? 0 : swell(x - 3, y), 1e-5);
    }
}

static void a_step_stays_above_what_was_darkest_nearby(void **state)
{
    (void)state;
    const sr_begin_descent_args begin = {.model = ramp_planes(1),
                                         .descent = ramp_planes(1),
                                         .residual = ramp_planes(1),
                                         .floor = fresh_planes(RUN_WIDTH, ROWS, RIM, 6),
                                         .noise = {0, 1},
                                         .edge = 1,
                                         .darkest = 0.5f};
    LAUNCH(begin_descent, begin, RUN_WIDTH, ROWS, 1);
    const sr_end_descent_args args = {ramp_planes(1), begin.floor, begin.model};
    /* The brightest corners of the darkest square and of the brightest. */
    const int half = SR_FLOOR_REACH / 2;
    const double least = ramp(50 - half, 9 - half, 1),
                 greatest = ramp(50 + SR_FLOOR_REACH, 9 + SR_FLOOR_REACH, 1),
                 floor = least - fmin(least / 2, greatest - least);
    EACH (color, 3)
        *sr_at(&args.from, 50, 9, color) = -1;
    LAUNCH(end_descent, args, RUN_WIDTH, ROWS, 1);
    EACH_POINT (x, y, RUN_WIDTH, ROWS)
        assert_near(*sr_at(&args.model, x, y, 1), x == 50 && y == 9 ? floor : ramp(x, y, 1), 1e-5);
}

int test_shake(void)
{
    const struct CMUnitTest cases[] = {
        KERNEL_CASE(a_crop_follows_the_flow_without_blur),
        KERNEL_CASE(a_crop_gets_the_spectrum_and_noise_of_its_pixels),
        KERNEL_CASE(a_filter_is_blended_between_zones),
        KERNEL_CASE(a_sample_gains_the_change_at_its_place_unless_that_is_noise),
        KERNEL_CASE(a_solved_model_gives_each_sample_the_change_of_its_cell),
        KERNEL_CASE(a_patch_adds_up_the_doubts_of_its_pixels),
        KERNEL_CASE(a_solved_picture_is_seen_as_sites_see_it),
        KERNEL_CASE(the_prior_pulls_at_noise_and_not_at_edges),
        KERNEL_CASE(a_step_stays_above_what_was_darkest_nearby),
        KERNEL_CASE(a_residual_leaves_out_what_is_clipped),
        KERNEL_CASE(a_residual_is_dropped_only_where_the_scene_changed),
    };
    return cmocka_run_group_tests(cases, NULL, NULL);
}

/* The kernels that look at frames one by one: defects, the grey pyramid, noise and demosaicing. */
#include "rig.h"

#include <stdlib.h>

static const char *const BAYER[] = {"RGGB", "GRBG", "GBRG", "BGGR"};
static const float BALANCE[3] = {2, 1, 1.5f};

static double ramp(double x, double y)
{
    return 0.1 + 0.001 * x + 0.002 * y;
}

static uint16_t counts(double value)
{
    return (uint16_t)lround(BLACK + value * (WHITE - BLACK));
}

static void copy_moves_its_range_only(void **state)
{
    (void)state;
    sr_quad *from = FRESH(sr_quad, WIDTH * 9), *to = FRESH(sr_quad, WIDTH * 9);
    EACH (n, WIDTH * 9)
        from[n].words[3] = (uint32_t)n + 1;
    const sr_copy_args args = {to, from, WIDTH};
    launch(SR_KERNEL_copy, &args, sizeof args, (sr_range){1, 1, WIDTH - 1, 8, 1});
    EACH_POINT (x, y, WIDTH, 9) {
        const bool inside = x >= 1 && x < WIDTH - 1 && y >= 1 && y < 8;
        assert_int_equal(to[y * WIDTH + x].words[3], inside ? y * WIDTH + x + 1 : 0);
    }
}

/* Near the frame's edges, and on both sides of the seams between tiles. */
static bool is_faulty(int x, int y)
{
    static const int SITES[][2] = {{2, 40},   {31, 15}, {32, 64},        {255, 7},
                                   {256, 48}, {101, 2}, {WIDTH - 3, 80}, {200, HEIGHT - 3}};
    EACH (n, COUNT_OF(SITES))
        if (SITES[n][0] == x && SITES[n][1] == y)
            return true;
    return false;
}

static void defects_are_found_and_mended(void **state)
{
    (void)state;
    enum { WORDS = (WIDTH + 31) / 32, NOISE = 20 };
    sr_find_defects_args find = {.mosaic = mosaic_of("RGGB", WIDTH, HEIGHT),
                                 .map = {FRESH(uint32_t, WORDS * HEIGHT), WORDS},
                                 .odd = {FRESH(uint32_t, WORDS * HEIGHT), WORDS}};
    EACH (frame, SR_DEFECT_FRAMES) {
        find.frames[frame] = fresh_raw(&find.mosaic);
        EACH_POINT (x, y, WIDTH, HEIGHT) {
            const int sound = counts(ramp(x, y)) + (int)uniform(-NOISE, NOISE);
            const int faulty = x % 2 ? sound + 5000 : BLACK;
            *sample_at(&find.frames[frame], x, y) = (uint16_t)(is_faulty(x, y) ? faulty : sound);
        }
    }
    LAUNCH(find_defects, find, WIDTH, HEIGHT, 1);
    EACH_POINT (x, y, WIDTH, HEIGHT)
        assert_int_equal(find.map.words[y * WORDS + x / 32] >> x % 32 & 1, is_faulty(x, y));

    const sr_mend_args mend = {.frame = find.frames[0], .mosaic = find.mosaic, .map = find.map};
    LAUNCH(mend, mend, WORDS, HEIGHT, 1);
    EACH_POINT (x, y, WIDTH, HEIGHT)
        assert_near(*sample_at(&mend.frame, x, y), counts(ramp(x, y)), NOISE + 1);
}

/* Red sites are even in x and y. */
static void a_lone_frame_tells_a_red_lamp_from_a_hot_site(void **state)
{
    (void)state;
    enum { WORDS = (WIDTH + 31) / 32, ROW = 40, HOT = 120 };
    sr_find_defects_args find = {.mosaic = mosaic_of("RGGB", WIDTH, HEIGHT),
                                 .map = {FRESH(uint32_t, WORDS * HEIGHT), WORDS},
                                 .odd = {FRESH(uint32_t, WORDS * HEIGHT), WORDS},
                                 .are_unlike = true,
                                 .is_lone = true};
    const sr_raw frame = fresh_raw(&find.mosaic);
    EACH_POINT (x, y, WIDTH, HEIGHT) {
        const double lamp = 0.8 * exp(-pow(hypot(x - 40.3, y - ROW), 2) / 1.6);
        const double share = (x | y) % 2 == 0 ? 1 : 0.1;
        const double hot = x == HOT && y == ROW ? 0.5 : 0;
        *sample_at(&frame, x, y) = counts(0.01 + share * lamp + hot + uniform(-1e-3, 1e-3));
    }
    EACH (n, SR_DEFECT_FRAMES)
        find.frames[n] = frame;
    LAUNCH(find_defects, find, WIDTH, HEIGHT, 1);
    EACH_POINT (x, y, WIDTH, HEIGHT)
        assert_int_equal(find.map.words[y * WORDS + x / 32] >> x % 32 & 1, x == HOT && y == ROW);
}

static bool is_masked(int x, int y)
{
    return y % 12 == 5 && x % (y < HEIGHT / 2 ? 4 : 12) == 1;
}

/* The scene has dark lines along other rows, a dotted one, and scattered dark spots. */
static void sites_masked_for_focus_are_found_by_their_period(void **state)
{
    (void)state;
    enum { WORDS = (WIDTH + 31) / 32 };
    sr_find_defects_args find = {.mosaic = mosaic_of("RGGB", WIDTH, HEIGHT),
                                 .map = {FRESH(uint32_t, WORDS * HEIGHT), WORDS},
                                 .odd = {FRESH(uint32_t, WORDS * HEIGHT), WORDS}};
    const sr_raw frame = fresh_raw(&find.mosaic);
    EACH_POINT (x, y, WIDTH, HEIGHT) {
        const bool dark =
            y % 12 == 10 || (y == 26 && x % 4 == 2) || uniform(0, 1) < 0.03 || is_masked(x, y);
        *sample_at(&frame, x, y) = counts(ramp(x, y) * (dark ? 0.6 : 1));
    }
    EACH (n, SR_DEFECT_FRAMES)
        find.frames[n] = frame;
    LAUNCH(find_defects, find, WIDTH, HEIGHT, 1);
    const sr_find_regular_defects_args regular = {
        {FRESH(uint32_t, WORDS * HEIGHT), WORDS}, find.odd, WIDTH, HEIGHT};
    LAUNCH(find_regular_defects, regular, HEIGHT, 1, 1);
    EACH_POINT (x, y, WIDTH, HEIGHT)
        assert_int_equal(regular.map.words[y * WORDS + x / 32] >> x % 32 & 1, is_masked(x, y));
}

/* A neutral ramp, as a camera with BALANCE sees it. */
static sr_raw shoot_ramp(const char *pattern, const sr_mosaic *mosaic, double steepness)
{
    const sr_raw raw = fresh_raw(mosaic);
    EACH_POINT (n, y, mosaic->width * mosaic->channels, mosaic->height) {
        const int x = n / mosaic->channels, color = pattern ? color_of(pattern, x, y) : n % 3;
        *sample_at(&raw, n, y) = counts(ramp(steepness * x, steepness * y) / BALANCE[color]);
    }
    return raw;
}

static void grey_is_the_root_of_brightness_and_marks_clipping(void **state)
{
    (void)state;
    const char *const patterns[] = {"GRBG", XTRANS, NULL};
    EACH (n, COUNT_OF(patterns)) {
        sr_grey_args args = {.mosaic = mosaic_of(patterns[n], 2 * WIDTH + 1, 2 * HEIGHT),
                             .to = fresh_grey(WIDTH, HEIGHT, 1),
                             .balance = {BALANCE[0], BALANCE[1], BALANCE[2]},
                             .ceiling = 0.98f};
        args.frame = shoot_ramp(patterns[n], &args.mosaic, 0.5);
        *sample_at(&args.frame, 101 * args.mosaic.channels, 60) = WHITE;
        LAUNCH(grey, args, 2 * WIDTH, HEIGHT, 1);
        EACH_POINT (x, y, WIDTH, HEIGHT) {
            const float grey = sr_grey_row(&args.to, y, 0)[x];
            const bool on_rim = x < 2 || y < 2 || x >= WIDTH - 2 || y >= HEIGHT - 2;
            assert_int_equal(grey < 0, x == 50 && y == 30);
            if (hypot(x - 50, y - 30) > 3)
                assert_near(grey * grey - SR_GREY_OFFSET, ramp(x + 0.25, y + 0.25),
                            on_rim ? 0.005 : 5e-5);
        }
    }
}

static void shrink_is_a_binomial_mean(void **state)
{
    (void)state;
    static const double TAPS[] = {1, 5, 10, 10, 5, 1};
    const sr_shrink_args args = {.from = fresh_grey(2 * WIDTH + 1, 39, 2),
                                 .to = fresh_grey(WIDTH, 19, 2)};
    EACH (n, 2 * args.from.frame_stride)
        args.from.pixels[n] = uniform(0.1, 1) * (n % 23 ? 1.0f : -1.0f);
    LAUNCH(shrink, args, WIDTH, 19, 2);
    EACH_POINT (x, y, WIDTH, 19) {
        double mean = 0;
        bool clipped = false;
        EACH_POINT (i, j, 6, 6) {
            const float *row = sr_grey_row(&args.from, sr_iclamp(2 * y - 2 + j, 0, 38), 1);
            const float value = row[sr_iclamp(2 * x - 2 + i, 0, 2 * WIDTH)];
            mean += TAPS[i] * TAPS[j] / 1024 * fabsf(value);
            clipped |= value < 0 && i / 2 == 1 && j / 2 == 1;
        }
        assert_near(sr_grey_row(&args.to, y, 1)[x], clipped ? -mean : mean, 1e-6);
    }
}

static int nearest_like_site(int position, int size, int period)
{
    while (position < 0)
        position += period;
    while (position >= size)
        position -= period;
    return position;
}

static void calibrate_scales_clips_and_repeats_the_pattern(void **state)
{
    (void)state;
    enum { W = 37, H = 23, RIM = 9 };
    sr_calibrate_args args = {.mosaic = mosaic_of(XTRANS, W, H),
                              .to = fresh_planes(W + 2 * RIM, H + 2 * RIM, 0, 1),
                              .left = -RIM,
                              .top = -RIM,
                              .cut = 1.75f,
                              .balance = {BALANCE[0], BALANCE[1], BALANCE[2]}};
    args.frame = fresh_raw(&args.mosaic);
    EACH_POINT (x, y, W, H)
        *sample_at(&args.frame, x, y) = (uint16_t)(x % 9 ? uniform(0, WHITE) : UINT16_MAX);
    LAUNCH(calibrate, args, W + 2 * RIM, H + 2 * RIM, 1);
    EACH_WITHIN (x, y, -RIM, W, H) {
        const double sample =
            *sample_at(&args.frame, nearest_like_site(x, W, 6), nearest_like_site(y, H, 6));
        const double value = (fmin(sample, WHITE) - BLACK) / (WHITE - BLACK);
        assert_near(*sr_at(&args.to, x + RIM, y + RIM, 0),
                    fmin(value * BALANCE[color_of(XTRANS, x, y)], args.cut), 1e-6);
    }
}

enum { SPOTS = 40, SPOT_NOISE = 300 };
static const double SPOT_VARIANCE = SPOT_NOISE * SPOT_NOISE / 3.0;

/* Launches either kernel on spots side by side, the first block of which is clipped, and gives the
 * mean of the other blocks. */
static sr_noise_sample sample_spots(sr_kernel kernel, const sr_raw frames[2], int channels,
                                    float shift_x)
{
    *sample_at(&frames[1], 3 * channels + channels / 2, 3) = WHITE;
    sr_noise_spot *spots = FRESH(sr_noise_spot, SPOTS);
    EACH_POINT (spot, k, SPOTS, 2) {
        spots[spot].frames[k].samples = sample_at(&frames[k], spot * SR_NOISE_SPOT * channels, 0);
        spots[spot].frames[k].stride = frames[k].stride;
        spots[spot].frames[k].black = BLACK;
        spots[spot].frames[k].white = WHITE;
        spots[spot].frames[k].gain = 1;
        spots[spot].shift_x = shift_x;
        note_pointer((const void *)&spots[spot].frames[k].samples);
    }
    const sr_sample_noise_args args = {
        .spots = spots, .samples = FRESH(sr_noise_sample, 4 * SPOTS), .channels = channels};
    launch(kernel, &args, sizeof args, (sr_range){0, 0, SPOTS, 4, 1});
    assert_true(args.samples[0].variance < 0);
    sr_noise_sample mean = {0};
    for (int n = 1; n < 4 * SPOTS; n++) {
        mean.level += args.samples[n].level / (4 * SPOTS - 1);
        mean.variance += args.samples[n].variance / (4 * SPOTS - 1);
        mean.pattern += args.samples[n].pattern / (4 * SPOTS - 1);
    }
    return mean;
}

static void noise_is_told_from_the_scene(void **state)
{
    (void)state;
    const sr_mosaic mosaic = mosaic_of("RGGB", SPOTS * SR_NOISE_SPOT, SR_NOISE_SPOT);
    const sr_raw frames[2] = {fresh_raw(&mosaic), fresh_raw(&mosaic)};
    EACH_POINT (x, y, mosaic.width, mosaic.height) {
        const float scene = uniform(3000, 5000);
        EACH (k, 2)
            *sample_at(&frames[k], x, y) =
                (uint16_t)(BLACK + scene + uniform(-SPOT_NOISE, SPOT_NOISE));
    }
    const sr_noise_sample mean = sample_spots(SR_KERNEL_sample_noise, frames, 1, 0);
    assert_near(mean.level, 4000, 25);
    assert_near(mean.variance / (2 * SPOT_VARIANCE), 1, 0.04);
    assert_near(mean.pattern, 0, 0.04);
}

/* Noise that is alike in 2 x 2 pixels and three colours counts twelve times. The scene is a row of
 * steep valleys, a quarter of a pixel further on in the second frame. */
static void blotches_count_as_the_noise_that_would_leave_them(void **state)
{
    (void)state;
    const sr_mosaic mosaic = mosaic_of(NULL, SPOTS * SR_NOISE_SPOT, SR_NOISE_SPOT);
    const sr_raw frames[2] = {fresh_raw(&mosaic), fresh_raw(&mosaic)};
    EACH (k, 2)
        EACH_POINT (column, row, mosaic.width / 2, mosaic.height / 2) {
            const float noise = uniform(-SPOT_NOISE, SPOT_NOISE);
            EACH_POINT (n, j, 6, 2) {
                const int x = (2 * column + n / 3) % SR_NOISE_BLOCK;
                *sample_at(&frames[k], 6 * column + n, 2 * row + j) =
                    (uint16_t)(BLACK + 1000 + 1000 * fabs(x - 3.5 - 0.25 * k) + noise);
            }
        }
    const sr_noise_sample mean = sample_spots(SR_KERNEL_sample_blotches, frames, 3, 0.25f);
    assert_near(mean.level, 3000, 25);
    assert_near(mean.variance / (2 * SPOT_VARIANCE), 12, 2);
    assert_near(sqrtf(mean.pattern), 1000, 20);
}

static double tinted_ramp(int x, int y, int color)
{
    return ramp(x, y) + 0.1 * color;
}

static double grey_bars(int x, int y, int color)
{
    (void)y, (void)color;
    return (x + 70) / 7 % 2 ? 0.9 : 0.05;
}

static double black(int x, int y, int color)
{
    (void)x, (void)y, (void)color;
    return 0;
}

static void check_demosaic(const char *pattern, double (*scene)(int x, int y, int color),
                           double tolerance)
{
    enum { H = 35, REACH = SR_RED_BLUE_REACH, RIM = REACH + SR_GREEN_REACH };
    clear_rig(NULL);
    const sr_bayer_green_args args = {.samples = fresh_planes(WIDTH, H, RIM, 1),
                                      .rgb = fresh_planes(WIDTH, H, REACH, 3),
                                      .mosaic = mosaic_of(pattern, WIDTH, H),
                                      .left = SR_ALL_PERIODS,
                                      .top = SR_ALL_PERIODS};
    EACH_WITHIN (x, y, -RIM, WIDTH, H)
        *sr_at(&args.samples, x, y, 0) = (float)scene(x, y, color_of(pattern, x, y));
    const bool bayer = pattern != XTRANS;
    launch(bayer ? SR_KERNEL_bayer_green : SR_KERNEL_any_green, &args, sizeof args,
           (sr_range){-REACH, -REACH, WIDTH + REACH, H + REACH, 1});
    launch(bayer ? SR_KERNEL_bayer_red_blue : SR_KERNEL_any_red_blue, &args, sizeof args,
           (sr_range){0, 0, WIDTH, H, 1});
    EACH (color, 3)
        EACH_POINT (x, y, WIDTH, H)
            assert_near(*sr_at(&args.rgb, x, y, color), scene(x, y, color), tolerance);
}

static void demosaicing_restores_ramps_and_edges(void **state)
{
    (void)state;
    EACH (phase, COUNT_OF(BAYER)) {
        check_demosaic(BAYER[phase], tinted_ramp, 1e-6);
        check_demosaic(BAYER[phase], grey_bars, 1e-4);
    }
    check_demosaic(BAYER[0], black, 0);
    check_demosaic(XTRANS, tinted_ramp, 0.001);
    check_demosaic(XTRANS, black, 0);
}

/* Bars of red alone, and of grey beside them. */
static double red_and_grey_bars(int x, int y, int color)
{
    const double bars = 0.4 + 0.3 * sin(0.9 * x + 0.4 * y);
    return color == 0 || x > WIDTH / 2 ? bars : 0.2;
}

/* The missing colours start as the truth plus noise. */
static void polishing_follows_the_colours_that_move_together(void **state)
{
    (void)state;
    enum { RIM = SR_POLISH_READS };
    const char *const patterns[] = {"GBRG", XTRANS};
    EACH (n, COUNT_OF(patterns)) {
        const sr_polish_args args = {.from = fresh_planes(WIDTH, HEIGHT, RIM, 3),
                                     .to = fresh_planes(WIDTH, HEIGHT, 0, 3),
                                     .mosaic = mosaic_of(patterns[n], WIDTH, HEIGHT),
                                     .left = SR_ALL_PERIODS,
                                     .top = SR_ALL_PERIODS,
                                     .how = {.grey = 0.01f, .evenness = 1, .share = 1}};
        EACH (color, 3)
            EACH_WITHIN (x, y, -RIM, WIDTH, HEIGHT) {
                const bool missing = color != color_of(patterns[n], x, y);
                *sr_at(&args.from, x, y, color) =
                    (float)red_and_grey_bars(x, y, color) + (missing ? uniform(-0.03, 0.03) : 0);
            }
        LAUNCH(polish, args, WIDTH, HEIGHT, 1);
        double before[2] = {0}, after[2] = {0}; /* green's squared errors, in red and in grey */
        EACH_POINT (x, y, WIDTH, HEIGHT) {
            const int own = color_of(patterns[n], x, y);
            assert_near(*sr_at(&args.to, x, y, own), *sr_at(&args.from, x, y, own), 0);
            if (own == 1 || abs(x - WIDTH / 2) < 4)
                continue;
            const double right = red_and_grey_bars(x, y, 1);
            before[x > WIDTH / 2] += pow(*sr_at(&args.from, x, y, 1) - right, 2);
            after[x > WIDTH / 2] += pow(*sr_at(&args.to, x, y, 1) - right, 2);
        }
        EACH (half, 2)
            assert_near(after[half] / before[half], 0, 0.5);
    }
}

int test_frames(void)
{
    const struct CMUnitTest frames[] = {
        KERNEL_CASE(copy_moves_its_range_only),
        KERNEL_CASE(defects_are_found_and_mended),
        KERNEL_CASE(a_lone_frame_tells_a_red_lamp_from_a_hot_site),
        KERNEL_CASE(sites_masked_for_focus_are_found_by_their_period),
        KERNEL_CASE(grey_is_the_root_of_brightness_and_marks_clipping),
        KERNEL_CASE(shrink_is_a_binomial_mean),
        KERNEL_CASE(calibrate_scales_clips_and_repeats_the_pattern),
        KERNEL_CASE(noise_is_told_from_the_scene),
        KERNEL_CASE(blotches_count_as_the_noise_that_would_leave_them),
        KERNEL_CASE(polishing_follows_the_colours_that_move_together),
        KERNEL_CASE(demosaicing_restores_ramps_and_edges)};
    return cmocka_run_group_tests(frames, NULL, NULL);
}

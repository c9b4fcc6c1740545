/* The kernels that carry samples from the frames to their cells. */
#include "rig.h"

enum { ROWS = 36, COLUMNS_OF_PATCHES = RUN_WIDTH / SR_PATCH, ROWS_OF_PATCHES = ROWS / SR_PATCH };

static const float BALANCE[3] = {2, 1, 1.5f};

static sr_taken fresh_taken(int frames)
{
    return (sr_taken){.values = FRESH(float, (size_t)RUN_WIDTH *ROWS *frames),
                      .places = FRESH(uint16_t, RUN_WIDTH * ROWS * frames),
                      .width = RUN_WIDTH,
                      .height = ROWS,
                      .planes = 1,
                      .frame_count = frames};
}

static uint16_t random_place(int color)
{
    return (uint16_t)(color << 14 | (int)uniform(0, 127.9) << 7 | (int)uniform(0, 127.9));
}

static void check_take(const char *pattern, double dx, double dy)
{
    clear_rig(NULL);
    sr_take_args args = {.mosaic = mosaic_of(pattern, WIDTH, HEIGHT),
                         .indices = {1},
                         .flow = fresh_flow(RUN_WIDTH, HEIGHT, 2, dx, dy, 1.25f),
                         .taken = fresh_taken(1),
                         .top = 68,
                         .balance = {BALANCE[0], BALANCE[1], BALANCE[2]}};
    const sr_raw raw = args.frames[0] = fresh_raw(&args.mosaic);
    EACH_POINT (x, y, WIDTH, HEIGHT)
        *sample_at(&raw, x, y) = (uint16_t)fmin(uniform(0, 1.1 * WHITE), WHITE);
    LAUNCH(take, args, RUN_WIDTH, ROWS / SR_TAKE_ROWS, 1);
    EACH_POINT (x, y, RUN_WIDTH, ROWS) {
        /* A pixel's four cells reach from a quarter pixel before its centre. */
        const int site_x = (int)ceil(x + dx - 0.25), site_y = (int)ceil(args.top + y + dy - 0.25);
        const int place = *sr_taken_places(&args.taken, x, y, 0);
        if (site_x < 0 || site_x >= WIDTH || site_y < 0 || site_y >= HEIGHT) {
            assert_int_equal(sr_place_color(place), SR_NO_COLOR);
            continue;
        }
        const int color = color_of(pattern, site_x, site_y),
                  sample = *sample_at(&raw, site_x, site_y);
        assert_int_equal(sr_place_color(place), color);
        assert_near(sr_place_x(place), SR_PLACE_CENTER + 128 * (site_x - dx - x), 0.51);
        assert_near(sr_place_y(place), SR_PLACE_CENTER + 128 * (site_y - dy - args.top - y), 0.51);
        assert_near(*sr_taken_values(&args.taken, x, y, 0, 0),
                    sample == WHITE ? SR_CLIPPED
                                    : 1.25 * BALANCE[color] * (sample - BLACK) / (WHITE - BLACK),
                    1e-6);
    }
}

static void take_finds_the_sample_that_falls_on_each_pixel(void **state)
{
    (void)state;
    check_take("RGGB", 0, 0);
    check_take("GBRG", 0.25, -0.5);
    check_take(XTRANS, -17.6875, 3.3125);
    check_take("RGGB", 5000, -5000);
}

static double ramp(double x, double y, int color)
{
    return 0.2 + 0.001 * x - 0.003 * y + 0.1 * color;
}

static void compare_sees_a_tint_through_the_slope(void **state)
{
    (void)state;
    static const double TINT[3] = {0.04, -0.01, 0.02};
    const sr_compare_args args = {
        .taken = fresh_taken(2),
        .reference = fresh_planes(RUN_WIDTH, ROWS, 1, 3),
        .excess = fresh_planes(COLUMNS_OF_PATCHES, ROWS_OF_PATCHES, 0, 2 * SR_EXCESS_PLANES),
        .guide = fresh_planes(COLUMNS_OF_PATCHES, ROWS_OF_PATCHES, 0, SR_GUIDE_PLANES),
        .ceilings = {1, 1},
        .balance = {BALANCE[0], BALANCE[1], BALANCE[2]},
        .red_weight = 2,
        .green_weight = 2,
        .cut = 2};
    EACH (color, 3)
        EACH_WITHIN (x, y, -1, RUN_WIDTH, ROWS)
            *sr_at(&args.reference, x, y, color) = (float)ramp(x, y, color);
    EACH (frame, 2)
        EACH_POINT (x, y, RUN_WIDTH, ROWS) {
            const int color = color_of("GRBG", x, y), place = random_place(color);
            *sr_taken_places(&args.taken, x, y, frame) = (uint16_t)place;
            *sr_taken_values(&args.taken, x, y, frame, 0) =
                (float)(ramp(x + (sr_place_x(place) - SR_PLACE_CENTER) / 128.0,
                             y + (sr_place_y(place) - SR_PLACE_CENTER) / 128.0, color) +
                        frame * TINT[color]);
        }
    LAUNCH(compare, args, RUN_WIDTH, ROWS, 1);
    const double red = TINT[0], green = TINT[1], blue = TINT[2];
    const double right[SR_EXCESS_PLANES] = {[SR_EXCESS] = (red + 2 * green + blue) / 4,
                                            [SR_EXCESS_RED] = (red - blue) / 2,
                                            [SR_EXCESS_GREEN] = (2 * green - red - blue) / 4,
                                            [SR_EXCESS_SQUARED] =
                                                (red * red + 2 * green * green + blue * blue) / 4};
    EACH_POINT (x, y, COLUMNS_OF_PATCHES, ROWS_OF_PATCHES) {
        EACH_POINT (k, frame, SR_EXCESS_PLANES, 2)
            assert_near(*sr_at(&args.excess, x, y, SR_EXCESS_PLANES * frame + k), frame * right[k],
                        1e-6);
        assert_near(*sr_at(&args.guide, x, y, SR_LEVEL), ramp(4 * x + 1.5, 4 * y + 1.5, 1), 1e-6);
        assert_near(*sr_at(&args.guide, x, y, SR_TEXTURE), (1e-6 + 9e-6) / 2, 1e-9);
    }
}

/* Patches from an intruder that lies across the seams between tiles. */
static int distance_from_intruder(int x, int y)
{
    return sr_imax(sr_imax(250 - x, x - 258), sr_imax(14 - y, y - 18));
}

static void reject_drops_an_intruder_and_weighs_by_noise(void **state)
{
    (void)state;
    enum { STRICT, TRUSTED, NOISY, FRAMES, RIM = SR_REJECT_REACH };
    const sr_noise noise = {4e-4f, 1e-6f}, fourfold = {16e-4f, 4e-6f};
    sr_reject_args args = {.excess = fresh_planes(WIDTH, ROWS, RIM, FRAMES * SR_EXCESS_PLANES),
                           .guide = fresh_planes(WIDTH, ROWS, RIM, SR_GUIDE_PLANES),
                           .masks = fresh_planes(WIDTH, ROWS, 0, FRAMES),
                           .weights = fresh_planes(WIDTH, ROWS, 0, FRAMES),
                           .frames = {[STRICT] = {.noise = noise, .strictness = 1},
                                      [TRUSTED] = {.noise = noise},
                                      [NOISY] = {.noise = fourfold, .strictness = 1}},
                           .dense = {FRESH(float, WIDTH), 0, 0},
                           .worth = {FRESH(float, WIDTH), 0, 0},
                           .reference_noise = noise,
                           .suited = 1,
                           .shortest_share = 1};
    EACH_WITHIN (x, y, -RIM, WIDTH, ROWS) {
        const float intrusion = distance_from_intruder(x, y) <= 0 ? 0.1f : 0;
        *sr_at(&args.guide, x, y, SR_LEVEL) = 0.25f; /* where the noise is 0.01 */
        EACH (frame, FRAMES) {
            float *excess = sr_at(&args.excess, x, y, frame * SR_EXCESS_PLANES);
            excess[SR_EXCESS * args.excess.plane] = intrusion + uniform(-0.004, 0.004);
            excess[SR_EXCESS_SQUARED * args.excess.plane] = intrusion * intrusion + 2e-4f;
        }
    }
    LAUNCH(reject, args, WIDTH, ROWS, FRAMES);
    EACH_POINT (x, y, WIDTH, ROWS) {
        const int distance = distance_from_intruder(x, y);
        const float *mask = sr_at(&args.masks, x, y, STRICT);
        assert_near(*mask, baseline_of(mask), 1e-4);
        assert_near(*sr_at(&args.weights, x, y, TRUSTED), 1, 1e-5);
        if (distance > 0 && distance <= RIM)
            continue;
        assert_near(*mask, distance > 0, 1e-5);
        assert_near(*sr_at(&args.weights, x, y, NOISY), distance > 0 ? 0.25 : 0, 1e-5);
    }
}

/* Of two frames with one faint difference, the second twice as strict. Odd columns are restless. */
static sr_planes masks_at_wariness(float wariness)
{
    enum { FRAMES = 2, RIM = SR_REJECT_REACH };
    const sr_noise noise = {4e-4f, 1e-6f};
    const sr_reject_args args = {
        .excess = fresh_planes(WIDTH, ROWS, RIM, FRAMES * SR_EXCESS_PLANES),
        .guide = fresh_planes(WIDTH, ROWS, RIM, SR_GUIDE_PLANES),
        .masks = fresh_planes(WIDTH, ROWS, 0, FRAMES),
        .weights = fresh_planes(WIDTH, ROWS, 0, FRAMES),
        .frames = {{.noise = noise, .strictness = 1}, {.noise = noise, .strictness = 2}},
        .dense = fresh_planes(WIDTH, ROWS, RIM, FRAMES * SR_SPLIT_PLANES),
        .worth = {FRESH(float, WIDTH), 0, 0},
        .is_dense = true,
        .reference_noise = noise,
        .wariness = wariness};
    EACH_WITHIN (x, y, -RIM, WIDTH, ROWS) {
        *sr_at(&args.guide, x, y, SR_LEVEL) = 0.25f;
        EACH (frame, FRAMES) {
            *sr_at(&args.excess, x, y, frame * SR_EXCESS_PLANES + SR_EXCESS) = 0.005f;
            *sr_at(&args.dense, x, y, frame * SR_SPLIT_PLANES + SR_FREEDOM) = (float)(x & 1);
        }
    }
    LAUNCH(reject, args, WIDTH, ROWS, FRAMES);
    return args.masks;
}

static void wariness_is_strictness_in_restless_places_alone(void **state)
{
    (void)state;
    const sr_planes plain = masks_at_wariness(0), wary = masks_at_wariness(1);
    EACH_POINT (x, y, WIDTH, ROWS) {
        assert_true(*sr_at(&plain, x, y, 0) > *sr_at(&plain, x, y, 1) + 0.1);
        assert_near(*sr_at(&wary, x, y, 0), *sr_at(&plain, x, y, x & 1), 1e-5);
    }
}

enum { BINNED_FRAMES = 7 };

static sr_bin_args random_samples(void)
{
    sr_bin_args args = {.taken = fresh_taken(BINNED_FRAMES),
                        .weights =
                            fresh_planes(COLUMNS_OF_PATCHES, ROWS_OF_PATCHES, 0, BINNED_FRAMES),
                        .reference = fresh_planes(RUN_WIDTH, ROWS, 1, 3),
                        .sums = fresh_planes(RUN_WIDTH, ROWS, 0, SR_SLOTS * SR_SUMS),
                        .clipped_as = {1.5f},
                        .slack = 0.01f,
                        .misfit = 1e-5f,
                        .least_misfit = 1e-5f,
                        .cut = 2.5f};
    EACH (color, 3) {
        args.cells[color] = fresh_planes(2 * RUN_WIDTH, 2 * ROWS, 0, 2);
        args.balance[color] = BALANCE[color];
        args.noise[color] = (sr_noise){1e-3f * BALANCE[color], 1e-5f};
        EACH_WITHIN (x, y, -1, RUN_WIDTH, ROWS)
            *sr_at(&args.reference, x, y, color) = 0.25f;
    }
    EACH (n, BINNED_FRAMES * RUN_WIDTH * ROWS) {
        args.taken.places[n] = random_place((int)uniform(0, 3.3));
        args.taken.values[n] = n % 11 ? uniform(-0.01, 1) : SR_CLIPPED;
    }
    EACH (n, BINNED_FRAMES * args.weights.plane)
        args.weights.origin[n] = n % 5 ? uniform(0.1, 2) : 0;
    return args;
}

static void check_cell(const sr_bin_args *args, int column, int row, int color)
{
    const int x = column / 2, y = row / 2;
    double total = 0, value = 0, dx = 0, dy = 0;
    EACH (frame, BINNED_FRAMES) {
        const int place = *sr_taken_places(&args->taken, x, y, frame);
        /* In cells, from this one's centre. */
        const double u = 2 * x + (sr_place_x(place) - SR_PLACE_CENTER) / 64.0 - column;
        const double v = 2 * y + (sr_place_y(place) - SR_PLACE_CENTER) / 64.0 - row;
        const float taken = *sr_taken_values(&args->taken, x, y, frame, 0);
        const bool clipped = taken == SR_CLIPPED;
        if (sr_place_color(place) != color || floor(u + 0.5) != 0 || floor(v + 0.5) != 0 ||
            (clipped && args->clipped_as[frame] == 0))
            continue;
        const double weight = *sr_at(&args->weights, x / SR_PATCH, y / SR_PATCH, frame);
        total += weight;
        value +=
            weight * (clipped ? fminf(args->clipped_as[frame] * BALANCE[color], args->cut) : taken);
        dx += weight * u;
        dy += weight * v;
    }
    const sr_centroid found = sr_decode_centroid(*sr_at(&args->cells[color], column, row, 1));
    const double variance = args->noise[color].scale * 0.25 + args->noise[color].offset;
    const double precision = total / (variance + total * args->misfit);
    assert_near(found.weight, precision, precision / 200 + 1e-9);
    assert_near(*sr_at(&args->cells[color], column, row, 0), total > 0 ? value / total : 0, 1e-5);
    assert_near(found.dx, total > 0 ? dx / total : 0, 0.0021);
    assert_near(found.dy, total > 0 ? dy / total : 0, 0.0021);
}

static void bin_gives_each_cell_its_samples_over_two_batches(void **state)
{
    (void)state;
    enum { FIRST = 3 };
    const sr_bin_args whole = random_samples();
    sr_bin_args batch = whole;
    batch.taken.frame_count = FIRST;
    LAUNCH(bin, batch, RUN_WIDTH, ROWS, 1);
    batch.taken.values = sr_taken_values(&whole.taken, 0, 0, FIRST, 0);
    batch.taken.places = sr_taken_places(&whole.taken, 0, 0, FIRST);
    batch.taken.frame_count = BINNED_FRAMES - FIRST;
    batch.weights.origin = sr_at(&whole.weights, 0, 0, FIRST);
    batch.clipped_as[0] = 0;
    batch.resume = batch.finish = true;
    LAUNCH(bin, batch, RUN_WIDTH, ROWS, 1);
    EACH (color, 3)
        EACH_POINT (column, row, 2 * RUN_WIDTH, 2 * ROWS)
            check_cell(&whole, column, row, color);
}

static void defringe_moves_cells_by_the_flow(void **state)
{
    (void)state;
    /* Half of this flow is 2.25 cells to the right, and one up. */
    const sr_defringe_args args = {.from = fresh_planes(RUN_WIDTH, ROWS, SR_DEFRINGE_REACH, 4),
                                   .cells = fresh_planes(RUN_WIDTH, ROWS, 0, SR_CELL_PLANES),
                                   .flow = fresh_flow(RUN_WIDTH, ROWS, 3, 2.25, -1, 1),
                                   .first_flow = 1,
                                   .share = 0.5f};
    EACH (blue, 2)
        EACH_WITHIN (x, y, -SR_DEFRINGE_REACH, RUN_WIDTH, ROWS) {
            *sr_at(&args.from, x, y, 2 * blue) = uniform(0, 1);
            *sr_at(&args.from, x, y, 2 * blue + 1) =
                sr_encode_centroid((sr_centroid){64, 0.125f, 0.25f});
        }
    LAUNCH(defringe, args, RUN_WIDTH, ROWS, 2);
    EACH (blue, 2)
        EACH_POINT (x, y, RUN_WIDTH, ROWS) {
            const sr_centroid c =
                sr_decode_centroid(*sr_at(&args.cells, x, y, SR_CELL_CODE + 2 * blue));
            assert_near(*sr_at(&args.cells, x, y, SR_CELL_MEAN + 2 * blue),
                        *sr_at(&args.from, x + 2, y - 1, 2 * blue), 1e-6);
            assert_near(c.weight, 64, 0);
            assert_near(c.dx, -0.125, 0);
            assert_near(c.dy, 0.25, 0);
        }
}

static void masks_are_summed_by_row(void **state)
{
    (void)state;
    const sr_sum_masks_args args = {.masks = fresh_planes(40, 35, 1, 2),
                                    .totals = FRESH(float, 2 * 35),
                                    .columns = 39,
                                    .rows = 35};
    EACH (frame, 2)
        EACH_WITHIN (x, y, -1, 40, 35)
            *sr_at(&args.masks, x, y, frame) = (float)(frame + y) / 64;
    LAUNCH(sum_masks, args, 35, 2, 1);
    EACH_POINT (row, frame, 35, 2)
        assert_near(args.totals[frame * 35 + row], 39 * (frame + row) / 64.0, 0);
}

int test_gathering(void)
{
    const struct CMUnitTest gathering[] = {
        KERNEL_CASE(take_finds_the_sample_that_falls_on_each_pixel),
        KERNEL_CASE(compare_sees_a_tint_through_the_slope),
        KERNEL_CASE(reject_drops_an_intruder_and_weighs_by_noise),
        KERNEL_CASE(wariness_is_strictness_in_restless_places_alone),
        KERNEL_CASE(bin_gives_each_cell_its_samples_over_two_batches),
        KERNEL_CASE(defringe_moves_cells_by_the_flow),
        KERNEL_CASE(masks_are_summed_by_row)};
    return cmocka_run_group_tests(gathering, NULL, NULL);
}

/* The survey, levels and outlines. */
#include "rig.h"

#include <math.h>

static double slope(double x, double y, int color)
{
    return BLACK + 1000 * (1 + color) + 10 * x + 20 * y;
}

static sr_raw shoot_slope(const sr_mosaic *mosaic)
{
    const sr_raw raw = fresh_raw(mosaic);
    EACH_POINT (x, y, mosaic->width, mosaic->height)
        *sample_at(&raw, x, y) = (uint16_t)slope(x, y, color_of(XTRANS, x, y));
    return raw;
}

static void the_survey_probes_the_middle_and_the_brightest_place(void **state)
{
    (void)state;
    enum { COLUMNS = 3, ROWS = 2, PILE = 15000, LAMP_X = 30, LAMP_Y = 7 };
    sr_survey_args args = {.mosaic = mosaic_of(XTRANS, WIDTH, HEIGHT),
                           .grey = fresh_grey(WIDTH / 2, HEIGHT / 2, 1),
                           .cells = FRESH(sr_survey_cell, COLUMNS * ROWS),
                           .columns = COLUMNS,
                           .rows = ROWS,
                           .tolerance = 2};
    args.frame = shoot_slope(&args.mosaic);
    EACH_POINT (x, y, WIDTH / 2, HEIGHT / 2)
        sr_grey_row(&args.grey, y, 0)[x] = 0.5f + (x % 2 ? 0.1f : -0.1f) + (y % 2 ? 0.02f : -0.02f);
    sr_grey_row(&args.grey, LAMP_Y, 0)[LAMP_X] = -0.9f;
    EACH_POINT (i, j, 10, 10)
        *sample_at(&args.frame, 2 * LAMP_X - 4 + i, 2 * LAMP_Y - 4 + j) = (uint16_t)(PILE - i % 2);
    LAUNCH(survey, args, COLUMNS, ROWS, SR_PROBES + 1);

    const sr_light_probe lamp = args.cells[0].probes[SR_PROBE_BRIGHTEST];
    assert_int_equal(lamp.crowd[0] + lamp.crowd[1] + lamp.crowd[2], SR_PROBED_SITES);
    assert_int_equal(lamp.highest[1], PILE);
    assert_near(lamp.deviation, 0.5, 0.02);
    for (int n = 1; n < COLUMNS * ROWS; n++) {
        const sr_survey_cell *cell = &args.cells[n];
        assert_near(cell->curvature[0], 0.4 * 0.4, 1e-5);
        assert_near(cell->curvature[1], 0.08 * 0.08, 1e-5);
        EACH (color, 3) {
            assert_near(cell->probes[SR_PROBE_MIDDLE].mean[color],
                        slope(45 + 86 * (n % COLUMNS), n < COLUMNS ? 26.5 : 74.5, color), 25);
            assert_true(cell->probes[SR_PROBE_MIDDLE].crowd[color] <= 2);
        }
    }
}

static void peaks_are_the_brightest_unclipped_samples(void **state)
{
    (void)state;
    enum { STEP = 5, ROWS = HEIGHT / STEP };
    sr_find_peaks_args args = {.mosaic = mosaic_of(XTRANS, WIDTH, HEIGHT),
                               .peaks = FRESH(sr_row_peaks, ROWS * SR_PEAK_PARTS),
                               .row_step = STEP};
    args.frame = fresh_raw(&args.mosaic);
    EACH_POINT (x, y, WIDTH, HEIGHT)
        *sample_at(&args.frame, x, y) = (uint16_t)uniform(BLACK, 1.1 * WHITE);
    LAUNCH(find_peaks, args, SR_PEAK_PARTS, ROWS, 1);
    EACH_POINT (color, row, 3, ROWS) {
        double brightest = 0, clipped = 0, found = 0;
        EACH (x, WIDTH) {
            const bool own = color_of(XTRANS, x, STEP * row) == color;
            const int sample = own ? *sample_at(&args.frame, x, STEP * row) : 0;
            clipped += sample >= WHITE;
            brightest = fmax(brightest, sample < WHITE ? sample - BLACK : 0);
        }
        EACH (part, SR_PEAK_PARTS) {
            found = fmax(found, args.peaks[row * SR_PEAK_PARTS + part].brightest[color]);
            clipped -= args.peaks[row * SR_PEAK_PARTS + part].clipped[color];
        }
        assert_near(found, brightest / (WHITE - BLACK), 1e-6);
        assert_near(clipped, 0, 0);
    }
}

static void recoding_marks_each_colour_at_its_own_limit(void **state)
{
    (void)state;
    sr_recode_args args = {.mosaic = mosaic_of(XTRANS, WIDTH, HEIGHT),
                           .recoding.limits = {3000, WHITE, 6000}};
    args.frame = shoot_slope(&args.mosaic);
    LAUNCH(recode, args, WIDTH, HEIGHT, 1);
    EACH_POINT (x, y, WIDTH, HEIGHT) {
        const int color = color_of(XTRANS, x, y);
        const double given = slope(x, y, color);
        assert_near(*sample_at(&args.frame, x, y),
                    given >= args.recoding.limits[color] ? UINT16_MAX : given, 0);
    }
}

static void recoding_follows_the_response_and_clips_whole_pixels(void **state)
{
    (void)state;
    sr_recode_args args = {.mosaic = mosaic_of(NULL, WIDTH, 1),
                           .range = WHITE - BLACK,
                           .recoding = {.limits = {WHITE, WHITE, BLACK + 50 * 200},
                                        .clips_as_one = true,
                                        .has_response = true}};
    args.frame = fresh_raw(&args.mosaic);
    EACH_POINT (knot, color, SR_KNOTS, 3)
        args.recoding.response[color][knot] = sr_square(sr_knot_level(knot)) / (float)(1 + color);
    EACH_POINT (x, color, WIDTH, 3)
        args.frame.samples[3 * x + color] = (uint16_t)(BLACK + 50 * x);
    LAUNCH(recode, args, WIDTH, 1, 1);
    EACH_POINT (x, color, WIDTH, 3)
        assert_near(args.frame.samples[3 * x + color],
                    x >= 200 ? UINT16_MAX : BLACK + pow(50 * x, 2) / args.range / (1 + color), 4);
}

static void an_outline_follows_the_flow_in_the_cameras_colours(void **state)
{
    (void)state;
    enum { COLUMNS = 7, ROWS = 3, DX = 30, DY = -4 };
    sr_outline_args args = {.mosaic = mosaic_of(XTRANS, WIDTH, HEIGHT),
                            .flow = fresh_flow(WIDTH, HEIGHT, 1, DX, DY, 1),
                            .spots = FRESH(sr_outline_spot, COLUMNS * ROWS),
                            .columns = COLUMNS,
                            .rows = ROWS,
                            .side = 12};
    args.frame = shoot_slope(&args.mosaic);
    LAUNCH(outline, args, COLUMNS, ROWS, 1);
    EACH_POINT (x, y, COLUMNS, ROWS) {
        const sr_outline_spot spot = args.spots[y * COLUMNS + x];
        assert_true(x == COLUMNS - 1 ? spot.highest < 0 : spot.highest > spot.mean[2]);
        EACH (color, x < COLUMNS - 1 ? 3 : 0)
            assert_near(spot.mean[color] / args.frame.gain + BLACK,
                        slope((x + 0.5) * WIDTH / COLUMNS + DX - 1,
                              (y + 0.5) * HEIGHT / ROWS + DY - 1, color),
                        25);
    }
}

static void a_grey_picture_moves_onto_the_reference(void **state)
{
    (void)state;
    const sr_move_grey_args args = {.from = fresh_grey(WIDTH, HEIGHT, 1),
                                    .to = fresh_grey(WIDTH, HEIGHT, 1),
                                    .flow = fresh_flow(2 * WIDTH, 2 * HEIGHT, 1, 4.5, -2, 1.21f)};
    EACH_POINT (x, y, WIDTH, HEIGHT)
        sr_grey_row(&args.from, y, 0)[x] = (float)(slope(x, y, 0) / (x < 100 ? 1e4 : -1e4));
    LAUNCH(move_grey, args, WIDTH, HEIGHT, 1);
    EACH_WITHIN (x, y, 5, WIDTH, HEIGHT) {
        const double root = sqrt(1.21 * (pow(slope(x + 2.25, y - 1, 0) / 1e4, 2) - SR_GREY_OFFSET) +
                                 SR_GREY_OFFSET);
        assert_near(sr_grey_row(&args.to, y, 0)[x], x < 97 ? root : -root, 1e-5);
    }
}

/* Bands from left to right: a shadow, a thing that moved, and a highlight that the longer clips. */
static void check_composite(bool is_shorter, const double right[3])
{
    sr_rate_exposure_args args = {.view = fresh_planes(WIDTH, 20, SR_COMPOSITE_REACH, 3),
                                  .other =
                                      fresh_planes(WIDTH, 20, SR_COMPOSITE_REACH, SR_WARPED_PLANES),
                                  .view_noise = {0, 1e-4f},
                                  .reference_noise = {0, 1e-4f},
                                  .ceilings = {2, 1, 1.5f},
                                  .per_weight = 0.5f,
                                  .allowed = 0.08f,
                                  .is_shorter = is_shorter,
                                  .whitens = is_shorter};
    EACH_WITHIN (x, y, -SR_COMPOSITE_REACH, WIDTH, 20)
        EACH (c, 3) {
            const float bright = is_shorter ? 3 : args.ceilings[c];
            *sr_at(&args.view, x, y, c) = x < 100      ? 0.002f
                                          : x < 200    ? (is_shorter ? args.ceilings[c] : 0.5f)
                                          : is_shorter ? args.ceilings[c]
                                                       : 3;
            *sr_at(&args.other, x, y, c) = x < 100 ? 0.001f : x < 200 ? 0.1f : bright;
            *sr_at(&args.other, x, y, SR_WARPED_WEIGHT) = 2;
        }
    LAUNCH(rate_exposure, args, WIDTH, 20, 1);
    LAUNCH(blend_exposure, args, WIDTH, 20, 1);
    EACH (band, 3)
        assert_near(*sr_at(&args.view, 50 + 100 * band, 19, 1), right[band], 1e-5);
}

static void a_composite_takes_what_suits_and_agrees(void **state)
{
    (void)state;
    check_composite(false, (double[]){0.001, 0.5, 3});
    check_composite(true, (double[]){0.002, 2, 3});
}

/* As bright as the view, and of a colour that differs by half of its noise. */
static void a_composite_keeps_a_figure_that_is_fainter_than_the_noise(void **state)
{
    (void)state;
    const sr_rate_exposure_args args = {
        .view = fresh_planes(WIDTH, 20, SR_COMPOSITE_REACH, 3),
        .other = fresh_planes(WIDTH, 20, SR_COMPOSITE_REACH, SR_WARPED_PLANES),
        .view_noise = {0, 1e-4f},
        .reference_noise = {0, 1e-4f},
        .ceilings = {1, 1, 1},
        .per_weight = 1,
        .allowed = 0.04f};
    EACH_WITHIN (x, y, -SR_COMPOSITE_REACH, WIDTH, 20)
        EACH (c, 3) {
            *sr_at(&args.view, x, y, c) = 0.01f + (x < 100 ? 0 : c == 1 ? 0.005f : -0.005f);
            *sr_at(&args.other, x, y, c) = 0.01f;
            *sr_at(&args.other, x, y, SR_WARPED_WEIGHT) = 1;
        }
    LAUNCH(rate_exposure, args, WIDTH, 20, 1);
    assert_near(*sr_at(&args.other, 50, 9, SR_WARPED_WEIGHT), 1, 0.02);
    assert_near(*sr_at(&args.other, 150, 9, SR_WARPED_WEIGHT), 0, 0);
}

static void a_relit_frame_gives_way_where_one_colour_clips(void **state)
{
    (void)state;
    enum { COLUMNS = 9, ROWS = 3, FRAMES = 2 };
    const sr_hand_over_args args = {.model =
                                        fresh_planes(SR_PATCH * COLUMNS, SR_PATCH * ROWS, 0, 3),
                                    .weights = fresh_planes(COLUMNS, ROWS, 0, FRAMES),
                                    .per_ceiling = {0, 4},
                                    .share = 0.75f,
                                    .balance = {2, 1, 1.5f},
                                    .frame_count = FRAMES};
    EACH_POINT (x, y, SR_PATCH * COLUMNS, SR_PATCH * ROWS)
        EACH (color, 3)
            *sr_at(&args.model, x, y, color) = color == 0 || x >= 5 * SR_PATCH - 1 ? 0.3f : 0.1f;
    EACH_POINT (x, y, COLUMNS, ROWS)
        EACH (frame, FRAMES)
            *sr_at(&args.weights, x, y, frame) = 2;
    LAUNCH(hand_over, args, COLUMNS, ROWS, 1);
    EACH_POINT (x, y, COLUMNS, ROWS)
        EACH (frame, FRAMES)
            assert_near(*sr_at(&args.weights, x, y, frame), frame && x >= 4 ? 0.5 : 2, 1e-6);
}

int test_light(void)
{
    const struct CMUnitTest light[] = {
        KERNEL_CASE(the_survey_probes_the_middle_and_the_brightest_place),
        KERNEL_CASE(peaks_are_the_brightest_unclipped_samples),
        KERNEL_CASE(recoding_marks_each_colour_at_its_own_limit),
        KERNEL_CASE(recoding_follows_the_response_and_clips_whole_pixels),
        KERNEL_CASE(an_outline_follows_the_flow_in_the_cameras_colours),
        KERNEL_CASE(a_composite_keeps_a_figure_that_is_fainter_than_the_noise),
        KERNEL_CASE(a_composite_takes_what_suits_and_agrees),
        KERNEL_CASE(a_relit_frame_gives_way_where_one_colour_clips),
        KERNEL_CASE(a_grey_picture_moves_onto_the_reference)};
    return cmocka_run_group_tests(light, NULL, NULL);
}

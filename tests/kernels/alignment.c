/* The kernels that find and keep each frame's motion. */
#include "rig.h"

/* Grey pictures have half the sensor's resolution. */
enum { GREY_W = 131, GREY_H = 83, COLUMNS = 2 * GREY_W / SR_NODE_STEP + 4 };
enum { ROWS = 2 * GREY_H / SR_NODE_STEP + 4, NODES = COLUMNS * ROWS };

/* Where a point of the reference lies in a frame, about the centre, in grey pixels. */
typedef struct {
    double dx, dy, roll;
    double gain; /* that brings the frame to the reference's brightness */
} pose;

static const pose STILL = {0, 0, 0, 1};

static void draw(const sr_grey_level *grey, int frame, pose p, double feature_size)
{
    EACH_POINT (x, y, grey->width, grey->height) {
        const double u = x - (grey->width - 1) / 2.0 - p.dx,
                     v = y - (grey->height - 1) / 2.0 - p.dy;
        const double light = texture((cos(p.roll) * u + sin(p.roll) * v) / feature_size,
                                     (cos(p.roll) * v - sin(p.roll) * u) / feature_size);
        sr_grey_row(grey, y, frame)[x] = (float)sqrt(0.5 * light / p.gain + SR_GREY_OFFSET);
    }
}

static sr_grey_level drawn(pose p)
{
    const sr_grey_level grey = fresh_grey(GREY_W, GREY_H, 1);
    draw(&grey, 0, p, 5);
    return grey;
}

static sr_grid fresh_grid(void)
{
    const sr_grid grid = {.motions = FRESH(sr_motion, 1),
                          .departures = FRESH(sr_departure, NODES),
                          .columns = COLUMNS,
                          .rows = ROWS,
                          .step = SR_NODE_STEP,
                          .center_x = GREY_W,
                          .center_y = GREY_H,
                          .inverse_radius = (float)(1 / hypot(GREY_W, GREY_H))};
    grid.motions->gain = 1;
    return grid;
}

static void phase_correlation_finds_shift_and_roll(void **state)
{
    (void)state;
    enum { FRAMES = 3, AREA = SR_THUMB * SR_THUMB, PIXEL = 16, RADIUS = 700 };
    const pose poses[FRAMES] = {{5, -3, sr_angle(SR_ANGLES / 2 + 2), 1.2}, STILL, {0, 0, 0, 1e30}};
    sr_thumbnail_args turned = {.grey = fresh_grey(63, 55, 1), .step = 1, .turned = true};
    sr_thumbnail_args frames = {.grey = fresh_grey(63, 55, FRAMES), .step = 1};
    turned.thumbs = FRESH(sr_complex, SR_ANGLES * AREA);
    frames.thumbs = FRESH(sr_complex, FRAMES * AREA);
    draw(&turned.grey, 0, STILL, 2);
    EACH (frame, FRAMES)
        draw(&frames.grey, frame, poses[frame], 2);
    LAUNCH(thumbnail, turned, SR_THUMB, SR_THUMB, SR_ANGLES);
    LAUNCH(thumbnail, frames, SR_THUMB, SR_THUMB, FRAMES);
    transform(turned.thumbs, SR_ANGLES, false);
    transform(frames.thumbs, FRAMES, false);

    const sr_cross_power_args cross = {turned.thumbs, frames.thumbs,
                                       FRESH(sr_complex, FRAMES * SR_ANGLES * AREA)};
    LAUNCH(cross_power, cross, SR_THUMB, SR_THUMB, FRAMES * SR_ANGLES);
    transform(cross.products, FRAMES * SR_ANGLES, true);
    assert_near(cross.products[(SR_ANGLES + SR_ANGLES / 2) * AREA].real, 1, 0.04);

    const sr_column_peaks_args peaks = {cross.products,
                                        FRESH(sr_peak, FRAMES * SR_ANGLES * SR_THUMB)};
    LAUNCH(column_peaks, peaks, SR_THUMB, SR_ANGLES, FRAMES);
    const sr_sum_contrast_args sums = {turned.grey, frames.grey,
                                       FRESH(sr_contrast, (FRAMES + 1) * SR_THUMB), 1, 0};
    LAUNCH(sum_contrast, sums, SR_THUMB, FRAMES + 1, 1);
    const sr_peak all_over = sr_subject_of(sums.rows);
    assert_near(all_over.x, 31, 6);
    assert_near(all_over.height, hypot(63, 55) / sqrt(12), 4);
    const sr_choose_pose_args choice = {.peaks = peaks.peaks,
                                        .contrasts = sums.rows,
                                        .motions = FRESH(sr_motion, FRAMES),
                                        .pixel = PIXEL,
                                        .radius = RADIUS,
                                        .least_height = 0.1f};
    LAUNCH(choose_pose, choice, FRAMES, 1, 1);
    EACH (frame, FRAMES) {
        const sr_motion *motion = &choice.motions[frame];
        assert_near(motion->dx[0], PIXEL * poses[frame].dx, 0);
        assert_near(motion->dy[0], PIXEL * poses[frame].dy, 0);
        assert_near(motion->dy[1], RADIUS * sin(poses[frame].roll), 0.01);
        assert_near(motion->dx[2], -RADIUS * sin(poses[frame].roll), 0.01);
        assert_near(motion->dx[1], RADIUS * (cos(poses[frame].roll) - 1), 0.01);
    }
}

static sr_sum_rows_args fresh_fit(void)
{
    return (sr_sum_rows_args){.grid = fresh_grid(),
                              .equations = FRESH(sr_equation, NODES),
                              .tallies = FRESH(sr_tally, NODES),
                              .rows = FRESH(sr_row_sums, ROWS),
                              .steps = FRESH(float, 8)};
}

static void fit(const sr_sum_rows_args *args)
{
    LAUNCH(sum_rows, *args, ROWS, 1, 1);
    LAUNCH(fit_affine, *args, 1, 1, 1);
    LAUNCH(apply_affine, *args, COLUMNS, ROWS, 1);
}

static void match_and_fit(const sr_sum_rows_args *args, pose reference, pose frame)
{
    const sr_match_args match = {.grid = args->grid,
                                 .reference = drawn(reference),
                                 .frames = drawn(frame),
                                 .equations = args->equations,
                                 .tallies = args->tallies};
    EACH (round, 5) {
        LAUNCH(match, match, COLUMNS, ROWS, 1);
        fit(args);
    }
}

static void matching_converges_on_motion_and_gain(void **state)
{
    (void)state;
    const pose moved = {0.6, -0.35, 0.004, 1.1};
    const sr_sum_rows_args args = fresh_fit();
    match_and_fit(&args, STILL, moved);
    const sr_motion *motion = args.grid.motions;
    assert_near(motion->dx[0], 2 * moved.dx, 0.02);
    assert_near(motion->dy[0], 2 * moved.dy, 0.02);
    assert_near(motion->dy[1] * args.grid.inverse_radius, moved.roll, 1e-4);
    assert_near(motion->dx[2] * args.grid.inverse_radius, -moved.roll, 1e-4);
    assert_near(motion->gain, moved.gain, 0.002);
    assert_true(motion->tallies[0].blocks > 100);
    assert_near(motion->tallies[0].agreeing, motion->tallies[0].blocks, 0);
}

static void black_frames_do_not_move(void **state)
{
    (void)state;
    const pose dark = {0, 0, 0, 1e30};
    const sr_sum_rows_args args = fresh_fit();
    match_and_fit(&args, dark, dark);
    EACH (term, 3)
        assert_near(hypotf(args.grid.motions->dx[term], args.grid.motions->dy[term]), 0, 1e-6);
    assert_near(args.grid.motions->gain, 1, 1e-3);
}

/* What a node would say, with this certainty, if it had moved by `d`. */
static sr_equation equation_for(sr_departure d, float weight)
{
    const float xx = weight * uniform(1, 2), xy = weight * uniform(-0.3, 0.3);
    const float yy = weight * uniform(1, 2);
    return (sr_equation){
        xx, xy, yy, xx * d.dx + xy * d.dy, xy * d.dx + yy * d.dy, weight, weight * d.gain};
}

static void check_affine_fit(const float dx[3], const float dy[3], double slack)
{
    const float weight = 1e4f;
    const sr_sum_rows_args args = fresh_fit();
    EACH_POINT (column, row, COLUMNS, ROWS) {
        const float u = sr_node_u(&args.grid, column), v = sr_node_v(&args.grid, row);
        const sr_departure moved = {sr_affine(dx, u, v), sr_affine(dy, u, v), 0.05f};
        args.equations[row * COLUMNS + column] = equation_for(moved, weight);
    }
    fit(&args);
    EACH (term, 3) {
        assert_near(args.grid.motions->dx[term], dx[term], slack);
        assert_near(args.grid.motions->dy[term], dy[term], slack);
    }
    assert_near(args.grid.motions->gain, 1.05, 1e-4);
    EACH (node, NODES) {
        const sr_equation *left = &args.equations[node];
        assert_near((fabsf(left->x) + fabsf(left->y) + fabsf(left->gain)) / weight, 0, 5 * slack);
    }
}

/* A shift and a roll exactly; what is not rigid is held back a little. */
static void the_affine_fit_explains_affine_equations(void **state)
{
    (void)state;
    check_affine_fit((float[]){1.5f, 0, -0.7f}, (float[]){-2, 0.7f, 0}, 0.002);
    check_affine_fit((float[]){1.5f, 0.4f, -0.7f}, (float[]){-2, 0.6f, 0.1f}, 0.02);
}

/* The departure of the middle node, after a spline is fitted to equations that all ask for `d`. */
static sr_departure spline_through(sr_departure d, float weight)
{
    enum { SPACING = 2, KNOT_COLUMNS = COLUMNS / SPACING + 3, KNOT_ROWS = ROWS / SPACING + 3 };
    const sr_spline_across_args args = {.grid = fresh_grid(),
                                        .equations = FRESH(sr_equation, NODES),
                                        .across = FRESH(sr_equation, ROWS * KNOT_COLUMNS),
                                        .knots = FRESH(sr_departure, KNOT_ROWS * KNOT_COLUMNS),
                                        .knot_columns = KNOT_COLUMNS,
                                        .knot_rows = KNOT_ROWS,
                                        .spacing = SPACING,
                                        .threshold = 20,
                                        .gain_threshold = 20};
    EACH (node, NODES)
        args.equations[node] = equation_for(d, weight);
    LAUNCH(spline_across, args, KNOT_COLUMNS, ROWS, 1);
    LAUNCH(spline_down, args, KNOT_COLUMNS, KNOT_ROWS, 1);
    LAUNCH(apply_spline, args, COLUMNS, ROWS, 1);
    const int middle = ROWS / 2 * COLUMNS + COLUMNS / 2;
    const sr_departure found = args.grid.departures[middle];
    const sr_equation left = args.equations[middle];
    assert_near(left.x, left.xx * (d.dx - found.dx) + left.xy * (d.dy - found.dy), 1e-5 * weight);
    EACH (node, NODES)
        assert_near(args.grid.departures[node].dx, found.dx, 0.02);
    return found;
}

static void splines_take_only_what_is_significant(void **state)
{
    (void)state;
    const sr_departure asked = {0.4f, -0.2f, 0.02f};
    const sr_departure sure = spline_through(asked, 1e6f), doubtful = spline_through(asked, 1);
    assert_near(sure.dx, asked.dx, 0.015);
    assert_near(sure.dy, asked.dy, 0.015);
    assert_near(sure.gain, asked.gain, 1e-4);
    assert_near(fabsf(doubtful.dx) + fabsf(doubtful.gain), 0, 0.005);
    assert_near(spline_through(asked, 0).dx, 0, 0);
}

/* Of a node, in steps of the fine grid from the frame's corner. */
static sr_departure bowl(int x, int y)
{
    return (sr_departure){0.01f * (float)(x * x), 0.1f * (float)y, 0.001f * (float)(x * y)};
}

static void subdividing_keeps_a_smooth_field(void **state)
{
    (void)state;
    const sr_subdivide_args args = {fresh_grid(), fresh_grid()};
    EACH_POINT (column, row, COLUMNS, ROWS)
        args.coarse.departures[row * COLUMNS + column] = bowl(2 * (column - 1), 2 * (row - 1));
    LAUNCH(subdivide, args, COLUMNS, ROWS, 1);
    EACH_WITHIN (column, row, 1, COLUMNS, ROWS) {
        const sr_departure fine = args.fine.departures[row * COLUMNS + column];
        const sr_departure right = bowl(column - 1, row - 1);
        assert_near(fabsf(fine.dx - right.dx) + fabsf(fine.dy - right.dy), 0, 1e-6);
        assert_near(fine.gain, right.gain, 1e-6);
    }
}

static void the_flow_is_the_sum_of_affine_and_local_motion(void **state)
{
    (void)state;
    const sr_fix_flow_args args = {.grid = fresh_grid(),
                                   .flow = {FRESH(sr_node, 2 * NODES), COLUMNS, ROWS},
                                   .equations = FRESH(sr_equation, NODES),
                                   .tallies = FRESH(sr_tally, NODES),
                                   .frames = {1}};
    const float radius = 1 / args.grid.inverse_radius;
    *args.grid.motions =
        (sr_motion){.dx = {-300, 0, -0.1f * radius}, .dy = {7, 0.1f * radius}, .gain = 4};
    EACH_POINT (column, row, COLUMNS, ROWS)
        args.grid.departures[row * COLUMNS + column] = bowl(column, row);
    LAUNCH(fix_flow, args, COLUMNS, ROWS, 1);
    EACH_POINT (column, row, COLUMNS, ROWS) {
        const sr_node node = args.flow.nodes[NODES + row * COLUMNS + column];
        const sr_departure local = bowl(column, row);
        const double x = SR_NODE_STEP * (column - 1) - GREY_W,
                     y = SR_NODE_STEP * (row - 1) - GREY_H;
        assert_near(node.dx, (-300 - 0.1 * y + local.dx) * SR_FLOW_ONE, 1);
        assert_near(node.dy, (7 + 0.1 * x + local.dy) * SR_FLOW_ONE, 1);
        assert_near(node.gain, 4 * (1 + local.gain), 1e-5);
    }
}

static void the_stack_averages_only_frames_that_agree(void **state)
{
    (void)state;
    enum { BLOCK_COLUMNS = GREY_W / SR_BLOCK, BLOCK_ROWS = GREY_H / SR_BLOCK };
    const pose moved = {2.5, -1.25, 0, 1.3};
    const sr_stack_args args = {.frames = fresh_grey(GREY_W, GREY_H, 3),
                                .stack = drawn((pose){0, 0, 0, 1.01}),
                                .flow = fresh_flow(2 * GREY_W, 2 * GREY_H, 2, 2 * moved.dx,
                                                   2 * moved.dy, (float)moved.gain),
                                .indices = {1, -1, 0},
                                .counts = FRESH(float, (size_t)BLOCK_COLUMNS *BLOCK_ROWS),
                                .frame_count = 3,
                                .is_first = true,
                                .tolerance = 1e-5f};
    const sr_grey_level before = drawn((pose){0, 0, 0, 1.01}), still = drawn(STILL);
    draw(&args.frames, 0, moved, 5);
    draw(&args.frames, 1, moved, 5);
    draw(&args.frames, 2, (pose){40, 0, 1, 3}, 5);
    LAUNCH(stack, args, BLOCK_COLUMNS, BLOCK_ROWS, 1);
    EACH_WITHIN (x, y, SR_BLOCK, BLOCK_COLUMNS * SR_BLOCK, BLOCK_ROWS * SR_BLOCK) {
        const int n = y * GREY_W + x;
        assert_near(args.counts[y / SR_BLOCK * BLOCK_COLUMNS + x / SR_BLOCK], 2, 0);
        assert_near(args.stack.pixels[n], (before.pixels[n] + still.pixels[n]) / 2, 1e-3);
    }
}

static double band_gain(int grey_row)
{
    return 1 + 0.08 * sin(grey_row / 5.0);
}

static void bands_of_flicker_are_measured(void **state)
{
    (void)state;
    enum { BANDS = 2 * GREY_H / SR_BAND_STEP - 2 };
    const sr_measure_bands_args args = {.reference = drawn(STILL),
                                        .frames = drawn((pose){3, 2, 0, 1.5}),
                                        .flow = fresh_flow(2 * GREY_W, 2 * GREY_H, 2, 6, 4, 1.5f),
                                        .indices = {1},
                                        .readings =
                                            FRESH(sr_band_reading, 2 * BANDS * SR_BAND_PARTS),
                                        .count = BANDS};
    EACH_POINT (x, y, GREY_W, GREY_H) {
        float *grey = &sr_grey_row(&args.frames, y, 0)[x];
        *grey = (float)sqrt((*grey * *grey - SR_GREY_OFFSET) / band_gain(y - 2) + SR_GREY_OFFSET);
    }
    LAUNCH(measure_bands, args, SR_BAND_PARTS, BANDS, 1);
    EACH_POINT (part, band, SR_BAND_PARTS, BANDS) {
        const sr_band_reading reading = args.readings[(BANDS + band) * SR_BAND_PARTS + part];
        assert_near(reading.gain, band_gain(band * SR_BAND_STEP / 2), 1e-4);
        assert_near(reading.variance, 0, 1e-3);
        assert_near(reading.flow_gain, 1.5, 1e-5);
    }
}

static void a_fringe_is_found_where_a_colour_falls_as_green_rises(void **state)
{
    (void)state;
    enum { ACROSS = 9, DOWN = 6 };
    const sr_measure_fringe_args args = {.green = drawn(STILL),
                                         .color = drawn((pose){0.5, -0.1, 0, 1}),
                                         .readings = FRESH(sr_fringe_reading, ACROSS * DOWN),
                                         .columns = ACROSS,
                                         .rows = DOWN,
                                         .field = {0.8f}};
    EACH (n, GREY_W * GREY_H)
        args.color.pixels[n] = 1 - args.color.pixels[n] / 2;
    LAUNCH(measure_fringe, args, ACROSS, DOWN, 1);
    sr_equation sum = {0};
    EACH (n, ACROSS * DOWN) {
        const sr_fringe_reading r = args.readings[n];
        sr_add_equation(&sum, (sr_equation){r.xx, r.xy, r.yy, r.x, r.y, 0, 0}, 1);
    }
    const double determinant = sum.xx * sum.yy - sum.xy * sum.xy;
    assert_near((sum.yy * sum.x - sum.xy * sum.y) / determinant, 0.2, 0.04);
    assert_near((sum.xx * sum.y - sum.xy * sum.x) / determinant, -0.2, 0.04);
}

int test_alignment(void)
{
    const struct CMUnitTest alignment[] = {
        KERNEL_CASE(phase_correlation_finds_shift_and_roll),
        KERNEL_CASE(matching_converges_on_motion_and_gain),
        KERNEL_CASE(black_frames_do_not_move),
        KERNEL_CASE(the_affine_fit_explains_affine_equations),
        KERNEL_CASE(splines_take_only_what_is_significant),
        KERNEL_CASE(subdividing_keeps_a_smooth_field),
        KERNEL_CASE(the_flow_is_the_sum_of_affine_and_local_motion),
        KERNEL_CASE(the_stack_averages_only_frames_that_agree),
        KERNEL_CASE(bands_of_flicker_are_measured),
        KERNEL_CASE(a_fringe_is_found_where_a_colour_falls_as_green_rises)};
    return cmocka_run_group_tests(alignment, NULL, NULL);
}

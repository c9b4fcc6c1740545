/* The kernels of the mean, the maximum and the median. */
#include "rig.h"

static float street(double x, double y, int color)
{
    return (float)(0.1 + 0.3 * texture(x / 12 + 5 * color, y / 12));
}

static void pin_blocks_tells_still_texture_from_shifted_and_from_noise(void **state)
{
    (void)state;
    enum { COLUMNS = (WIDTH - 2) / SR_PIN_SIDE, ROWS = 5 };
    sr_pin_blocks_args args = {fresh_grey(WIDTH, HEIGHT, 2), FRESH(sr_pin, COLUMNS * ROWS), COLUMNS,
                               0};
    EACH (frame, 2)
        EACH_POINT (x, y, WIDTH, HEIGHT) {
            const int row =
                (y + SR_PIN_SIDE / 2) / (2 * SR_PIN_SIDE); /* changes within the odd blocks */
            const double shift = row == 1 ? 0.8 * frame : 0;
            sr_grey_row(&args.greys, y, frame)[x] =
                0.3f + uniform(-0.01, 0.01) +
                (row < 2 ? 0.6f * (float)texture((x + shift) / 2, (y + shift) / 2) : 0);
        }
    for (; args.resume < 2; args.resume++)
        LAUNCH(pin_blocks, args, COLUMNS, ROWS, 1);
    EACH (n, COLUMNS * ROWS) {
        if (n / COLUMNS % 2 == 0)
            assert_near(args.pins[n].frames, n < COLUMNS ? 2 : 0, 0);
        assert_near(args.pins[n].xx + args.pins[n].yy, args.pins[n].frames, 1e-4);
    }
}

/* The flow stretches, so that some runs read side by side and others do not. */
static void warp_frame_follows_the_flow_and_weighs_what_it_sees(void **state)
{
    (void)state;
    enum { FROM_WIDTH = RUN_WIDTH + 32, FROM_HEIGHT = HEIGHT + 16 };
    const sr_warp_frame_args args = {.from = fresh_planes(FROM_WIDTH, FROM_HEIGHT, 0, 3),
                                     .to = fresh_planes(RUN_WIDTH, HEIGHT, 0, SR_WARPED_PLANES),
                                     .flow = fresh_flow(RUN_WIDTH, HEIGHT, 1, 2.3, -3.6, 1.5f),
                                     .from_left = -8,
                                     .from_top = -8,
                                     .from_width = FROM_WIDTH,
                                     .from_height = FROM_HEIGHT,
                                     .sensor_width = FROM_WIDTH,
                                     .sensor_height = HEIGHT,
                                     .weight = 2,
                                     .per_ceiling = {0, 0, 1 / 0.35f}};
    EACH (n, args.flow.rows * args.flow.columns)
        args.flow.nodes[n].dx += (n % args.flow.columns - 1) * SR_FLOW_ONE / 2;
    EACH (color, 3)
        EACH_POINT (x, y, FROM_WIDTH, FROM_HEIGHT)
            *sr_at(&args.from, x, y, color) = street(x - 8, y - 8, color);
    LAUNCH(warp_frame, args, RUN_WIDTH, HEIGHT, 1);
    EACH_POINT (x, y, RUN_WIDTH, HEIGHT) {
        const double at_x = x + 2.3 + (x + 0.75) / 64, at_y = y - 3.6,
                     blue = street(at_x, at_y, 2) / 0.35;
        EACH (color, 3)
            assert_near(*sr_at(&args.to, x, y, color), 1.5 * street(at_x, at_y, color), 2e-3);
        if (blue < 0.75 || blue > 0.95)
            assert_near(*sr_at(&args.to, x, y, SR_WARPED_WEIGHT), at_y >= 0 && blue < 0.75 ? 2 : 0,
                        0);
    }
}

/* One frame in four has an orange band from x = 100 on; the rest is what was solved. */
static void the_pile_shows_only_where_something_moved(void **state)
{
    (void)state;
    enum { RIM = 8, FRAMES = 4, EDGE = 100 };
    static const float BAND[3] = {0.8f, 0.4f, 0.1f};
    const float pedestal = 0.01f, ground = 0.2f;
    const sr_begin_pile_args ends = {
        fresh_planes(2 * WIDTH, 2 * HEIGHT, 0, 3), fresh_planes(WIDTH, HEIGHT, RIM, SR_PILE_PLANES),
        fresh_planes(WIDTH, HEIGHT, RIM, SR_VERDICT_PLANES), pedestal, 0};
    const sr_pile_frame_args frame = {fresh_planes(WIDTH, HEIGHT, 1, SR_WARPED_PLANES), ends.pile};
    EACH (is_max, 2) {
        EACH (color, 3)
            EACH_POINT (x, y, 2 * WIDTH, 2 * HEIGHT)
                *sr_at(&ends.roots, x, y, color) = sqrtf(ground + pedestal);
        LAUNCH(begin_pile, ends, WIDTH, HEIGHT, 1);
        EACH (n, FRAMES) {
            EACH_WITHIN (x, y, -1, WIDTH, HEIGHT) {
                EACH (color, 3)
                    *sr_at(&frame.warped, x, y, color) =
                        n == 2 && x >= EDGE ? BAND[color] : ground + uniform(-0.005, 0.005);
                *sr_at(&frame.warped, x, y, SR_WARPED_WEIGHT) = 1;
            }
            LAUNCH(pile_frame, frame, WIDTH, HEIGHT, 1);
        }
        const sr_appraise_pile_args appraisal = {
            ends.pile, ends.verdict, {{0, 1e-5f}, {0, 1e-5f}, {0, 1e-5f}}, 1, 2, is_max ? 3 : 0, 0};
        LAUNCH(appraise_pile, appraisal, WIDTH, HEIGHT, 1);
        LAUNCH(add_trails, ends, WIDTH, HEIGHT, 1);
        LAUNCH(blend_pile, ends, WIDTH, HEIGHT, 3);
        EACH (color, 3)
            EACH_WITHIN (x, y, 2 * RIM, 2 * WIDTH, 2 * HEIGHT) {
                const float value = sr_square(*sr_at(&ends.roots, x, y, color)) - pedestal;
                if (x < 2 * (EDGE - RIM))
                    assert_near(value, ground, 1e-5);
                if (x > 2 * (EDGE + RIM))
                    assert_near(value, sr_mix(ground, BAND[color], is_max ? 1 : 1.0f / FRAMES),
                                0.006);
            }
    }
}

/* Left, all show the street. In the middle a mover, never the same, hides it from four voters of
 * seven, the reference among them. On the right no two agree. */
enum { VOTERS = 7, COLUMNS = 103, ROWS = 19, MIDDLE = 120, RIGHT = 280, VOTE_RIM = 16 };

static void paint_voter(const sr_planes *warped, int voter)
{
    EACH_WITHIN (x, y, -VOTE_RIM, SR_PATCH * COLUMNS, SR_PATCH * ROWS) {
        const bool hidden = x >= RIGHT || (x >= MIDDLE && voter < 4);
        EACH (color, 3)
            *sr_at(warped, x, y, color) = hidden ? 0.5f + 0.1f * (float)voter : street(x, y, color);
        *sr_at(warped, x, y, SR_WARPED_WEIGHT) = 1;
    }
}

static void the_plate_is_the_background_even_of_a_minority(void **state)
{
    (void)state;
    enum { W = SR_PATCH * COLUMNS, H = SR_PATCH * ROWS, CLEAR = 24 };
    const sr_planes warped = fresh_planes(W, H, VOTE_RIM, SR_WARPED_PLANES);
    const sr_vote_args vote = {
        fresh_planes(COLUMNS, ROWS, SR_VOTE_REACH, SR_BALLOT_PLANES * VOTERS),
        fresh_planes(COLUMNS, ROWS, 1, SR_OUTCOME_PLANES), VOTERS, 0};
    EACH (voter, VOTERS) {
        paint_voter(&warped, voter);
        const sr_fill_ballot_args args = {
            warped, sr_planes_from(vote.ballots, 0, 0, SR_BALLOT_PLANES * voter), {0, 1e-5f}};
        LAUNCH(fill_ballot, args, COLUMNS, ROWS, 1);
    }
    LAUNCH(vote, vote, COLUMNS, ROWS, VOTERS);
    LAUNCH(elect, vote, COLUMNS, ROWS, 1);
    sr_add_to_plate_args plate = {.warped = warped,
                                  .sums = fresh_planes(W, H, 0, SR_WARPED_PLANES)};
    for (int voter = VOTERS - 1; voter >= 0; voter--, plate.resume = 1) {
        paint_voter(&warped, voter);
        plate.weights =
            sr_planes_from(vote.ballots, 0, 0, SR_BALLOT_PLANES * voter + SR_BALLOT_WEIGHT);
        LAUNCH(add_to_plate, plate, W, H, 1);
    }
    plate.weights = vote.outcome;
    LAUNCH(finish_plate, plate, W, H, 1);
    const sr_blend_plate_args blend = {fresh_planes(2 * W, 2 * H, 0, 3), warped,
                                       sr_planes_from(vote.outcome, 0, 0, SR_OUTCOME_OPEN), 0, 0};
    LAUNCH(blend_plate, blend, W, H, 3);
    EACH_WITHIN (x, y, SR_PATCH, W, H) {
        const float green = *sr_at(&warped, x, y, 1),
                    laid = sr_square(*sr_at(&blend.roots, 2 * x, 2 * y, 1));
        if (x < MIDDLE - CLEAR)
            assert_near(*sr_at(&vote.outcome, x / SR_PATCH, y / SR_PATCH, SR_OUTCOME_KEPT), 1, 0);
        if (x < RIGHT - CLEAR) {
            assert_near(green, street(x, y, 1), 1e-4);
            assert_near(laid, 0, 0);
        } else if (x > RIGHT + CLEAR) {
            assert_near(laid, 0.8, 0.02);
        }
    }
}

int test_modes(void)
{
    const struct CMUnitTest modes[] = {
        KERNEL_CASE(pin_blocks_tells_still_texture_from_shifted_and_from_noise),
        KERNEL_CASE(warp_frame_follows_the_flow_and_weighs_what_it_sees),
        KERNEL_CASE(the_pile_shows_only_where_something_moved),
        KERNEL_CASE(the_plate_is_the_background_even_of_a_minority),
    };
    return cmocka_run_group_tests(modes, NULL, NULL);
}

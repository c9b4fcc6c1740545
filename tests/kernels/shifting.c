/* The kernels that follow what the smooth flow does not. The scene has two surfaces: right of
 * OUTLINE a near one, which hides the far one as it moves. */
#include "rig.h"

#include <stdlib.h>

enum { SCENE_W = 256, SCENE_H = 96, OUTLINE = 130 };
enum { COLUMNS = SCENE_W / SR_PATCH, ROWS = SCENE_H / SR_PATCH };

static const sr_shift FAR = {0.3f, -0.2f}, NEAR = {7.4f, 2.6f};

static double scene(double x, double y, bool moved)
{
    const double near_x = x - moved * NEAR.x, near_y = y - moved * NEAR.y;
    if (near_x > OUTLINE - 0.5)
        return 0.3 + 0.6 * texture(near_x / 4 + 50, near_y / 4);
    return 0.6 * texture((x - moved * FAR.x) / 4, (y - moved * FAR.y) / 4);
}

static sr_flow restless_flow(void)
{
    const sr_flow flow = fresh_flow(SCENE_W, SCENE_H, 1, 0, 0, 1);
    EACH (n, flow.columns * flow.rows)
        flow.nodes[n].restless = 1;
    return flow;
}

static sr_tracks fresh_tracks(void)
{
    enum { ACROSS = SCENE_W / SR_TRACK_STEP, DOWN = SCENE_H / SR_TRACK_STEP };
    return (sr_tracks){FRESH(sr_track, ACROSS * DOWN), ACROSS, DOWN};
}

static void assert_shift(sr_shift found, sr_shift right, double pixels)
{
    assert_near(hypotf(found.x - right.x, found.y - right.y), 0, pixels);
}

static void the_search_finds_both_surfaces(void **state)
{
    (void)state;
    const sr_tracks to = fresh_tracks();
    sr_search_args args = {.reference = fresh_grey(SCENE_W / 2, SCENE_H / 2, 1),
                           .frame = fresh_grey(SCENE_W / 2, SCENE_H / 2, 1),
                           .flow = restless_flow(),
                           .frames = {{.to = to, .noise = {0, 1e-7f}}},
                           .radius = 5};
    EACH_POINT (x, y, SCENE_W / 2, SCENE_H / 2) {
        sr_grey_row(&args.reference, y, 0)[x] = (float)sqrt(scene(2 * x + 0.5, 2 * y + 0.5, false));
        sr_grey_row(&args.frame, y, 0)[x] = (float)sqrt(scene(2 * x + 0.5, 2 * y + 0.5, true));
    }
    LAUNCH(search, args, to.columns, to.rows, 1);
    EACH_WITHIN (column, row, 1, to.columns, to.rows) {
        const sr_track *track = sr_track_at(&to, column, row);
        const sr_shift first = {(float)track->dx[0] / SR_TRACK_ONE,
                                (float)track->dy[0] / SR_TRACK_ONE};
        assert_shift(first, column < OUTLINE / SR_TRACK_STEP ? FAR : NEAR, 0.8);
    }
    LAUNCH(note_reach, args, args.flow.columns, args.flow.rows, 1);
    assert_in_range(sr_node_before(&args.flow, 0, 200, 40)->restless, 7, 9);
    assert_in_range(sr_node_before(&args.flow, 0, 40, 40)->restless, 1, 2);
}

/* Stars, one to a block, above textured ground. They have moved by NEAR in the frame. */
static float night(double x, double y, bool moved)
{
    const double u = x - moved * NEAR.x - 7, v = y - moved * NEAR.y - 7;
    const double off = hypot(remainder(u, SR_TRACK_STEP), remainder(v, SR_TRACK_STEP));
    return (float)sqrt(x < OUTLINE ? scene(x, y, false) : 0.03 + 0.2 * exp(-off * off / 6));
}

static void the_layers_are_parted_by_their_votes(void **state)
{
    (void)state;
    sr_vote_layers_args args = {.reference = fresh_grey(SCENE_W / 2, SCENE_H / 2, 1),
                                .frame = fresh_grey(SCENE_W / 2, SCENE_H / 2, 1),
                                .flows = {fresh_flow(SCENE_W, SCENE_H, 1, 0, 0, 1),
                                          fresh_flow(SCENE_W, SCENE_H, 1, NEAR.x, NEAR.y, 1),
                                          fresh_flow(SCENE_W, SCENE_H, 1, 9, 9, 1)},
                                .tracks = fresh_tracks(),
                                .noise = {0, 1e-6f}};
    const int across = args.tracks.columns, down = args.tracks.rows;
    const sr_flow flow = args.flows[SR_OWN_FLOW];
    args.blocks = FRESH(sr_sky_block, across * down);
    args.leans = FRESH(float, across *down);
    EACH_POINT (x, y, SCENE_W / 2, SCENE_H / 2) {
        sr_grey_row(&args.reference, y, 0)[x] = night(2 * x + 0.5, 2 * y + 0.5, false);
        sr_grey_row(&args.frame, y, 0)[x] = night(2 * x + 0.5, 2 * y + 0.5, true);
    }
    LAUNCH(spot_stars, args, across, down, 1);
    EACH (column, across)
        assert_int_equal(args.leans[across + column] > 0, column * SR_TRACK_STEP >= OUTLINE);
    for (; args.voters < 3; args.voters++)
        LAUNCH(vote_layers, args, across, down, 1);
    LAUNCH(count_votes, args, across, down, 1);
    LAUNCH(seed_tracks, args, across, down, 1);
    LAUNCH(part_layers, args, flow.columns, flow.rows, 1);
    for (int x = 32; x < SCENE_W - 32; x += SR_NODE_STEP) {
        const sr_node *node = sr_node_before(&flow, 0, x, 32);
        const sr_track *track = sr_track_at(&args.tracks, x / SR_TRACK_STEP, 2);
        if (abs(x + 16 - OUTLINE) < 32)
            assert_true(node->restless || x >= OUTLINE);
        if (abs(x - OUTLINE) < 64)
            continue;
        assert_false(node->restless);
        assert_near(node->dx, (x > OUTLINE) * NEAR.x * SR_FLOW_ONE, 1);
        assert_int_equal(track->smooth_patches, x > OUTLINE ? SR_ALL_PATCHES : 0);
    }

    const sr_continue_bends_args bends = {
        .grid = {.departures = FRESH(sr_departure, flow.columns * flow.rows),
                 .columns = flow.columns,
                 .rows = flow.rows},
        .flow = args.flows[SR_SKY],
        .pose = {.dx = {7}},
        .pace = 2};
    LAUNCH(continue_bends, bends, flow.columns, flow.rows, 1);
    assert_near(bends.grid.departures[flow.columns + 2].dx, 2 * (NEAR.x - 7), 1e-3);
}

static sr_planes fresh_guide(void)
{
    const sr_expect_args args = {.picture = fresh_planes(SCENE_W, SCENE_H, SR_EXPECT_REACH, 3),
                                 .guide = fresh_planes(COLUMNS * SR_GUIDE_FLOATS, ROWS, 0, 1),
                                 .flow = restless_flow(),
                                 .frame_count = 1,
                                 .density = 1,
                                 .noise = {0, 1e-5f},
                                 .alias = 0.05f};
    EACH (color, 3)
        EACH_WITHIN (x, y, -SR_EXPECT_REACH, SCENE_W, SCENE_H)
            *sr_at(&args.picture, x, y, color) = (float)(scene(x, y, false) + 0.1 * color);
    LAUNCH(expect, args, SCENE_W, SCENE_H, 1);
    return args.guide;
}

static void the_guide_predicts_between_pixels(void **state)
{
    (void)state;
    const sr_planes guide = fresh_guide();
    EACH_POINT (x, y, OUTLINE - 2, SCENE_H) {
        const float u = uniform(-0.5, 0.5), v = uniform(-0.5, 0.5);
        const sr_guess guess = sr_guess_at(
            sr_expectation(&guide, x / SR_PATCH, y / SR_PATCH, x % SR_PATCH, y % SR_PATCH), x % 3,
            u, v);
        assert_near(guess.value, scene(x + 0.25 + u, y + 0.25 + v, false) + 0.1 * (x % 3), 0.008);
    }
}

static void run_step(sr_shifts_args *args, sr_kernel kernel, int step)
{
    args->step = step;
    launch(kernel, args, sizeof *args, (sr_range){0, 0, COLUMNS, ROWS, 1});
    if (kernel != SR_KERNEL_weigh_shifts) {
        const sr_planes newest = args->to;
        args->to = args->from;
        args->from = newest;
    }
}

/* The tracks are a third of a pixel off, and jump two pixels from the outline. */
static void check_dense_flow(const char *pattern)
{
    clear_rig(NULL);
    int32_t *rows = FRESH(int32_t, ROWS);
    EACH (row, ROWS)
        rows[row] = row << SR_SLOT_BITS;
    sr_shifts_args args = {.guide = fresh_guide(),
                           .rows = rows,
                           .ceilings = {9},
                           .mosaic = mosaic_of(pattern, SCENE_W, SCENE_H),
                           .flow = restless_flow(),
                           .tracks = fresh_tracks(),
                           .basis = fresh_planes(COLUMNS, ROWS, 0, SR_BASIS_PLANES),
                           .from = fresh_planes(COLUMNS, ROWS, 2, SR_SHIFT_PLANES),
                           .to = fresh_planes(COLUMNS, ROWS, 2, SR_SHIFT_PLANES),
                           .found = fresh_planes(COLUMNS, ROWS, 2, SR_SPLIT_PLANES),
                           .columns = COLUMNS,
                           .window = 1,
                           .busy_count = ROWS,
                           .balance = {2, 2, 2},
                           .cut = 9};
    EACH (n, SR_PERIODS * SR_PERIODS)
        args.colors[n] = sr_patch_colors(&args.mosaic, n % SR_PERIODS, n / SR_PERIODS);
    const sr_raw raw = args.frames[0] = fresh_raw(&args.mosaic);
    EACH_POINT (x, y, SCENE_W * args.mosaic.channels, SCENE_H) {
        const int site = x / args.mosaic.channels,
                  color = pattern ? color_of(pattern, x, y) : x % 3;
        *sample_at(&raw, x, y) =
            (uint16_t)(BLACK + (WHITE - BLACK) * (scene(site, y, true) + 0.1 * color) / 2);
    }
    EACH_POINT (column, row, args.tracks.columns, args.tracks.rows)
        if (column >= OUTLINE / SR_TRACK_STEP)
            *sr_track_at(&args.tracks, column, row) = (sr_track){{123, 123}, {38, 38}, 0, 0};
    run_step(&args, SR_KERNEL_seed_shifts, 0);
    run_step(&args, SR_KERNEL_choose_shifts, 0);
    EACH (round, 3) {
        run_step(&args, SR_KERNEL_weigh_shifts, 0);
        run_step(&args, SR_KERNEL_refine_shifts, round == 2);
    }
    run_step(&args, SR_KERNEL_split_patches, 0);
    int astray = 0;
    EACH_WITHIN (x, y, 16, SCENE_W, SCENE_H) {
        const sr_shift right = x < OUTLINE ? FAR : NEAR;
        const sr_shift found = sr_pixel_shift(sr_at(&args.found, x / SR_PATCH, y / SR_PATCH, 0),
                                              args.found.plane, x % SR_PATCH, y % SR_PATCH);
        if (abs(x - OUTLINE) > 4)
            assert_shift(found, right, 0.25);
        else if (x < OUTLINE - 1 || x > OUTLINE)
            astray += !sr_is_near(found, right, 0.8f);
    }
    assert_in_range(astray, 0, (SCENE_H - 32) / 2);
}

static void the_flow_jumps_within_a_pixel_of_the_outline(void **state)
{
    (void)state;
    check_dense_flow("GRBG");
    check_dense_flow(XTRANS);
    check_dense_flow(NULL);
}

int test_shifting(void)
{
    const struct CMUnitTest cases[] = {KERNEL_CASE(the_search_finds_both_surfaces),
                                       KERNEL_CASE(the_layers_are_parted_by_their_votes),
                                       KERNEL_CASE(the_guide_predicts_between_pixels),
                                       KERNEL_CASE(the_flow_jumps_within_a_pixel_of_the_outline)};
    return cmocka_run_group_tests(cases, NULL, NULL);
}

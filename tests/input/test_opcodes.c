/* DNG's opcodes, each against the formula of the specification. */
#include <math.h>

#include "base/warp.h"
#include "dng_writer.h"
#include "io/frames.h"
#include "io/read/opcodes.h"

enum { WIDTH = 48, HEIGHT = 36, BLACK = 100, WHITE = 4100, QUARTER = 1100 };

static dng *flat_dng(int planes)
{
    dng *file = new_dng(WIDTH, HEIGHT, planes, (dng_layout){0});
    fill(file, QUARTER);
    SET(file, raw, SR_TAG_BLACK_LEVEL, LONG, BLACK);
    SET(file, raw, SR_TAG_WHITE_LEVEL, LONG, WHITE);
    return file;
}

static void save_with(dng *file, int list_number, int id, buffer *parameters)
{
    buffer list = {0};
    add_opcode(&list, id, false, parameters);
    set_opcodes(file, list_number, &list);
    save_dng(file, "a.dng");
}

static loaded load_with(dng *file, int list_number, int id, buffer *parameters)
{
    save_with(file, list_number, id, parameters);
    return load("a.dng");
}

static void put_doubles(buffer *out, const double *values, int count)
{
    out->big_endian = true;
    for (int i = 0; i < count; i++)
        put_double(out, values[i]);
}

static void put_longs(buffer *out, const int *values, int count)
{
    out->big_endian = true;
    for (int i = 0; i < count; i++)
        put_number(out, (uint32_t)values[i], 4);
}

static double shading_at(const loaded *file, int x, int y, int color)
{
    const sr_shading *grid = &file->frame->shading;
    const double u = x * (grid->columns - 1.0) / (WIDTH - 1),
                 v = y * (grid->rows - 1.0) / (HEIGHT - 1);
    double sum = 0;
    for (int row = (int)v; row <= (int)ceil(v); row++)
        for (int column = (int)u; column <= (int)ceil(u); column++)
            sum += grid->gains[(row * grid->columns + column) * 3 + color] *
                   (1 - fabs(u - column)) * (1 - fabs(v - row));
    return sum;
}

static double sloping_gain(int cell, double u, double v)
{
    return 1 + u * (0.5 + 0.2 * cell) + v * (0.9 - 0.1 * cell);
}

static void gain_maps_become_shading_and_even_out_the_greens(void **state)
{
    (void)state;
    dng *file = flat_dng(1);
    buffer list = {0};
    for (int cell = 0; cell < 4; cell++) {
        add_gain_map(&list, WIDTH, HEIGHT, cell, sloping_gain);
        *number_at(file, WIDTH - 2 + cell % 2, cell / 2, 0) = WHITE;
    }
    set_opcodes(file, 2, &list);
    save_dng(file, "a.dng");
    loaded found = load("a.dng");
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            const double light = light_at(&found, x, y, 0);
            const double gain =
                sloping_gain(y % 2 * 2 + x % 2, (x + 0.5) / WIDTH, (y + 0.5) / HEIGHT);
            if (x >= WIDTH - 2 && y < 2)
                assert_true(light >= 1);
            else
                assert_near(light * shading_at(&found, x, y, x % 2 + y % 2), gain / 4, 1e-4);
        }
    }
    assert_near(light_at(&found, 30, 30, 0), 0.25, 0);
    unload(&found);
}

static void a_gain_map_of_one_part_changes_the_samples(void **state)
{
    (void)state;
    dng *file = flat_dng(1);
    buffer list = {0};
    add_gain_map(&list, WIDTH / 2, HEIGHT, 0, sloping_gain);
    set_opcodes(file, 2, &list);
    save_dng(file, "a.dng");
    loaded found = load("a.dng");
    assert_null(found.frame->shading.gains);
    assert_near(light_at(&found, 10, 8, 0), sloping_gain(0, 10.5 / WIDTH, 8.5 / HEIGHT) / 4, 3e-5);
    assert_near(light_at(&found, 11, 8, 0), 0.25, 0);
    assert_near(light_at(&found, WIDTH / 2, 8, 0), 0.25, 0);
    unload(&found);
}

static void a_vignette_becomes_shading(void **state)
{
    (void)state;
    buffer parameters = {0};
    put_doubles(&parameters, (double[]){0.5, 0.25, 0, 0, 0.1, 0.25, 0.5}, 7);
    loaded found = load_with(flat_dng(1), 3, SR_FIX_VIGNETTE, &parameters);
    for (int x = 0; x < WIDTH; x++) {
        const double r2 = (pow(x + 0.5 - 12, 2) + pow(0.5 - 18, 2)) / (36 * 36 + 18 * 18);
        assert_near(shading_at(&found, x, 0, x % 3), 1 + r2 / 2 + r2 * r2 / 4 + pow(r2, 5) / 10,
                    2e-3);
        assert_int_equal(found.samples[x], QUARTER);
    }
    unload(&found);
}

static void a_polynomial_maps_its_plane_and_goes_straight_below_black(void **state)
{
    (void)state;
    dng *file = flat_dng(3);
    *number_at(file, 1, 0, 1) = BLACK - 40;
    *number_at(file, 2, 0, 1) = WHITE;
    buffer parameters = opcode_area((int[]){0, 0, HEIGHT, WIDTH, 1, 1, 1, 1});
    put_number(&parameters, 3, 4);
    put_doubles(&parameters, (double[]){0, 0.25, 0, 0.75}, 4);
    loaded found = load_with(file, 2, SR_MAP_POLYNOMIAL, &parameters);
    assert_near(light_at(&found, 0, 0, 0), 0.25, 1e-5);
    assert_near(light_at(&found, 0, 0, 1), 0.25 / 4 + 0.75 / 64, 1e-5);
    assert_near(light_at(&found, 1, 0, 1), -0.0025, 1e-5);
    assert_true(light_at(&found, 2, 0, 1) >= 1);
    unload(&found);
}

static void list_1_sees_stored_numbers_and_the_masked_border(void **state)
{
    (void)state;
    dng *file = flat_dng(1);
    fill(file, 2);
    SET(file, raw, SR_TAG_ACTIVE_AREA, LONG, 2, 4, HEIGHT, WIDTH);
    buffer parameters = opcode_area((int[]){0, 0, 3, 6, 0, 1, 1, 1});
    put_number(&parameters, 3, 4);
    put_number(&parameters, QUARTER, 6);
    loaded found = load_with(file, 1, SR_MAP_TABLE, &parameters);
    assert_int_equal(found.samples[1], QUARTER);
    assert_int_equal(found.samples[2], 2);
    assert_int_equal(found.samples[found.info.width], 2);
    unload(&found);
}

static void list_3_sees_the_colours_of_a_mosaic(void **state)
{
    (void)state;
    buffer parameters = opcode_area((int[]){0, 0, 0, 0, SUPERRES_BLUE, 1, 1, 1});
    put_number(&parameters, 1, 4);
    put_number(&parameters, 49151, 2);
    loaded found = load_with(flat_dng(1), 3, SR_MAP_TABLE, &parameters);
    for (int cell = 0; cell < 4; cell++)
        assert_near(light_at(&found, cell % 2, cell / 2, 0), cell == 3 ? 0.75 : 0.25, 2e-5);
    unload(&found);
}

static void offsets_and_scales_by_row_and_column(void **state)
{
    (void)state;
    for (int id = SR_DELTA_PER_ROW; id <= SR_SCALE_PER_COLUMN; id++) {
        buffer parameters = opcode_area((int[]){4, 6, 10, 12, 0, 1, 2, 2});
        put_number(&parameters, 3, 4);
        for (int i = 1; i <= 3; i++)
            put_float(&parameters, (float)i / 8);
        loaded found = load_with(flat_dng(1), 2, id, &parameters);
        const double value = id == SR_DELTA_PER_ROW || id == SR_SCALE_PER_ROW ? 2.0 / 8 : 3.0 / 8;
        assert_near(light_at(&found, 10, 6, 0), id < SR_SCALE_PER_ROW ? 0.25 + value : value / 4,
                    1e-5);
        assert_near(light_at(&found, 10, 7, 0), 0.25, 0);
        assert_near(light_at(&found, 12, 6, 0), 0.25, 0);
        unload(&found);
    }
}

static int ramp(int x, int y)
{
    return 500 + 700 * (x % 2 + y % 2) + 8 * x + 4 * y;
}

static void bad_pixels_are_mended_from_their_own_colour(void **state)
{
    (void)state;
    for (int id = SR_FIX_BAD_CONSTANT; id <= SR_FIX_BAD_LIST; id++) {
        dng *file = flat_dng(1);
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                *number_at(file, x, y, 0) =
                    x == 20 || (x == 7 && y == 9) || x + y == 0 ? 7 : ramp(x, y);
        buffer parameters = {0};
        if (id == SR_FIX_BAD_CONSTANT)
            put_longs(&parameters, (int[]){7, 0}, 2);
        else
            put_longs(&parameters, (int[]){0, 2, 1, 9, 7, 0, 0, 0, 20, HEIGHT, 21}, 11);
        loaded found = load_with(file, 1, id, &parameters);
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            assert_near(found.samples[i], ramp(i % WIDTH, i / WIDTH), i == 0 ? 24 : 0);
        unload(&found);
    }
}

static void a_warp_and_a_trim_are_handed_on(void **state)
{
    (void)state;
    buffer list = {0}, parameters = {.big_endian = true};
    put_number(&parameters, 3, 4);
    for (int c = 0; c < 3; c++)
        put_doubles(&parameters, (double[]){1, -0.125 * c, 0, 0, 0, 0.25}, 6);
    put_doubles(&parameters, (double[]){0.5, 0.375}, 2);
    add_opcode(&list, SR_WARP_RECTILINEAR, false, &parameters);
    put_longs(&parameters, (int[]){2, 4, 30, 400}, 4);
    add_opcode(&list, SR_TRIM_BOUNDS, false, &parameters);
    dng *file = flat_dng(1);
    set_opcodes(file, 3, &list);
    save_dng(file, "a.dng");
    loaded found = load("a.dng");
    const sr_warp *warp = &found.frame->warp;
    assert_true(warp->present && warp->radial[2][1] == -0.25F && warp->tangential[0][1] == 0.25F &&
                warp->center_y == 0.375F);
    assert_memory_equal(&found.frame->crop, &((superres_rect){4, 2, WIDTH - 4, 28}),
                        sizeof(superres_rect));
    unload(&found);
}

static void unknown_opcodes_are_named(void **state)
{
    (void)state;
    buffer nothing = {0}, list = {0};
    save_with(flat_dng(1), 3, 2, &nothing);
    assert_refused("a.dng", SUPERRES_ERROR_UNSUPPORTED, "WarpFisheye");
    save_with(flat_dng(1), 1, 77, &nothing);
    assert_refused("a.dng", SUPERRES_ERROR_UNSUPPORTED, "opcode 77");

    dng *file = flat_dng(1);
    add_opcode(&list, 77, true, &nothing);
    set_opcodes(file, 2, &list);
    save_dng(file, "a.dng");
    superres_frames_destroy(open_frames("a.dng"));
    assert_contains(heard, "opcode 77");
}

static void unsound_opcodes_are_refused(void **state)
{
    (void)state;
    for (int id = SR_FIX_VIGNETTE; id <= SR_SCALE_PER_COLUMN; id++) {
        buffer nothing = {0};
        save_with(flat_dng(1), 2, id, &nothing);
        assert_refused("a.dng", SUPERRES_ERROR_INPUT, "is invalid");
    }
    buffer too_few = opcode_area((int[]){0, 0, HEIGHT, WIDTH, 0, 1, 1, 1});
    put_number(&too_few, 1, 4);
    put_float(&too_few, 1);
    save_with(flat_dng(1), 2, SR_SCALE_PER_ROW, &too_few);
    assert_refused("a.dng", SUPERRES_ERROR_INPUT, "ScalePerRow");

    dng *file = flat_dng(1);
    set_bytes(&file->raw, SR_TAG_OPCODE_LIST_2, UNDEFINED, "\xff\xff\xff\xff", 4);
    save_dng(file, "a.dng");
    assert_refused("a.dng", SUPERRES_ERROR_INPUT, "limit of 256 opcodes");
}

static void what_follows_a_trim_counts_from_its_corner(void **state)
{
    (void)state;
    buffer list = {0}, parameters = {.big_endian = true};
    put_longs(&parameters, (int[]){2, 4, 30, 40}, 4);
    add_opcode(&list, SR_TRIM_BOUNDS, false, &parameters);
    put_number(&parameters, 1, 4);
    put_doubles(&parameters, (double[]){1, -0.125, 0, 0, 0, 0, 0, 0}, 8);
    add_opcode(&list, SR_WARP_RECTILINEAR, false, &parameters);
    dng *file = flat_dng(1);
    set_opcodes(file, 3, &list);
    SET(file, raw, SR_TAG_DEFAULT_CROP_ORIGIN, LONG, 3, 1);
    SET(file, raw, SR_TAG_DEFAULT_CROP_SIZE, LONG, 30, 26);
    save_dng(file, "a.dng");
    loaded found = load("a.dng");
    assert_memory_equal(&found.frame->crop, &((superres_rect){7, 3, 30, 26}),
                        sizeof(superres_rect));
    const sr_lens_warp warp = sr_warp_of(found.frame);
    float x = 39, y = 29; /* the trimmed image's far corner; the centre is its near one */
    sr_through_lens(&warp, 1, &x, &y);
    assert_near(x, 4 + 35 * 0.875, 1e-3);
    assert_near(y, 2 + 27 * 0.875, 1e-3);
    unload(&found);
}

static void a_gain_lies_over_the_sensor_only_if_it_precedes_the_warp(void **state)
{
    (void)state;
    for (int vignette_list = 2; vignette_list <= 3; vignette_list++) {
        buffer lists[2] = {0}, parameters = {.big_endian = true};
        put_number(&parameters, 1, 4);
        put_doubles(&parameters, (double[]){0.5, 0, 0, 0, 0, 0, 0.5, 0.5}, 8);
        add_opcode(&lists[1], SR_WARP_RECTILINEAR, false, &parameters);
        put_doubles(&parameters, (double[]){1, 0, 0, 0, 0, 0.5, 0.5}, 7);
        add_opcode(&lists[vignette_list - 2], SR_FIX_VIGNETTE, false, &parameters);
        dng *file = flat_dng(1);
        if (lists[0].size)
            set_opcodes(file, 2, &lists[0]);
        set_opcodes(file, 3, &lists[1]);
        save_dng(file, "a.dng");
        loaded found = load("a.dng");
        assert_near(found.frame->shading.gains[0], vignette_list == 2 ? 1.25 : 2, 0.06);
        unload(&found);
    }
}

static void a_flat_lies_over_the_sensor_under_a_warp(void **state)
{
    (void)state;
    enum { SIDE = 480 };
    dng *flat = new_dng(SIDE, SIDE, 1, (dng_layout){0});
    for (int i = 0; i < SIDE * SIDE; i++)
        flat->numbers[i] = 20000 + 40 * (i % SIDE - SIDE / 2.0);
    save_dng(flat, "flat.dng");
    buffer parameters = {.big_endian = true};
    put_number(&parameters, 1, 4);
    put_doubles(&parameters, (double[]){0.5, 0, 0, 0, 0, 0, 0.5, 0.5}, 8);
    save_with(new_dng(SIDE, SIDE, 1, (dng_layout){0}), 3, SR_WARP_RECTILINEAR, &parameters);
    superres_frames *frames = open_frames("a.dng");
    superres_error error;
    assert_ok(superres_frames_add_calibration(frames, SUPERRES_FLAT, "flat.dng", &error), &error);
    assert_ok(superres_frames_decode(frames, 0, false, &error), &error);
    const sr_source source = sr_frames_source(frames);
    /* The picture's corner shows the sensor a quarter of the way in. */
    assert_near(source.get(source.owner, 0).frame->shading.gains[0], 20000.0 / (20000 - 10 * SIDE),
                0.02);
    superres_frames_destroy(frames);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(gain_maps_become_shading_and_even_out_the_greens),
        SCRATCH_TEST(a_gain_map_of_one_part_changes_the_samples),
        SCRATCH_TEST(a_vignette_becomes_shading),
        SCRATCH_TEST(a_polynomial_maps_its_plane_and_goes_straight_below_black),
        SCRATCH_TEST(list_1_sees_stored_numbers_and_the_masked_border),
        SCRATCH_TEST(list_3_sees_the_colours_of_a_mosaic),
        SCRATCH_TEST(offsets_and_scales_by_row_and_column),
        SCRATCH_TEST(bad_pixels_are_mended_from_their_own_colour),
        SCRATCH_TEST(a_warp_and_a_trim_are_handed_on),
        SCRATCH_TEST(a_flat_lies_over_the_sensor_under_a_warp),
        SCRATCH_TEST(unknown_opcodes_are_named),
        SCRATCH_TEST(unsound_opcodes_are_refused),
        SCRATCH_TEST(what_follows_a_trim_counts_from_its_corner),
        SCRATCH_TEST(a_gain_lies_over_the_sensor_only_if_it_precedes_the_warp),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

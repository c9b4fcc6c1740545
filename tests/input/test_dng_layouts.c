/* However a DNG stores its numbers, the same numbers come out. */
#include <math.h>

#include "dng_writer.h"
#include "io/frames.h"

enum { WIDTH = 38, HEIGHT = 22, TOP = 3, LEFT = 5, RIGHT = 36, BOTTOM = 21 };

static double number_for(dng_layout layout, int x, int y, int plane)
{
    const uint32_t random = scramble((uint32_t)((y * 4096 + x) * 3 + plane));
    if (layout.compression == LOSSY_JPEG)
        return 20 + 2 * x + 3 * y + 30 * plane;
    return layout.is_float ? ((int)(random % 1000) - 10) / 1024.0 : random >> (32 - layout.bits);
}

static void check_layout(dng_layout layout, int width, int height, int planes, bool masked)
{
    dng *file = new_dng(width, height, planes, layout);
    layout = file->layout;
    for (int i = 0; i < width * height * planes; i++)
        file->numbers[i] = number_for(layout, i / planes % width, i / planes / width, i % planes);
    const int left = masked ? LEFT : 0, top = masked ? TOP : 0;
    if (masked)
        SET(file, raw, SR_TAG_ACTIVE_AREA, LONG, TOP, LEFT, BOTTOM, RIGHT);
    save_dng(file, "a.dng");

    loaded found = load("a.dng");
    assert_int_equal(found.info.width, masked ? RIGHT - LEFT : width);
    assert_int_equal(found.info.height, masked ? BOTTOM - TOP : height);
    assert_int_equal(found.info.channels, planes);
    const double white = layout.is_float ? 1 : ldexp(1, layout.bits) - 1;
    const double tolerance = layout.compression == LOSSY_JPEG      ? 4 / white
                             : layout.is_float || layout.bits > 16 ? 1e-5
                                                                   : 1e-12;
    for (int y = 0; y < found.info.height; y++)
        for (int x = 0; x < found.info.width; x++)
            for (int c = 0; c < planes; c++)
                assert_near(light_at(&found, x, y, c),
                            number_for(layout, x + left, y + top, c) / white, tolerance);
    assert_int_equal(warning_count, 0);
    unload(&found);
}

static void check_in_every_arrangement(dng_layout layout)
{
    for (int variant = 0; variant < 8; variant++) {
        layout.big_endian = scramble((uint32_t)variant) & 1;
        layout.tile_width = variant & 1 ? 16 : 0;
        layout.block_rows = variant & 1 ? 16 : variant & 2 ? 6 : 0;
        layout.planes_apart = variant >= 6;
        check_layout(layout, WIDTH, HEIGHT, variant & 4 ? 3 : 1, variant % 3 == 1);
    }
}

static void whole_numbers_of_8_to_32_bits(void **state)
{
    (void)state;
    const int depths[] = {8, 9, 10, 12, 14, 16, 20, 24, 31, 32};
    for (int i = 0; i < COUNT(depths); i++)
        check_in_every_arrangement((dng_layout){.bits = depths[i]});
}

static void floats_of_16_24_and_32_bits(void **state)
{
    (void)state;
    const int predictors[] = {0, 3, 34894, 34895};
    for (int bits = 16; bits <= 32; bits += 8) {
        check_in_every_arrangement((dng_layout){.bits = bits, .is_float = true});
        for (int i = 0; i < COUNT(predictors); i++)
            check_in_every_arrangement((dng_layout){.bits = bits,
                                                    .is_float = true,
                                                    .compression = DEFLATE,
                                                    .predictor = predictors[i]});
    }
}

static void deflated_whole_numbers(void **state)
{
    (void)state;
    const int predictors[] = {0, 2, 34892, 34893};
    for (int bits = 8; bits <= 32; bits *= 2)
        for (int i = 0; i < COUNT(predictors); i++)
            check_in_every_arrangement(
                (dng_layout){.bits = bits, .compression = DEFLATE, .predictor = predictors[i]});
}

static void lossless_jpeg_in_any_shape(void **state)
{
    (void)state;
    const lossless_options shapes[] = {{.components = 1},
                                       {.components = 2, .restart_rows = 3},
                                       {.components = 4, .rows_per_row = 2},
                                       {.components = 1, .rows_per_row = 2, .predictor = 6}};
    for (int i = 0; i < COUNT(shapes); i++)
        check_in_every_arrangement(
            (dng_layout){.compression = LOSSLESS_JPEG, .lossless = shapes[i]});
}

static void lossy_jpeg(void **state)
{
    (void)state;
    check_in_every_arrangement((dng_layout){.bits = 8, .compression = LOSSY_JPEG});
}

static void jpeg_xl(void **state)
{
    (void)state;
    check_in_every_arrangement((dng_layout){.compression = JPEG_XL});
    check_layout((dng_layout){.compression = JPEG_XL, .bits = 12, .fields = 2}, WIDTH, HEIGHT, 1,
                 true);
    check_layout((dng_layout){.compression = JPEG_XL, .is_float = true}, WIDTH, HEIGHT, 3, false);
}

static void jpeg_xl_of_10_bits_with_levels_of_16(void **state)
{
    (void)state;
    dng *file = new_dng(16, 16, 3, (dng_layout){.compression = JPEG_XL, .bits = 10});
    fill(file, 341);
    SET(file, raw, SR_TAG_WHITE_LEVEL, LONG, 65535, 65535, 65535);
    save_dng(file, "a.dng");
    loaded found = load("a.dng");
    assert_near(light_at(&found, 3, 3, 1), 341.0 / 1023, 2e-5);
    unload(&found);
}

static void containers_and_odd_arrangements(void **state)
{
    (void)state;
    const dng_layout layouts[] = {{.sub_ifd = true},
                                  {.big_tiff = true, .sub_ifd = true},
                                  {.big_tiff = true, .big_endian = true},
                                  {.block_rows = 1},
                                  {.block_rows = 4, .gaps = true},
                                  {.tile_width = 48, .block_rows = 16},
                                  {.fields = 2},
                                  {.fields = 3, .bits = 32}};
    for (int i = 0; i < COUNT(layouts); i++)
        check_layout(layouts[i], WIDTH, HEIGHT, 1, i % 2);
    check_layout((dng_layout){.bits = 14}, 1031, 131, 1, false);
    check_layout((dng_layout){.bits = 32, .is_float = true}, 1031, 17, 3, false);
}

static void plain_files_take_no_memory(void **state)
{
    (void)state;
    for (int bits = 12; bits <= 16; bits += 4) {
        save_dng(new_dng(WIDTH, HEIGHT, 1,
                         (dng_layout){.bits = bits, .block_rows = 1, .big_endian = true}),
                 "a.dng");
        loaded found = load("a.dng");
        assert_int_equal(sr_frames_source(found.frames).held_bytes,
                         bits == 16 ? 0 : 2 * WIDTH * HEIGHT);
        unload(&found);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {SCRATCH_TEST(whole_numbers_of_8_to_32_bits),
                                       SCRATCH_TEST(floats_of_16_24_and_32_bits),
                                       SCRATCH_TEST(deflated_whole_numbers),
                                       SCRATCH_TEST(lossless_jpeg_in_any_shape),
                                       SCRATCH_TEST(lossy_jpeg),
                                       SCRATCH_TEST(jpeg_xl),
                                       SCRATCH_TEST(jpeg_xl_of_10_bits_with_levels_of_16),
                                       SCRATCH_TEST(containers_and_odd_arrangements),
                                       SCRATCH_TEST(plain_files_take_no_memory)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

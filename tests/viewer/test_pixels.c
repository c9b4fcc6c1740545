/* Resampling for the screen, and what the gallery keeps. */
#include <stdlib.h>
#include <string.h>

#include "desk.h"
#include "viewer/draw/paint.h"

enum { SIDE = 600 };

static uint8_t target[SIDE][SIDE][4], stripes[SIDE][SIDE][4];

/* Paints black and white columns, one pixel each, enlarged by `zoom`. */
static void paint_stripes(double left, double zoom, unsigned manner)
{
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            memset(stripes[y][x], x % 2 * 255, 4);
    memset(target, 100, sizeof target);
    const sr_painter painter = {&target[0][0][0], sizeof target[0], 1, {0, 0, SIDE, SIDE}, NULL};
    const sr_plate plate = {SIDE, SIDE, .rgba = &stripes[0][0][0]};
    sr_paint_plate(&painter, &plate, (sr_box){left, 0, SIDE * zoom, SIDE * zoom}, manner);
}

static void enlarged_pixels_are_crisp(void **fixture)
{
    (void)fixture;
    for (int zoom = 1; zoom <= 32; zoom *= 2) {
        const int left = -300 * (zoom - 1);
        paint_stripes(left, zoom, SR_PLATE_CRISP);
        for (int x = 0; x < SIDE; x++)
            assert_int_equal(target[77][x][1], (x - left) / zoom % 2 * 255);
    }
}

static void reduced_pixels_are_means(void **fixture)
{
    (void)fixture;
    paint_stripes(0, 0.5, SR_PLATE_CRISP);
    for (int x = 0; x < SIDE; x++)
        assert_int_equal(target[77][x][1], x < SIDE / 2 ? 128 : 100);
    paint_stripes(0, 2.0 / 3, SR_PLATE_CRISP);
    for (int x = 0; x < 2 * SIDE / 3; x++)
        assert_near(target[77][x][1], x % 4 < 2 ? 85 : 170, 1);
}

static void an_overlay_lets_the_picture_through(void **fixture)
{
    (void)fixture;
    paint_stripes(0, 1, SR_PLATE_OVERLAY);
    assert_int_equal(target[5][10][0], 100);
    assert_int_equal(target[5][11][0], 255);
}

static void fill_sheet(sr_gallery *gallery, sr_subject subject)
{
    for (int row = 0; row < gallery->rows; row++)
        for (int column = 0; column < gallery->columns; column++) {
            sr_tile tile = {.recipe = 1, .scale = 1};
            for (int level = 0; level < SR_TILE_LEVELS; level++)
                assert_true(sr_plate_create(&tile.levels[level], SR_TILE_SIDE >> level,
                                            SR_TILE_SIDE >> level));
            const sr_span place = {column, row, column + 1, row + 1};
            assert_true(sr_gallery_exchange(gallery, subject, place, &tile));
        }
}

static void a_full_gallery_keeps_the_screen_and_the_overview(void **fixture)
{
    (void)fixture;
    const sr_subject merge = {SR_SUBJECT_MERGE, 0}, frame = {SR_SUBJECT_FRAME, 4};
    const sr_orders orders = {.seen = {0, 0, 200, 100}, .density = 1};
    sr_gallery gallery = {0};
    sr_gallery_resize(&gallery, 2048, 1536);
    fill_sheet(&gallery, merge);
    fill_sheet(&gallery, frame);

    sr_gallery_trim(&gallery, &orders, 64 << 20);
    assert_null(sr_gallery_tile(&gallery, frame, 0, 0));
    assert_int_equal(sr_tile_kept_level(sr_gallery_tile(&gallery, merge, 2, 0), 1), 0);

    sr_gallery_trim(&gallery, &orders, 0);
    assert_int_equal(sr_tile_kept_level(sr_gallery_tile(&gallery, merge, 1, 0), 1), 0);
    assert_int_equal(sr_tile_kept_level(sr_gallery_tile(&gallery, merge, 2, 0), 1), 1);
    sr_gallery_reset(&gallery, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(enlarged_pixels_are_crisp),
        cmocka_unit_test(reduced_pixels_are_means),
        cmocka_unit_test(an_overlay_lets_the_picture_through),
        cmocka_unit_test(a_full_gallery_keeps_the_screen_and_the_overview),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Which fitted streaks are believed, and what stands in for the others. */
#include "analysis/shake/zones.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { FRAMES = 2, ZONES = 4, UNTOLD = -1 };

/* Zones lie in a row. Each streak is two dots, its span apart in half pixels. */
static void expect_completed(const int fitted[FRAMES][ZONES], const int right[FRAMES][ZONES])
{
    sr_streak streaks[FRAMES][ZONES];
    const sr_shake shake = {.across.count = ZONES, .down.count = 1, .streaks = streaks[0]};
    for (int frame = 0; frame < FRAMES; frame++)
        for (int zone = 0; zone < ZONES; zone++) {
            const int span = fitted[frame][zone];
            streaks[frame][zone] =
                (sr_streak){span == UNTOLD ? 0 : 2, {{(int16_t)span, 0, 0.5F}, {0, 0, 0.5F}}};
        }
    sr_complete_streaks(&shake, FRAMES);
    for (int frame = 0; frame < FRAMES; frame++)
        for (int zone = 0; zone < ZONES; zone++) {
            assert_true(streaks[frame][zone].count > 0);
            assert_int_equal(streaks[frame][zone].dots[0].x, right[frame][zone]);
        }
}

static void the_nearest_zone_stands_in_and_an_untold_frame_is_sharp(void **state)
{
    (void)state;
    const int fitted[FRAMES][ZONES] = {{4, UNTOLD, UNTOLD, 5}, {UNTOLD, UNTOLD, UNTOLD, UNTOLD}};
    const int right[FRAMES][ZONES] = {{4, 4, 5, 5}, {0, 0, 0, 0}};
    expect_completed(fitted, right);
}

static void blur_that_one_zone_gives_to_all_frames_is_not_believed(void **state)
{
    (void)state;
    const int fitted[FRAMES][ZONES] = {{1, 2, 3, 20}, {6, 7, 8, 24}};
    const int right[FRAMES][ZONES] = {{1, 2, 3, 3}, {6, 7, 8, 8}};
    expect_completed(fitted, right);
}

static void blur_of_one_frame_or_of_all_zones_is_believed(void **state)
{
    (void)state;
    const int of_one_frame[FRAMES][ZONES] = {{1, 2, 3, 2}, {6, 7, 8, 24}};
    const int of_all_zones[FRAMES][ZONES] = {{14, 16, 18, 20}, {18, 20, 22, 24}};
    expect_completed(of_one_frame, of_one_frame);
    expect_completed(of_all_zones, of_all_zones);
}

int main(void)
{
    const struct CMUnitTest cases[] = {
        cmocka_unit_test(the_nearest_zone_stands_in_and_an_untold_frame_is_sharp),
        cmocka_unit_test(blur_that_one_zone_gives_to_all_frames_is_not_believed),
        cmocka_unit_test(blur_of_one_frame_or_of_all_zones_is_believed),
    };
    return cmocka_run_group_tests(cases, NULL, NULL);
}

/* A state and its layout with a made-up burst, and a user at them. There is no worker. */
#ifndef TESTS_VIEWER_DESK_H
#define TESTS_VIEWER_DESK_H

#include "tests/near.h"
#include "viewer/input/keys.h"
#include "viewer/input/pointer.h"

enum { DESK_WIDTH = 4000, DESK_HEIGHT = 3000, DESK_FRAMES = 20, DESK_REFERENCE = 2 };

typedef struct {
    sr_state state;
    sr_layout layout;
} desk;

/* cmocka's set-up and tear-down; the window is 1280 x 720. */
int desk_open(void **fixture);
int desk_close(void **fixture);

#define DESK_TEST(test) cmocka_unit_test_setup_teardown(test, desk_open, desk_close)

void desk_resize(desk *d, int width, int height, double preferred_density);
void desk_hear(desk *d, sr_news news);
void desk_key(desk *d, int key);
void desk_type(desk *d, const char *text);
void desk_move(desk *d, sr_point to);
void desk_wheel(desk *d, int notches);
void desk_click(desk *d, sr_point at, sr_click click);
void desk_drag(desk *d, sr_point from, sr_point to);

/* These click on a button or an option, which must be there. */
void desk_press(desk *d, sr_action action);
void desk_choose(desk *d, sr_control control, int option);

/* Fails the test if there is no such widget. */
const sr_widget *desk_find(const desk *d, sr_widget_kind kind, sr_control control, int index);

bool desk_lies_within(sr_box inner, sr_box outer);

/* No widget overlaps another or the picture, or is cut off. */
void desk_assert_tidy(const desk *d);

/* One key, click, drag or turn of the wheel. */
void desk_act_at_random(desk *d, uint32_t *seed);

#endif

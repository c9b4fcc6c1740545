/* The mouse. Presses and the wheel act where the pointer last moved to. */
#ifndef SR_VIEWER_POINTER_H
#define SR_VIEWER_POINTER_H

#include "viewer/layout/layout.h"

typedef enum {
    SR_CLICK_SINGLE,
    SR_CLICK_DOUBLE,
    SR_CLICK_RIGHT,
    SR_CLICK_CTRL,
    SR_CLICK_SHIFT
} sr_click;

typedef enum {
    SR_CURSOR_ARROW,
    SR_CURSOR_CROSS,
    SR_CURSOR_MOVE,
    SR_CURSOR_ACROSS,
    SR_CURSOR_UPRIGHT,
    SR_CURSOR_COUNT
} sr_cursor;

void sr_pointer_move(sr_state *state, const sr_layout *layout, sr_point to);
void sr_pointer_press(sr_state *state, const sr_layout *layout, sr_click click);
void sr_pointer_release(sr_state *state);

/* Positive notches are away from the user. */
void sr_pointer_wheel(sr_state *state, const sr_layout *layout, int notches);

/* The shape that tells what a drag from here does. */
sr_cursor sr_pointer_cursor(const sr_state *state, const sr_layout *layout);

#endif

/* The keyboard. A key is a lower-case letter, a typed sign or one of the names below, with any of
 * the modifiers. */
#ifndef SR_VIEWER_KEYS_H
#define SR_VIEWER_KEYS_H

#include "viewer/state/state.h"

enum {
    SR_KEY_ESCAPE = 256,
    SR_KEY_ENTER,
    SR_KEY_TAB,
    SR_KEY_BACKSPACE,
    SR_KEY_DELETE,
    SR_KEY_INSERT,
    SR_KEY_HOME,
    SR_KEY_END,
    SR_KEY_PAGE_UP,
    SR_KEY_PAGE_DOWN,
    SR_KEY_LEFT,
    SR_KEY_RIGHT,
    SR_KEY_UP,
    SR_KEY_DOWN,
    SR_KEY_F11,

    SR_SHIFT = 1 << 12,
    SR_CTRL = 1 << 13
};

void sr_key_press(sr_state *state, int key);
void sr_key_release(sr_state *state, int key);

/* Typed text goes to the field in focus, and a number to the slider. Else signs and digits count as
 * keys, wherever the keyboard has them. */
void sr_key_type(sr_state *state, const char *text);

#endif

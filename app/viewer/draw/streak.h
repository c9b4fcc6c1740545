/* How shake spread a point of light in a frame. */
#ifndef SR_VIEWER_DRAW_STREAK_H
#define SR_VIEWER_DRAW_STREAK_H

#include "viewer/draw/text.h"
#include "viewer/state/state.h"

/* A square of `side` in the lower left corner of `room`, with the length beside it. All frames are
 * enlarged alike. Draws nothing for a burst without visible blur. */
void sr_draw_frame_streak(const sr_painter *painter, const sr_state *state, int frame, sr_box room,
                          double side);

#endif

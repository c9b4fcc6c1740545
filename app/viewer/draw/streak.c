#include "viewer/draw/streak.h"

#include <stdio.h>
#include <string.h>

#include "viewer/draw/badge.h"

enum { SIDE = SUPERRES_STREAK_SIDE, MIDDLE = SIDE / 2, LEAST_REACH = 4 };

static const float VISIBLE_BLUR = 1; /* pixels; less is not worth covering a thumbnail for */

void sr_draw_frame_streak(const sr_painter *painter, const sr_state *state, int frame, sr_box room,
                          double side)
{
    int reach = LEAST_REACH;
    bool has_blur = false;
    for (int i = 0; i < sr_state_frame_count(state); i++) {
        has_blur |= state->roll.frames[i].found.report.blur >= VISIBLE_BLUR;
        reach = (int)sr_within(state->roll.frames[i].found.streak_reach + 1, reach, MIDDLE);
    }
    if (!has_blur)
        return;

    const sr_weighing *found = &state->roll.frames[frame].found;
    uint8_t rgba[4 * SIDE * SIDE];
    const sr_plate plate = {2 * reach + 1, 2 * reach + 1, .rgba = rgba};
    for (int y = 0; y < plate.height; y++)
        for (int x = 0; x < plate.width; x++) {
            uint8_t *pixel = rgba + 4 * (y * plate.width + x);
            memset(pixel, (int)sqrt(255.0 * found->streak[MIDDLE - reach + y][MIDDLE - reach + x]),
                   3);
            pixel[3] = 255;
        }
    sr_box line = sr_cut_bottom(&room, side);
    sr_paint_plate(painter, &plate, sr_cut_left(&line, side), SR_PLATE_CRISP);
    char text[32];
    snprintf(text, sizeof text, "Blur %.1f px", found->report.blur);
    sr_draw_tag(painter, sr_cut_bottom(&line, 19), text, SR_INK_WHITE);
}

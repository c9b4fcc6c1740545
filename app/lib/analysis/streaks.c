#include "analysis/streaks.h"

#include <math.h>

#include "engine/rect.h"

enum { LEAST_ZONE = 128, USUAL_ZONE = 240 }; /* pixels */
enum {
    STREAK_ROOM = (1 + 48) * SR_TAP_GROUP,
    INVERSE_ROOM = (1 + 128) * SR_TAP_GROUP
}; /* taps of a panel */

static sr_zone_axis divide(int size, int zone)
{
    const int count = sr_iclamp(size / zone, 1, SR_MOST_ZONES_ALONG);
    const int step = sr_imax(sr_round_down(size / count + 16, 32), 32);
    return (sr_zone_axis){sr_round_down((size - (count - 1) * step) / 2 + 16, 32), step, count};
}

static size_t panels_of(const sr_shake *shake)
{
    return (size_t)sr_panel_count(shake->across) * sr_panel_count(shake->down);
}

size_t sr_lay_out_shake(sr_shake *shake, const sr_mosaic *m, int frames, sr_arena *arena)
{
    const int longer = sr_imax(m->width, m->height);
    const int zone =
        sr_imax(longer / (SR_MOST_ZONES_ALONG + 1), sr_iclamp(longer / 3, LEAST_ZONE, USUAL_ZONE));
    shake->across = divide(m->width, zone);
    shake->down = divide(m->height, zone);
    shake->taps =
        sr_arena_take(arena, sizeof(sr_tap) * panels_of(shake) *
                                 ((size_t)2 * INVERSE_ROOM + (size_t)frames * 2 * STREAK_ROOM));
    return sizeof(sr_streak) * frames * sr_zone_count(shake);
}

sr_filter sr_streak_filter(const sr_shake *shake, int index, int density)
{
    const size_t before =
        (size_t)2 * INVERSE_ROOM + (2 * (size_t)index + density - 1) * STREAK_ROOM;
    return (sr_filter){shake->taps + before * panels_of(shake), shake->across, shake->down,
                       STREAK_ROOM, 0};
}

sr_filter sr_inverse_filter(const sr_shake *shake)
{
    return (sr_filter){shake->taps, shake->across, shake->down, INVERSE_ROOM, 0};
}

sr_filter sr_band_filter(const sr_shake *shake)
{
    sr_filter filter = sr_inverse_filter(shake);
    filter.taps += INVERSE_ROOM * panels_of(shake);
    return filter;
}

sr_moments sr_moments_of(const sr_streak *streak)
{
    sr_moments m = {0};
    for (const sr_dot *dot = streak->dots; dot < streak->dots + streak->count; dot++) {
        const float x = (float)dot->x / 2, y = (float)dot->y / 2;
        m.x += dot->weight * x;
        m.y += dot->weight * y;
        m.xx += dot->weight * x * x;
        m.xy += dot->weight * x * y;
        m.yy += dot->weight * y * y;
    }
    return (sr_moments){m.x, m.y, m.xx - m.x * m.x, m.xy - m.x * m.y, m.yy - m.y * m.y};
}

float sr_streak_length(const sr_streak *streak)
{
    const sr_moments m = sr_moments_of(streak);
    return sqrtf(12 * sr_max((m.xx + m.yy) / 2 + hypotf((m.xx - m.yy) / 2, m.xy), 0));
}

/* The share of a zone's streak at a place. */
static float zone_share(sr_zone_axis axis, int zone, float pixel)
{
    const float at = (pixel - (float)axis.first) / (float)axis.step;
    return sr_max(1 - sr_abs(sr_clamp(at, 0, (float)axis.count - 1) - (float)zone), 0);
}

void sr_draw_streak(const sr_shake *shake, int index, float x, float y, int side, float *weights)
{
    for (int n = 0; n < side * side; n++)
        weights[n] = !shake->found && n == side * side / 2 ? 1 : 0;
    for (int zone = 0; shake->found && zone < sr_zone_count(shake); zone++) {
        const float share = zone_share(shake->across, zone % shake->across.count, x) *
                            zone_share(shake->down, zone / shake->across.count, y);
        const sr_streak *streak = sr_streak_of(shake, index, zone);
        for (const sr_dot *dot = streak->dots; dot < streak->dots + streak->count; dot++)
            for (int n = 0; n < 4; n++) {
                const int column = side / 2 + ((dot->x + n % 2) >> 1);
                const int row = side / 2 + ((dot->y + n / 2) >> 1);
                weights[row * side + column] += share * dot->weight / 4;
            }
    }
}

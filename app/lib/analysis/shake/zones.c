#include "analysis/shake/zones.h"

#include <limits.h>
#include <math.h>

#include "base/statistics.h"
#include "kernels/tuning.h"

static const sr_streak SHARP = {1, {{0, 0, 1}}};

static void forget_zone(const sr_shake *shake, int frames, int zone)
{
    for (int index = 0; index < frames; index++)
        sr_streak_of(shake, index, zone)->count = 0;
}

void sr_forget_streaks(const sr_shake *shake, int frames)
{
    for (int zone = 0; zone < sr_zone_count(shake); zone++)
        forget_zone(shake, frames, zone);
}

/* Infinite if the zone told nothing. */
static float shortest_in_zone(const sr_shake *shake, int frames, int zone)
{
    float shortest = INFINITY;
    for (int index = 0; index < frames; index++) {
        const sr_streak *streak = sr_streak_of(shake, index, zone);
        shortest = streak->count ? sr_min(shortest, sr_streak_length(streak)) : shortest;
    }
    return shortest;
}

/* No witness can refute blur that a fit gives to all frames alike, as it may among clipped lights.
 * So a zone in which even the sharpest frame is far worse than elsewhere tells nothing. */
static void forget_stray_zones(const sr_shake *shake, int frames)
{
    float told[SR_MOST_ZONES];
    int count = 0;
    for (int zone = 0; zone < sr_zone_count(shake); zone++) {
        told[count] = shortest_in_zone(shake, frames, zone);
        count += isfinite(told[count]) != 0;
    }
    const float most = count ? 2 * sr_quantile(told, count, 0.4f) + SR_RESTORE_FROM : INFINITY;
    for (int zone = 0; zone < sr_zone_count(shake); zone++)
        if (shortest_in_zone(shake, frames, zone) > most)
            forget_zone(shake, frames, zone);
}

static const sr_streak *nearest_known(const sr_shake *shake, int index, int zone, const bool *known)
{
    const sr_streak *nearest = &SHARP;
    const int columns = shake->across.count;
    for (int other = 0, least = INT_MAX; other < sr_zone_count(shake); other++) {
        const int x = other % columns - zone % columns, y = other / columns - zone / columns;
        if (known[other] && x * x + y * y < least) {
            least = x * x + y * y;
            nearest = sr_streak_of(shake, index, other);
        }
    }
    return nearest;
}

static void fill_untold_zones(const sr_shake *shake, int index)
{
    bool known[SR_MOST_ZONES];
    for (int zone = 0; zone < sr_zone_count(shake); zone++)
        known[zone] = sr_streak_of(shake, index, zone)->count > 0;
    for (int zone = 0; zone < sr_zone_count(shake); zone++)
        if (!known[zone])
            *sr_streak_of(shake, index, zone) = *nearest_known(shake, index, zone, known);
}

void sr_complete_streaks(const sr_shake *shake, int frames)
{
    forget_stray_zones(shake, frames);
    for (int index = 0; index < frames; index++)
        fill_untold_zones(shake, index);
}

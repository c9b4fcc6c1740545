#include "engine/arena.h"

#include <string.h>

#include "engine/rect.h"

enum { ALIGNMENT = 256, LINE_FLOATS = 16 };

sr_arena *sr_during(sr_arena *arena, sr_life life)
{
    arena->life = life;
    return arena;
}

/* The lowest place that nothing else holds meanwhile. */
static size_t lease(sr_arena *arena, size_t bytes)
{
    const sr_life life = arena->life;
    sr_lease *const end = arena->leases + arena->lease_count++;
    size_t start = arena->used;
    for (const sr_lease *other = arena->leases; other < end; other++)
        if (other->life.first < life.end && life.first < other->life.end &&
            other->start < start + bytes)
            start = sr_larger(start, other->end);
    sr_lease *slot = arena->leases;
    while (slot < end && slot->start <= start)
        slot++;
    memmove(slot + 1, slot, (size_t)(end - slot) * sizeof *slot);
    *slot = (sr_lease){start, start + bytes, life};
    return start;
}

void *sr_arena_take(sr_arena *arena, size_t bytes)
{
    bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    const bool passes = arena->life.end > 0 && arena->lease_count < SR_MOST_LEASES;
    const size_t start = passes               ? lease(arena, bytes)
                         : arena->lease_count ? arena->peak
                                              : arena->used;
    if (!passes)
        arena->used = start + bytes;
    arena->peak = sr_larger(arena->peak, start + bytes);
    return arena->memory ? arena->memory + start : NULL;
}

/* An odd number of cache lines, so that rows and planes do not compete for the same cache sets. */
static int odd_lines(int floats)
{
    return sr_round_up(floats, LINE_FLOATS) | LINE_FLOATS;
}

sr_planes sr_arena_cover(sr_arena *arena, superres_rect points, int count)
{
    const int before = sr_round_up(-points.x, LINE_FLOATS);
    const int stride = odd_lines(before + points.x + points.width);
    const int plane = odd_lines(stride * points.height);
    float *memory = sr_arena_take(arena, (size_t)count * plane * sizeof(float));
    return sr_moved((sr_planes){memory, stride, plane}, before, -points.y, 0);
}

sr_planes sr_arena_planes(sr_arena *arena, int width, int height, int rim, int count)
{
    return sr_arena_cover(arena, sr_grown((superres_rect){0, 0, width, height}, rim), count);
}

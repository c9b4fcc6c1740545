#include "engine/arena.h"

#include "engine/rect.h"

enum { ALIGNMENT = 256, LINE_FLOATS = 16 };

void *sr_arena_take(sr_arena *arena, size_t bytes)
{
    char *part = arena->memory ? arena->memory + arena->used : NULL;
    arena->used += (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (arena->used > arena->peak)
        arena->peak = arena->used;
    return part;
}

/* An odd number of cache lines, so that rows and planes do not compete for the same cache sets. */
static int odd_lines(int floats)
{
    return sr_round_up(floats, LINE_FLOATS) | LINE_FLOATS;
}

sr_planes sr_arena_planes(sr_arena *arena, int width, int height, int rim, int count)
{
    const int before = sr_round_up(rim, LINE_FLOATS), stride = odd_lines(before + width + rim);
    const int plane = odd_lines(stride * (height + 2 * rim)), corner = rim * stride + before;
    float *memory = sr_arena_take(arena, (size_t)count * plane * sizeof(float));
    return (sr_planes){memory ? memory + corner : NULL, stride, plane};
}

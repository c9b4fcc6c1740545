/* Hands out parts of one block of device memory, and overlays those that are never needed at the
 * same time. Without a block it only measures, so the code that lays buffers out is also the code
 * that plans for them. */
#ifndef SR_ENGINE_ARENA_H
#define SR_ENGINE_ARENA_H

#include <stddef.h>
#include <superres/types.h>

#include "kernels/planes.h"

/* The steps from `first` up to, but without, `end`. All zero is for as long as the arena lasts. */
typedef struct {
    int first, end;
} sr_life;

typedef struct {
    size_t start, end; /* bytes */
    sr_life life;
} sr_lease;

enum { SR_MOST_LEASES = 128 };

typedef struct {
    char *memory;
    size_t used; /* bytes below which nothing more is placed */
    size_t peak;
    sr_life life; /* of what is taken next */
    int lease_count;
    sr_lease leases[SR_MOST_LEASES]; /* by their start */
} sr_arena;

static inline size_t sr_larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline size_t sr_smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Gives this life to all that is taken from now on. Returns the arena. */
sr_arena *sr_during(sr_arena *arena, sr_life life);

void *sr_arena_take(sr_arena *arena, size_t bytes);

/* `count` planes that hold these points. Point (0, 0) is their origin, and must be among them. */
sr_planes sr_arena_cover(sr_arena *arena, superres_rect points, int count);

/* `count` planes of `width` x `height` points, with `rim` more on each side. */
sr_planes sr_arena_planes(sr_arena *arena, int width, int height, int rim, int count);

/* As sr_planes_from, also for planes that were only measured or are not there. */
static inline sr_planes sr_moved(sr_planes planes, int x, int y, int plane)
{
    return planes.origin ? sr_planes_from(planes, x, y, plane) : planes;
}

#endif

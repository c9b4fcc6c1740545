/* Hands out consecutive parts of one block of device memory. Without a block it only measures, so
 * the code that lays buffers out is also the code that plans for them. */
#ifndef SR_ENGINE_ARENA_H
#define SR_ENGINE_ARENA_H

#include <stddef.h>

#include "kernels/planes.h"

typedef struct {
    char *memory;
    size_t used, peak; /* bytes; lowering `used` frees what was taken last */
} sr_arena;

static inline size_t sr_larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline size_t sr_smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

void *sr_arena_take(sr_arena *arena, size_t bytes);

/* `count` planes of `width` x `height` points, with `rim` more on each side. */
sr_planes sr_arena_planes(sr_arena *arena, int width, int height, int rim, int count);

#endif

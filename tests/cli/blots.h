#ifndef TESTS_CLI_BLOTS_H
#define TESTS_CLI_BLOTS_H

#include "bench/simulator/scene.h"

#include <math.h>
#include <stdint.h>

/* Coloured blots without end, so that no two places look alike. Quick to paint. */
static inline sim_color scene_blots(float x, float y)
{
    const uint32_t cell =
        (uint32_t)(int32_t)floorf(x / 7) * 73856093U ^ (uint32_t)(int32_t)floorf(y / 7) * 19349663U;
    const uint32_t hash = (cell ^ cell >> 13) * 2654435761U;
    const float level = 0.05f + 0.4f * (float)(hash >> 24) / 255;
    return (sim_color){level * (0.7f + 0.3f * (float)(hash >> 16 & 255) / 255), level, level};
}

#endif

/* Shapes, textures and lettering for painting scenes point by point. */
#ifndef SCENE_BRUSHES_H
#define SCENE_BRUSHES_H

#include "bench/simulator/random.h"
#include "bench/simulator/scene.h"

#include <math.h>
#include <stdbool.h>

/* floorf is a library call on the oldest x86-64 processors, and these are the hottest lines. */
static inline int brush_floor(float value)
{
    const int toward_zero = (int)value;
    return toward_zero - (value < (float)toward_zero);
}

/* The place of `value` within its period, from 0 to `period`. */
static inline float brush_wrap(float value, float period)
{
    return value - period * (float)brush_floor(value / period);
}

static inline bool brush_between(float value, float low, float high)
{
    return value >= low && value < high;
}

/* From 0 to 1, constant over each unit square. */
static inline float brush_tiles(uint64_t key, float x, float y)
{
    return sim_uniform(key, (int64_t)brush_floor(y) * 1000003 + brush_floor(x));
}

/* From 0 to 1, smooth, with features about one unit wide. */
float brush_noise(uint64_t key, float x, float y);

/* As brush_noise, plus finer and fainter copies. */
float brush_fractal(uint64_t key, float x, float y, int octaves);

/* Whether (x, y) is on the line from (x0, y0) to (x1, y1), drawn with a round pen. */
bool brush_line(float x, float y, float x0, float y0, float x1, float y1, float width);

/* Whether (x, y) is on a line of capital letters, `height` tall and centred on the origin. */
bool brush_text(const char *text, float x, float y, float height);

#endif

/* Local tone: each node of a coarse grid has its own curve of gain against brightness, and a pixel
 * blends those around it. The grid is made once for the whole picture, by color/local_tone.c, so a
 * pixel depends on no other. */
#ifndef SR_KERNELS_LOCAL_TONE_H
#define SR_KERNELS_LOCAL_TONE_H

#include "kernels/color.h"

/* Where pixels lie on a grid: (x, y) at column u[0] + u[1] * x + u[2] * y, and likewise row v. */
typedef struct {
    int32_t columns, rows;
    float u[3], v[3];
} sr_placement;

/* The four nodes around a pixel, and how far it lies toward the right and lower ones. */
typedef struct {
    int nodes[4];
    float right, down;
} sr_among;

SR_INLINE sr_among sr_place_pixel(SR_CONSTANT sr_placement *p, int x, int y)
{
    const float at_x = (float)x, at_y = (float)y;
    const float u = sr_clamp(p->u[0] + p->u[1] * at_x + p->u[2] * at_y, 0, (float)(p->columns - 1));
    const float v = sr_clamp(p->v[0] + p->v[1] * at_x + p->v[2] * at_y, 0, (float)(p->rows - 1));
    const int left = (int)u, right = sr_imin(left + 1, p->columns - 1);
    const int upper = (int)v * p->columns, lower = sr_imin((int)v + 1, p->rows - 1) * p->columns;
    const sr_among among = {{upper + left, upper + right, lower + left, lower + right},
                            u - (float)left,
                            v - (float)(int)v};
    return among;
}

/* Value `which` of the `each` that a node has. */
SR_INLINE float sr_blend_nodes(SR_GLOBAL const float *values, int each, int which,
                               const sr_among *among)
{
    const int *n = among->nodes;
    return sr_mix(sr_mix(values[each * n[0] + which], values[each * n[1] + which], among->right),
                  sr_mix(values[each * n[2] + which], values[each * n[3] + which], among->right),
                  among->down);
}

enum { SR_TONE_LEVELS = 48, SR_LEVELS_PER_STOP = 2 };

typedef struct {
    SR_GLOBAL const float *stops; /* of gain, [row][column][level]; NULL for none */
    sr_placement placement;
    float darkest; /* the brightness of level 0, in stops */
    int32_t unused;
} sr_tone_map;

/* In stops, of the working space. A strong colour counts for more than its luminance, since it
 * clips sooner. */
SR_INLINE float sr_tone_brightness(sr_rgb c)
{
    return sr_log2(sr_max(0.15f * c.r + 0.3f * c.g + 0.05f * c.b + 0.5f * sr_brightest(c), 1e-20f));
}

SR_INLINE void sr_apply_local_tone(SR_CONSTANT sr_tone_map *map, int x, int y,
                                   float rgb[3][SR_LANES])
{
    SR_EACH_LANE (lane) {
        const sr_among among = sr_place_pixel(&map->placement, x + lane, y);
        const float above = sr_tone_brightness(sr_lane_color(rgb, lane)) - map->darkest;
        const float level = sr_clamp(above * SR_LEVELS_PER_STOP, 0, SR_TONE_LEVELS - 1.001f);
        const float gain =
            sr_exp2(sr_mix(sr_blend_nodes(map->stops, SR_TONE_LEVELS, (int)level, &among),
                           sr_blend_nodes(map->stops, SR_TONE_LEVELS, (int)level + 1, &among),
                           level - (float)(int)level));
        SR_UNROLL
        for (int c = 0; c < 3; c++)
            rgb[c][lane] *= gain;
    }
}

/* All of colour and tone, for the run that starts at pixel (x, y). */
SR_INLINE void sr_apply_color(SR_CONSTANT sr_color_transform *color, SR_CONSTANT sr_tone_map *map,
                              int x, int y, float rgb[3][SR_LANES])
{
    sr_to_working(color, rgb);
    if (map->stops)
        sr_apply_local_tone(map, x, y, rgb);
    sr_to_output(color, rgb);
}

#endif

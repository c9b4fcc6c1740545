/* What the simulated camera looks at. Positions are in sensor pixels, a pixel covering 0 to 1;
 * a scene goes on for ever in every direction. */
#ifndef SIM_SCENE_H
#define SIM_SCENE_H

#include <stdbool.h>

/* Linear sRGB. An exposure of 1 clips green at 1. */
typedef struct sim_color {
    float red, green, blue;
} sim_color;

/* A ball that crosses the scene. */
typedef struct sim_mover {
    float x, y;             /* its centre in frame 0 */
    float speed_x, speed_y; /* pixels a frame */
    float radius;
    sim_color color;
    float opacity;
    int stripes; /* white segments, which turn as it rolls */
} sim_mover;

/* Something in front of the backdrop, with gaps. */
typedef struct sim_layer {
    bool (*paint)(float x, float y, sim_color *color); /* false in a gap */
    float nearness; /* it moves by this many of a shot's steps, and the backdrop by none */
    float sway;     /* pixels by which wind bends it at most, differently in every place */
} sim_layer;

/* Repeated without end, every other copy mirrored. */
typedef struct sim_photograph {
    sim_color *pixels; /* rows without padding; a scene borrows them */
    int width, height;
    float density; /* its pixels to a sensor pixel, each way; at most 4 */
} sim_photograph;

enum { SIM_MAX_MOVERS = 16, SIM_MAX_LAYERS = 4 };

typedef struct sim_scene {
    /* The backdrop. Painters are called from many threads. */
    sim_color (*paint)(float x, float y);
    sim_photograph photograph; /* takes the place of `paint`, if it has pixels */
    float turn;                /* degrees a frame about the pole, from x toward y */
    float pole_x, pole_y;
    int mover_count;
    sim_mover movers[SIM_MAX_MOVERS]; /* on the backdrop */

    int layer_count;
    sim_layer layers[SIM_MAX_LAYERS]; /* from far to near; they do not turn */
} sim_scene;

static inline sim_color sim_grey(float level)
{
    return (sim_color){level, level, level};
}

static inline sim_color sim_shade(sim_color color, float gain)
{
    return (sim_color){color.red * gain, color.green * gain, color.blue * gain};
}

/* `share` of `over` on top of `under`; the share is held to 0..1. */
static inline sim_color sim_blend(sim_color under, sim_color over, float share)
{
    const float t = share < 0 ? 0 : share > 1 ? 1 : share;
    return (sim_color){under.red + t * (over.red - under.red),
                       under.green + t * (over.green - under.green),
                       under.blue + t * (over.blue - under.blue)};
}

#endif

/* What the simulated camera looks at. Positions are in sensor pixels, a pixel covering 0 to 1;
 * a scene goes on for ever in every direction. */
#ifndef SIM_SCENE_H
#define SIM_SCENE_H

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

enum { SIM_MAX_MOVERS = 16 };

typedef struct sim_scene {
    sim_color (*paint)(float x, float y); /* called from many threads */
    int mover_count;
    sim_mover movers[SIM_MAX_MOVERS];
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

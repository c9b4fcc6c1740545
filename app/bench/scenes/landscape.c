#include "bench/scenes/brushes.h"
#include "bench/scenes/scenes.h"

enum {
    STAR_SPACING = 14,
    TREE_SPACING = 240,
    TREE_FORKS = 6,
    GROVE_HEIGHT = 260,
    POST_SPACING = 150
};

/* Keys of the textures. */
enum { STARS = 600, GLOW = 700, BARK = 800, FOLIAGE = 900, ROCK = 1000, PAINT = 1100 };

/* One star to a square, clear of its sides. A star that is four times as bright is a fifth as
 * common. */
sim_color scene_stars(float x, float y)
{
    const float u = x / STAR_SPACING, v = y / STAR_SPACING, radius = 0.8F;
    const float glow = 0.6F + 0.8F * brush_fractal(GLOW, x / 160, y / 110, 3);
    const sim_color sky = sim_shade((sim_color){0.016F, 0.022F, 0.036F}, glow);
    const float dx =
        brush_wrap(x, STAR_SPACING) - 1 - (STAR_SPACING - 2) * brush_tiles(STARS, u, v);
    const float dy =
        brush_wrap(y, STAR_SPACING) - 1 - (STAR_SPACING - 2) * brush_tiles(STARS + 1, u, v);
    const float core = 1 - (dx * dx + dy * dy) / (radius * radius);
    if (core <= 0)
        return sky;
    const float light = core * 0.06F * powf(brush_tiles(STARS + 2, u, v) + 0.004F, -0.86F);
    const sim_color tint = sim_blend((sim_color){1.3F, 0.95F, 0.55F},
                                     (sim_color){0.7F, 0.95F, 1.4F}, brush_tiles(STARS + 3, u, v));
    return (sim_color){sky.red + light * tint.red, sky.green + light * tint.green,
                       sky.blue + light * tint.blue};
}

/* Whether (x, up), counted from the foot of a bough, is on it or on what grows from it. */
// NOLINTNEXTLINE(misc-no-recursion): as deep as TREE_FORKS
static bool bough(uint64_t key, float x, float up, float lean, float length, int forks)
{
    if (x * x + up * up > 14 * length * length)
        return false;
    const float run = length * sinf(lean), rise = length * cosf(lean);
    if (brush_line(x, up, 0, 0, run, rise, 0.9F + 0.14F * (float)(forks * forks)))
        return true;
    for (int side = 0; side < 2 && forks > 0; side++) {
        const uint64_t child = sim_key(key, side);
        const float spread = (side ? 1.0F : -1.0F) * (0.2F + 0.5F * sim_uniform(child, 2));
        if (bough(child, x - run, up - rise, lean + spread,
                  length * (0.62F + 0.12F * sim_uniform(child, 3)), forks - 1))
            return true;
    }
    return false;
}

static bool tree(float x, float up, float trunk)
{
    return bough(sim_key(BARK, brush_floor(x / TREE_SPACING)),
                 brush_wrap(x, TREE_SPACING) - TREE_SPACING / 2.0F, up, 0, trunk, TREE_FORKS);
}

static sim_color bark(float x, float y)
{
    return sim_shade((sim_color){0.09F, 0.06F, 0.04F}, 0.3F + brush_noise(BARK, x / 1.5F, y / 4));
}

bool layer_branches(float x, float y, sim_color *color)
{
    if (!tree(x + 30, brush_wrap(-y, GROVE_HEIGHT), 64))
        return false;
    *color = bark(x, y);
    return true;
}

bool layer_leaves(float x, float y, sim_color *color)
{
    const float leaves = brush_fractal(FOLIAGE, x / 4, y / 3, 2);
    if (brush_noise(FOLIAGE + 2, x / 70, y / 60) + 0.5F * leaves < 0.75F)
        return false;
    const float light = 2.4F * brush_fractal(FOLIAGE + 3, x / 5, y / 4, 3) - 0.7F;
    *color = sim_blend((sim_color){0.01F, 0.04F, 0.01F}, (sim_color){0.26F, 0.42F, 0.05F}, light);
    return true;
}

bool layer_fence(float x, float y, sim_color *color)
{
    const bool post = brush_wrap(x, POST_SPACING) < 26;
    if (!post && fabsf(y - 410) > 9)
        return false;
    const float grain =
        post ? brush_fractal(PAINT, x / 2, y / 9, 3) : brush_fractal(PAINT, x / 9, y / 2, 3);
    *color = sim_blend((sim_color){0.1F, 0.06F, 0.03F}, (sim_color){0.25F, 0.5F, 0.55F},
                       4 * grain - 1.2F);
    return true;
}

bool layer_ridge(float x, float y, sim_color *color)
{
    if (y > RIDGE_LINE - 35 && y > RIDGE_LINE + 70 * (brush_fractal(ROCK, x / 120, 0, 5) - 0.5F)) {
        const float light = 2.5F * brush_fractal(ROCK + 8, x / 16, y / 9, 4) - 0.7F;
        *color = sim_blend((sim_color){0.004F, 0.005F, 0.004F}, (sim_color){0.07F, 0.062F, 0.05F},
                           light);
        return true;
    }
    if (!tree(x, RIDGE_LINE + 25 - y, 48))
        return false;
    *color = sim_shade(bark(x, y), 0.1F);
    return true;
}

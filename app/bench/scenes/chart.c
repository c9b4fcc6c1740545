#include "bench/scenes/brushes.h"
#include "bench/scenes/scenes.h"

#include <stddef.h>

static const sim_color paper = {0.62F, 0.62F, 0.62F}, ink = {0.03F, 0.03F, 0.03F};

/* Each of the four panels is painted about its own centre. */
enum { PANEL_HALF_WIDTH = 115, PANEL_HALF_HEIGHT = 135 };

static sim_color reading_test(float x, float y)
{
    static const char *const lines[] = {"FOCUS",
                                        "QUAYSIDE",
                                        "JIB AND MIZZEN",
                                        "VEXED GULLS WATCH",
                                        "SIX BOXES OF KIPPERS",
                                        "A BRISK WIND FROM THE WEST",
                                        "HIGH WATER AT A QUARTER TO FIVE",
                                        "THE FERRY LEAVES FROM THE NORTH PIER",
                                        "ONE FRAME ALONE CANNOT READ A LINE AS SMALL AS THIS"};
    float height = 24, top = -PANEL_HALF_HEIGHT + 15;
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
        if (brush_text(lines[i], x, y - top - height / 2, height))
            return ink;
        top += height + 16;
        height *= 0.77F;
    }
    return paper;
}

/* Hues across, from pale to dark down the rows, over a row of greys. */
static sim_color color_patches(float x, float y)
{
    const float u = (x + PANEL_HALF_WIDTH) / (PANEL_HALF_WIDTH / 3.0F);
    const float v = (y + PANEL_HALF_HEIGHT) / (PANEL_HALF_HEIGHT / 2.5F);
    if (fabsf(brush_wrap(u, 1) - 0.5F) > 0.44F || fabsf(brush_wrap(v, 1) - 0.5F) > 0.45F)
        return ink;
    const float column = (float)brush_floor(u), row = (float)brush_floor(v);
    if (row > 3)
        return sim_grey(0.8F * exp2f(-column));
    const float hue = column * (float)M_PI / 3, depth = 0.45F + 0.15F * row;
    const sim_color color = {1 + depth * cosf(hue), 1 + depth * cosf(hue - 2.094F),
                             1 + depth * cosf(hue + 2.094F)};
    return sim_shade(color, 0.45F * exp2f(-0.8F * row));
}

/* Rings that reach one cycle a sensor pixel in the corners. */
static sim_color zone_plate(float x, float y)
{
    const float corner = hypotf(PANEL_HALF_WIDTH, PANEL_HALF_HEIGHT);
    return sim_grey(0.35F + 0.25F * cosf((float)M_PI * (x * x + y * y) / corner));
}

/* Slanted bars, ever finer, in grey and in three pairs of colours. */
static sim_color bars(float x, float y)
{
    static const sim_color pairs[4][2] = {{{0.6F, 0.6F, 0.6F}, {0.04F, 0.04F, 0.04F}},
                                          {{0.6F, 0.08F, 0.06F}, {0.6F, 0.6F, 0.6F}},
                                          {{0.06F, 0.12F, 0.55F}, {0.6F, 0.5F, 0.06F}},
                                          {{0.08F, 0.45F, 0.1F}, {0.04F, 0.04F, 0.04F}}};
    const int row = brush_floor(2 * y / PANEL_HALF_HEIGHT + 2) & 3;
    const float along = x + 0.09F * y + PANEL_HALF_WIDTH + 20;
    return pairs[row][brush_floor(along * along / 450) & 1];
}

sim_color scene_chart(float x, float y)
{
    /* Copies of the chart are staggered, so that a large frame is no repeating pattern. */
    const float row = (float)brush_floor(y / SCENE_HEIGHT);
    const float u = brush_wrap(x + 137 * row * row, SCENE_WIDTH) - SCENE_WIDTH / 2.0F;
    const float v = brush_wrap(y, SCENE_HEIGHT) - SCENE_HEIGHT / 2.0F;
    /* The hub is finer than any camera resolves, and than the plate can hold. */
    if (u * u + v * v < 18 * 18)
        return sim_grey(STAR_MEAN);
    if (u * u + v * v < STAR_RADIUS * STAR_RADIUS)
        return sim_grey(STAR_MEAN + STAR_AMPLITUDE * cosf(STAR_CYCLES * atan2f(v, u)));
    const float panel_x = u - copysignf(340, u), panel_y = v - copysignf(155, v);
    if (fabsf(panel_x) < PANEL_HALF_WIDTH && fabsf(panel_y) < PANEL_HALF_HEIGHT) {
        if (v < 0)
            return u < 0 ? reading_test(panel_x, panel_y) : color_patches(panel_x, panel_y);
        return u < 0 ? zone_plate(panel_x, panel_y) : bars(panel_x, panel_y);
    }
    if (brush_text("SUPERRES", u, v + 260, 30))
        return ink;
    return sim_grey(0.1F + 0.25F * brush_fractal(1, x / 12, y / 12, 3));
}

#include "bench/scenes/houses.h"

#include "bench/scenes/brushes.h"

enum { PLOT_WIDTH = 112, SHOP_HEIGHT = 58, FLOOR_HEIGHT = 44, ROOF_HEIGHT = 50 };

typedef enum { PLASTER, BRICK, BOARDS } cladding;
typedef enum { TILED_ROOF, POINTED_GABLE, STEPPED_GABLE } roof_shape;

typedef struct {
    const char *sign;
    sim_color wall, accent;
    cladding cladding;
    roof_shape roof;
    int floors;
} design;

typedef struct {
    const design *design;
    uint64_t key;
    float half_width, eaves;
} house;

static const design designs[] = {
    {"SHIP CHANDLER", {0.10F, 0.25F, 0.44F}, {0.02F, 0.04F, 0.11F}, BOARDS, TILED_ROOF, 3},
    {"BOOKS AND MAPS", {0.72F, 0.42F, 0.07F}, {0.02F, 0.12F, 0.07F}, PLASTER, POINTED_GABLE, 4},
    {"HARBOUR OFFICE", {0.38F, 0.10F, 0.05F}, {0.02F, 0.05F, 0.04F}, BRICK, STEPPED_GABLE, 4},
    {"BAKERY AND CAFE", {0.70F, 0.63F, 0.48F}, {0.36F, 0.03F, 0.03F}, PLASTER, TILED_ROOF, 3},
    {"FRESH FISH DAILY", {0.13F, 0.36F, 0.31F}, {0.02F, 0.07F, 0.2F}, BOARDS, POINTED_GABLE, 3},
    {"HOTEL NEPTUNE", {0.70F, 0.25F, 0.13F}, {0.03F, 0.10F, 0.12F}, PLASTER, TILED_ROOF, 4},
    {"SAILS AND ROPE", {0.24F, 0.11F, 0.07F}, {0.03F, 0.14F, 0.08F}, BRICK, STEPPED_GABLE, 3},
    {"CLOCK REPAIRS", {0.74F, 0.56F, 0.2F}, {0.05F, 0.12F, 0.3F}, PLASTER, TILED_ROOF, 3},
    {"TEA AND SPICES", {0.46F, 0.05F, 0.04F}, {0.03F, 0.03F, 0.03F}, BOARDS, POINTED_GABLE, 4},
};

static const sim_color white_paint = {0.8F, 0.78F, 0.72F}, gilding = {0.85F, 0.7F, 0.36F};

/* Courses of blocks, each row offset by half a block. */
static sim_color masonry(uint64_t key, sim_color color, float x, float up)
{
    const float course = up / 2.7F, block = x / 6.5F + 0.5F * (float)brush_floor(course);
    if (brush_wrap(course, 1) < 0.2F || brush_wrap(block, 1) < 0.09F)
        return (sim_color){0.46F, 0.39F, 0.31F};
    return sim_shade(color, 0.6F + 0.75F * brush_tiles(key, block, course));
}

static sim_color wall(const house *home, float x, float up)
{
    sim_color color = home->design->wall;
    if (home->design->cladding == BRICK)
        color = masonry(home->key, color, x, up);
    else if (home->design->cladding == BOARDS)
        color = sim_shade(color, brush_wrap(up, 3.1F) > 2.5F
                                     ? 0.45F
                                     : 0.9F + 0.25F * brush_noise(home->key, x / 14, up / 1.2F));
    return sim_shade(color, 0.78F + 0.4F * brush_fractal(home->key, x / 9, up / 22, 4));
}

static sim_color roof_tiles(const house *home, float x, float up)
{
    const float column = x / 3.2F, wave = sinf(2 * (float)M_PI * column);
    const float row = (up + 0.5F * wave) / 3.6F;
    const sim_color clay = home->design->cladding == BOARDS ? (sim_color){0.09F, 0.1F, 0.13F}
                                                            : (sim_color){0.44F, 0.13F, 0.05F};
    const float lip = brush_wrap(row, 1) > 0.78F ? 0.3F : 1;
    return sim_shade(clay,
                     lip * (0.7F + 0.22F * wave + 0.5F * brush_tiles(home->key, column, row)));
}

/* Glass that mirrors the sky, with curtains behind it. (x, up) is from the window's centre. */
static sim_color pane(uint64_t key, float x, float up)
{
    const float gleam = brush_noise(key, (x + up) / 9, (x - up) / 30) * (0.55F + up / 30);
    sim_color glass = {0.012F, 0.016F, 0.022F};
    if (fabsf(x) > 2 + 7 * sim_uniform(key, 0) - up / 7)
        glass = sim_shade((sim_color){0.3F, 0.28F, 0.23F}, 0.8F + 0.35F * sinf(3.6F * x));
    return sim_blend(glass, (sim_color){0.2F, 0.33F, 0.52F}, gleam);
}

static bool flower_box(uint64_t key, float x, float up, sim_color *color)
{
    static const sim_color petals[] = {
        {0.75F, 0.03F, 0.04F}, {0.8F, 0.2F, 0.4F}, {0.85F, 0.6F, 0.05F}};
    if (fabsf(up + 13.5F) > 6 || sim_uniform(key, 1) > 0.4F)
        return false;
    const float leaves = brush_noise(key, x / 1.3F, up / 1.3F);
    if (x * x / 100 + (up + 13.5F) * (up + 13.5F) / 16 > 0.4F + leaves)
        return false;
    *color = brush_noise(key + 1, x / 1.1F, up / 1.1F) > 0.62F
                 ? petals[key % 3]
                 : sim_shade((sim_color){0.07F, 0.2F, 0.03F}, 0.2F + 1.3F * leaves);
    return true;
}

/* A window about its centre, over the wall's colour. The sun is at the upper left. */
static sim_color window(const house *home, uint64_t key, float x, float up, sim_color color)
{
    const float side = fabsf(x), rise = fabsf(up);
    if (flower_box(key, x, up, &color))
        return color;
    if (side < 6.6F && rise < 12) {
        const bool bar = side < 0.55F || fabsf(rise - 4) < 0.35F;
        return sim_shade(bar ? white_paint : pane(key, x, up), up > 10 || x < -5.4F ? 0.45F : 1);
    }
    if ((side < 8 && rise < 13.4F) || (side < 9.5F && brush_between(rise, 13.4F, 15)))
        return white_paint;
    if (home->design->cladding == PLASTER && side < 13.5F && rise < 13) {
        const bool gap = brush_between(side, 9, 12.5F) && rise < 12 && brush_wrap(up, 1.7F) < 0.7F;
        return sim_shade(home->design->accent, gap ? 0.5F : 2);
    }
    return fabsf(x - 1.5F) < 9.5F && brush_between(up, -17.5F, 13) ? sim_shade(color, 0.5F) : color;
}

static sim_color shop(const house *home, float x, float up)
{
    const sim_color accent = home->design->accent;
    const float inset = home->half_width - fabsf(x);
    if (inset < 5 || up > 54)
        return wall(home, x, up);
    if (up > 41) {
        const bool border = fabsf(fabsf(up - 47.5F) - 5.2F) < 0.25F;
        return border || brush_text(home->design->sign, x, 47.5F - up, 5) ? gilding : accent;
    }
    const float stripe = x / (2.2F + (41 - up) * 0.012F);
    if (up > 29.5F - 1.5F * fabsf(sinf((float)M_PI * stripe)))
        return sim_shade(brush_floor(stripe) & 1 ? white_paint : sim_shade(accent, 1.8F),
                         up < 32 ? 0.7F : 1.35F - up / 90);
    const float shadow = up > 21 ? 0.4F : 1, bay = brush_wrap(x + 11, 22);
    if (up < 6 || bay < 2 || inset < 8)
        return sim_shade(accent, 1.5F * shadow);
    const float wares = brush_tiles(home->key, x / 1.8F, up / 7);
    const bool stocked = brush_wrap(up, 7) < 2.5F + 3 * wares;
    const sim_color goods =
        sim_blend((sim_color){0.5F, 0.2F, 0.04F}, (sim_color){0.1F, 0.2F, 0.22F},
                  brush_tiles(home->key + 1, x / 1.8F, up / 7));
    return sim_shade(stocked ? sim_shade(goods, 0.3F + wares) : (sim_color){0.04F, 0.025F, 0.015F},
                     shadow);
}

static sim_color upper_floors(const house *home, float x, float up)
{
    const float bay_width = (2 * home->half_width - 12) / 3, above_shop = up - SHOP_HEIGHT;
    const int bay = brush_floor(x / bay_width + 1.5F),
              floor = brush_floor(above_shop / FLOOR_HEIGHT);
    const float height = above_shop - (float)(floor * FLOOR_HEIGHT);
    if (home->eaves - up < 4) {
        const bool notch = home->eaves - up > 2 && brush_wrap(x, 2.4F) < 1;
        return sim_shade(white_paint, notch ? 0.2F : 0.95F);
    }
    const sim_color color = sim_shade(wall(home, x, up), home->eaves - up < 7.5F ? 0.5F : 1);
    if (x > home->half_width - 2.6F)
        return sim_grey(0.05F + 0.07F * (home->half_width - x));
    if (bay < 0 || bay > 2)
        return color;
    return window(home, sim_key(home->key, floor * 3 + bay), x - (float)(bay - 1) * bay_width,
                  height - 20, color);
}

static sim_color clock_face(float x, float up)
{
    const float radius = hypotf(x, up);
    const bool mark = brush_between(radius, 8, 10.5F) && cosf(12 * atan2f(up, x)) > 0.75F;
    const bool hand =
        brush_line(x, up, 0, 0, -4.6F, 3, 1.1F) || brush_line(x, up, 0, 0, 7.4F, 4.4F, 0.7F);
    return radius > 11.6F ? gilding : mark || hand ? sim_grey(0.02F) : white_paint;
}

static bool gable(const house *home, float x, float rise, sim_color *color)
{
    const bool stepped = home->design->roof == STEPPED_GABLE;
    const float side = stepped ? 10 * (float)brush_floor(fabsf(x) / 10) : fabsf(x);
    const float below_top = (home->half_width - side) * 1.15F - rise;
    if (below_top < 0)
        return false;
    *color = sim_shade(wall(home, x, home->eaves + rise), below_top < 6 && !stepped ? 0.5F : 1);
    if (below_top < (stepped ? 1.8F : 3.5F))
        *color = white_paint;
    else if (stepped && hypotf(x, rise - 25) < 13)
        *color = clock_face(x, rise - 25);
    else if (!stepped)
        *color = window(home, home->key, x, rise - 21, *color);
    return true;
}

static bool tiled_roof(const house *home, float x, float rise, sim_color *color)
{
    const float dormer_x = fabsf(x) - 22, dormer_top = 33 - 0.7F * fabsf(dormer_x);
    if (rise >= ROOF_HEIGHT) {
        const float chimney = fabsf(x - 30);
        const bool pot = rise < ROOF_HEIGHT + 21 && fabsf(chimney - 3.2F) < 1.5F;
        const bool stack = rise < ROOF_HEIGHT + 15 && chimney < 7;
        if (pot || stack)
            *color = stack ? masonry(home->key, designs[2].wall, x, rise) : designs[5].wall;
        return pot || stack;
    }
    *color = roof_tiles(home, x, rise);
    if (fabsf(dormer_x) < 8.5F && brush_between(rise, 9, dormer_top)) {
        const bool glass = brush_between(fabsf(dormer_x), 0.4F, 5.5F) &&
                           brush_between(fabsf(rise - 18), 0.3F, 6.5F);
        *color = glass ? pane(home->key, dormer_x, rise - 18) : white_paint;
    } else if (fabsf(fabsf(x - 4) - 22) < 9 && brush_between(rise, 7, dormer_top))
        *color = sim_shade(*color, 0.4F);
    return true;
}

static float party_wall(unsigned key, int plot)
{
    return PLOT_WIDTH * ((float)plot + 0.14F * sim_uniform(key, plot)) - 30;
}

bool scene_houses(unsigned key, float x, float up, sim_color *color)
{
    enum { DESIGNS = sizeof designs / sizeof *designs };
    int plot = brush_floor((x + 30) / PLOT_WIDTH);
    plot -= x < party_wall(key, plot);
    const float left = party_wall(key, plot), right = party_wall(key, plot + 1);
    house home = {.key = sim_key(sim_key(key, -1), plot), .half_width = (right - left) / 2};
    /* The first stretch of the first street shows each design once. */
    const bool composed = key == 0 && plot >= 0 && plot < DESIGNS;
    home.design = &designs[composed ? (uint64_t)plot : home.key % DESIGNS];
    home.eaves = (float)(SHOP_HEIGHT + FLOOR_HEIGHT * home.design->floors);
    x -= (left + right) / 2;
    if (up >= home.eaves)
        return (home.design->roof == TILED_ROOF ? tiled_roof : gable)(&home, x, up - home.eaves,
                                                                      color);
    *color = up < SHOP_HEIGHT ? shop(&home, x, up) : upper_floors(&home, x, up);
    return true;
}

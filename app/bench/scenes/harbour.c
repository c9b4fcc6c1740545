#include "bench/scenes/brushes.h"
#include "bench/scenes/houses.h"
#include "bench/scenes/scenes.h"

/* Heights are counted up from the water line, which lies at WATER_LINE in the frame. */
enum { WATER_LINE = 462, QUAY_HEIGHT = 24, BERTH_WIDTH = 330, TREE_SPACING = 448 };

/* Keys of the textures. */
enum { CLOUDS = 100, LEAVES = 200, STONES = 300, RIPPLES = 400, BOATS = 500 };

static const sim_color iron = {0.015F, 0.018F, 0.02F};

static sim_color sky(unsigned street, float x, float up)
{
    const sim_color clear = sim_blend((sim_color){0.46F, 0.6F, 0.76F},
                                      (sim_color){0.09F, 0.24F, 0.62F}, (up - 190) / 300);
    const float cloud = brush_fractal(CLOUDS + street * 8, x / 170, up / 62, 6);
    const sim_color lit = sim_blend((sim_color){0.84F, 0.81F, 0.77F},
                                    (sim_color){0.55F, 0.58F, 0.68F}, (cloud - 0.62F) * 5);
    return sim_blend(clear, lit, (cloud - 0.5F) * 6);
}

static bool tree(float x, float up, sim_color *color)
{
    const float across = brush_wrap(x + 132, TREE_SPACING) - TREE_SPACING / 2.0F;
    const float reach = across * across / (40 * 40) + (up - 104) * (up - 104) / (46 * 46);
    if (reach < 1.6F) {
        const float boughs = brush_fractal(LEAVES, x / 13, up / 10, 2);
        const float leaves = brush_fractal(LEAVES + 2, x / 2.2F, up / 1.8F, 2);
        if (reach < 2.1F * boughs + 1.2F * leaves - 0.85F) {
            const float above = brush_fractal(LEAVES, (x - 2) / 13, (up + 3) / 10, 2);
            const float light =
                1.5F * leaves - 0.45F + 2 * (boughs - above) + (up - 104 - across) / 190;
            *color = sim_blend((sim_color){0.008F, 0.03F, 0.008F}, (sim_color){0.2F, 0.33F, 0.04F},
                               light);
            return true;
        }
    }
    if (up > 100 || fabsf(across) > 3.2F - up / 70)
        return false;
    *color = sim_shade((sim_color){0.09F, 0.06F, 0.035F}, 0.3F + brush_noise(LEAVES, x, up / 4));
    return true;
}

static bool railing(float x, float up)
{
    return up < 13 && (up > 12 || fabsf(up - 2) < 0.3F || brush_wrap(x, 2.6F) < 0.5F ||
                       brush_wrap(x, 39) < 1.5F);
}

static sim_color quay_wall(float x, float up)
{
    const float course = up / 6, block = x / 15 + 0.37F * (float)brush_floor(course);
    const bool joint = brush_wrap(course, 1) < 0.12F || brush_wrap(block, 1) < 0.05F;
    const float grain = 0.3F + 0.5F * brush_tiles(STONES, block, course) +
                        0.6F * brush_fractal(STONES, x / 3, up / 3, 2);
    const sim_color stone =
        sim_blend((sim_color){0.04F, 0.06F, 0.025F}, (sim_color){0.33F, 0.29F, 0.23F}, up / 16);
    return sim_shade(stone, joint ? 0.25F : grain);
}

static sim_color shore(unsigned street, float x, float up)
{
    sim_color color = iron;
    if (up < QUAY_HEIGHT)
        return quay_wall(x, up);
    if (railing(x, up - QUAY_HEIGHT) || tree(x, up, &color) ||
        scene_houses(street, x, up - QUAY_HEIGHT, &color))
        return color;
    return sky(street, x, up);
}

typedef struct {
    const char *name;
    sim_color hull;
    float mast;  /* its height */
    float depth; /* how far below the quay's water line it floats */
} boat;

static const boat fleet[] = {{"MARIGOLD", {0.015F, 0.04F, 0.14F}, 215, 44},
                             {"NORTH STAR", {0.35F, 0.03F, 0.02F}, 250, 78},
                             {"KITTIWAKE", {0.015F, 0.11F, 0.07F}, 200, 36}};

static bool hull(const boat *vessel, float x, float up, sim_color *color)
{
    const float sheer = 17 + x * x / 1100 + x / 40;
    if (up > sheer) {
        if (!brush_between(x, -42, 2) || up > 29)
            return false;
        const float porthole = hypotf(brush_wrap(x - 2, 11) - 5.5F, up - 23);
        const sim_color wood =
            sim_shade((sim_color){0.36F, 0.16F, 0.05F}, brush_wrap(x, 2.2F) < 0.4F ? 0.4F : 1);
        *color = porthole < 1.9F ? iron : porthole < 2.7F || up > 27.5F ? sim_grey(0.75F) : wood;
        return true;
    }
    if (x < -72 - up * 0.4F || x > 62 + 5.5F * sqrtf(up))
        return false;
    const float seam = brush_wrap(up / sheer * 7, 1) < 0.16F ? 0.45F : 1;
    const bool white = sheer - up < 2.2F || brush_between(up, 1.5F, 2.7F) ||
                       brush_text(vessel->name, x - 38, sheer - 8.5F - up, 4.6F);
    *color = white ? sim_grey(0.78F) : sim_shade(vessel->hull, seam * (0.6F + up / 20));
    return true;
}

/* Pennants along the stay from the masthead to the bowsprit. */
static bool bunting(const boat *vessel, float x, float up, sim_color *color)
{
    static const sim_color flags[] = {
        {0.7F, 0.03F, 0.03F}, {0.8F, 0.8F, 0.78F}, {0.03F, 0.12F, 0.55F}, {0.85F, 0.6F, 0.03F}};
    const float along = (vessel->mast - up) / (vessel->mast - 30), flag = along * 24;
    const float flown = x - 12 - along * 96;
    if (!brush_between(along, 0.04F, 0.96F) ||
        !brush_between(flown, 0, 8 - 22 * fabsf(brush_wrap(flag, 1) - 0.5F)))
        return false;
    *color = flags[brush_floor(flag) & 3];
    return true;
}

static bool rigging(const boat *vessel, float x, float up, sim_color *color)
{
    const float top = vessel->mast, spread = 15 * (1 - up / (0.78F * top));
    const float off_mast = fabsf(x - 12);
    if (brush_between(x, -66, 11) && fabsf(up - 42 + x / 16) < 3.4F + x / 50) {
        const bool tie = brush_wrap(x, 11) < 0.8F;
        *color = sim_shade((sim_color){0.76F, 0.7F, 0.58F},
                           tie ? 0.15F : 0.55F + 0.55F * brush_noise(BOATS, x / 12, up + x / 16));
    } else if (off_mast < 1.9F - up / 260 || brush_line(x, up, 80, 25, 108, 30, 1.6F))
        *color = sim_shade((sim_color){0.5F, 0.26F, 0.08F}, x < 12 ? 1.1F : 0.5F);
    else if (brush_line(x, up, 12, top, 108, 30, 0.5F) ||
             brush_line(x, up, 12, top, -78, 22, 0.5F) ||
             brush_line(x, up, 12, 0.78F * top, 84, 26, 0.45F) ||
             (up > 17 && off_mast < spread + 0.25F &&
              (off_mast > spread - 0.25F || fabsf(off_mast - spread / 2) < 0.2F ||
               brush_wrap(up, 4.5F) < 0.35F)))
        *color = iron;
    else
        return bunting(vessel, x, up, color);
    return true;
}

/* (x, up) is from the middle of the boat's own water line. */
static bool boat_at(const boat *vessel, float x, float up, sim_color *color)
{
    if (!brush_between(x, -84, 118) || !brush_between(up, 0, vessel->mast + 3))
        return false;
    return hull(vessel, x, up, color) || (up > 15 && rigging(vessel, x, up, color));
}

static sim_color water(unsigned street, const boat *vessel, float x, float boat_x, float depth)
{
    /* Ripples grow toward the camera. */
    const float distance = 46 * logf(1 + depth / 45);
    const float across = (x - SCENE_WIDTH / 2.0F) / (13 + depth / 9);
    const float slope = brush_fractal(RIPPLES, across, distance, 2) - 0.5F;
    const float sway =
        (brush_noise(RIPPLES + 2, across / 2, distance * 0.7F) - 0.5F) * (3 + depth / 11);
    const float mirrored = fabsf(1.45F * depth + slope * (5 + depth / 3.5F));
    sim_color color;
    if (!boat_at(vessel, boat_x + sway, (depth - vessel->depth) * (1 + slope / 2), &color))
        color = shore(street, x + sway, mirrored);
    color = sim_blend((sim_color){0.006F, 0.045F, 0.075F}, color, 0.58F - depth / 520);
    return sim_blend(color, (sim_color){0.22F, 0.36F, 0.55F}, (slope - 0.2F) * 2.2F);
}

sim_color scene_harbour(float x, float y)
{
    /* A frame taller than the composition sees further streets, one below the other. */
    const float spare = 80, period = SCENE_HEIGHT + 2 * spare;
    const unsigned street = (unsigned)brush_floor((y + spare) / period);
    const float up = WATER_LINE + spare - brush_wrap(y + spare, period);
    const float along = x + 211 * (float)(street % 16);
    const int berth = brush_floor(along / BERTH_WIDTH);
    const boat *vessel = &fleet[(berth % 3 + 3) % 3];
    const float boat_x = along - BERTH_WIDTH * ((float)berth + 0.43F);
    sim_color color;
    if (boat_at(vessel, boat_x, up + vessel->depth, &color))
        return color;
    return up >= 0 ? shore(street, along, up) : water(street, vessel, along, boat_x, -up);
}

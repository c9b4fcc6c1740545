#include "color/local_tone.h"

#include <math.h>
#include <string.h>

/* Things count as one area if they lie about this near in stops. So an edge of more than a stop or
 * two parts the areas beside it, and neither gets a halo of the other's gain. */
static const float AREA_STOPS = 0.5f;

/* The same for the surroundings that clarity sets a thing off against. */
static const float SURROUNDING_STOPS = 1.3f;

/* However the areas lie, a brighter pixel comes out brighter by this share of the difference. */
static const float LEAST_CONTRAST = 0.25f;

/* The levels reach this far above white, for what lens shading lifts. */
static const float STOPS_ABOVE_WHITE = 2;

/* Shares each of the scene's pixels between two levels of the nearest node. */
static void count_pixels(const sr_color_transform *color, const sr_scene *scene,
                         const sr_tone_map *map, float *nodes)
{
    const sr_placement *grid = &map->placement;
    const float per_node =
        (float)(scene->columns * scene->rows) / (float)(grid->columns * grid->rows);
    for (int y = 0; y < scene->rows; y++)
        for (int x = 0; x < scene->columns; x++) {
            const sr_rgb pixel = sr_working_color(color, scene->pixels[y * scene->columns + x]);
            const float level =
                sr_clamp((sr_tone_brightness(pixel) - map->darkest) * SR_LEVELS_PER_STOP, 0,
                         SR_TONE_LEVELS - 1.001f);
            const int column = (2 * x + 1) * grid->columns / (2 * scene->columns);
            const int row = (2 * y + 1) * grid->rows / (2 * scene->rows);
            float *counts = nodes + (row * grid->columns + column) * SR_TONE_LEVELS;
            counts[(int)level] += (1 - (level - floorf(level))) / per_node;
            counts[(int)level + 1] += (level - floorf(level)) / per_node;
        }
}

/* Blurs the counts along a line of nodes that lie `step` nodes apart. */
static void spread_counts(float *first, int nodes, int step)
{
    static const float taps[] = {0.33f, 0.235f, 0.085f, 0.015f};
    float given[SR_TONE_NODES][SR_TONE_LEVELS];
    for (int n = 0; n < nodes; n++)
        memcpy(given[n], first + n * step * SR_TONE_LEVELS, sizeof given[n]);
    for (int n = 0; n < nodes; n++) {
        float *counts = first + n * step * SR_TONE_LEVELS;
        memset(counts, 0, sizeof given[n]);
        for (int near = sr_imax(n - 3, 0); near <= sr_imin(n + 3, nodes - 1); near++)
            for (int level = 0; level < SR_TONE_LEVELS; level++)
                counts[level] += taps[near > n ? near - n : n - near] * given[near][level];
    }
}

/* The mean level of the area that a pixel of this level belongs to; its own where there is none. */
static float area_level(const float counts[SR_TONE_LEVELS], int level, float stops)
{
    const int reach = (int)(3 * stops * SR_LEVELS_PER_STOP);
    float offsets = 0, total = 0.004f;
    for (int near = sr_imax(level - reach, 0); near <= sr_imin(level + reach, SR_TONE_LEVELS - 1);
         near++) {
        const float offset = (float)(near - level);
        const float weight =
            counts[near] * sr_exp2(-0.72f * sr_square(offset / (stops * SR_LEVELS_PER_STOP)));
        offsets += weight * offset;
        total += weight;
    }
    return (float)level + offsets / total;
}

/* Turns a node's counts into its gains. `wished` has those of an area at each level. */
static void make_curve(const float wished[SR_TONE_LEVELS], float clarity,
                       float node[SR_TONE_LEVELS])
{
    const float steepest = (1 - LEAST_CONTRAST) / SR_LEVELS_PER_STOP;
    float gains[SR_TONE_LEVELS];
    for (int level = SR_TONE_LEVELS - 1; level >= 0; level--) {
        const float area = sr_min(area_level(node, level, AREA_STOPS), SR_TONE_LEVELS - 1.001f);
        gains[level] = sr_mix(wished[(int)area], wished[(int)area + 1], area - floorf(area));
        if (clarity != 0)
            gains[level] += clarity * ((float)level - area_level(node, level, SURROUNDING_STOPS)) /
                            SR_LEVELS_PER_STOP;
        if (level < SR_TONE_LEVELS - 1)
            gains[level] = sr_min(gains[level], gains[level + 1] + steepest);
    }
    memcpy(node, gains, sizeof gains);
}

sr_tone_map sr_make_local_tone(const sr_color_transform *color, const superres_settings *settings,
                               const sr_scene *scene, sr_tone_curves *curves)
{
    const sr_tone_wish wish = sr_tone_wish_for(settings, scene, color->gain);
    if (!sr_wishes_gain(&wish))
        return (sr_tone_map){0};
    const int longer = sr_imax(sr_imax(scene->columns, scene->rows), 1);
    const int columns = 1 + (SR_TONE_NODES - 1) * scene->columns / longer;
    const int rows = 1 + (SR_TONE_NODES - 1) * scene->rows / longer;
    const sr_tone_map map = {.stops = curves->stops,
                             .placement = {.columns = columns, .rows = rows},
                             .darkest = wish.white + STOPS_ABOVE_WHITE -
                                        (float)SR_TONE_LEVELS / SR_LEVELS_PER_STOP};
    memset(curves, 0, sizeof *curves);
    count_pixels(color, scene, &map, curves->stops);
    for (int row = 0; row < rows; row++)
        spread_counts(curves->stops + row * columns * SR_TONE_LEVELS, columns, 1);
    for (int column = 0; column < columns; column++)
        spread_counts(curves->stops + column * SR_TONE_LEVELS, rows, columns);

    float wished[SR_TONE_LEVELS];
    for (int level = 0; level < SR_TONE_LEVELS; level++)
        wished[level] = sr_wished_gain(&wish, map.darkest + (float)level / SR_LEVELS_PER_STOP);
    for (int node = 0; node < columns * rows; node++)
        make_curve(wished, wish.clarity, curves->stops + node * SR_TONE_LEVELS);
    return map;
}

/* The likeness of two thumbnails is the best one over shifts and rolls. */
#include "card/likeness.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = SR_THUMBNAIL_SIDE, CELLS = SR_THUMBNAIL_CELLS };

static const float nearly_white = 0.9f;

/* The index of the first green sample in row `y` of the mosaic's pattern; -1 without one. */
static int32_t green_column(const superres_frame_info *info, int32_t y)
{
    if (!info->pattern_width)
        return info->channels == 3 ? SUPERRES_GREEN : 0;
    const uint8_t *row = info->pattern + y % info->pattern_height * info->pattern_width;
    const uint8_t *green = memchr(row, SUPERRES_GREEN, (size_t)info->pattern_width);
    return green ? (int32_t)(green - row) : -1;
}

/* Means of a cell's green samples, taken alternately as on a chessboard. The two see the same scene
 * with independent noise. */
static void average_cell(const superres_frame_info *info, const uint16_t *samples,
                         superres_rect cell, float halves[2])
{
    const int32_t period = info->pattern_width ? info->pattern_width : 1;
    uint64_t sums[2] = {0}, counts[2] = {0};
    for (int32_t y = cell.y; y < cell.y + cell.height; y++) {
        const int32_t first = green_column(info, y);
        if (first < 0)
            continue;
        const uint16_t *row = samples + (size_t)y * info->width * info->channels + first;
        for (int32_t i = cell.x / period; i < (cell.x + cell.width) / period; i++) {
            sums[(i + y) & 1] += row[(size_t)i * period * info->channels];
            counts[(i + y) & 1]++;
        }
    }
    for (int half = 0; half < 2; half++) {
        const float mean = counts[half] ? (float)sums[half] / (float)counts[half] : info->black;
        halves[half] = (mean - info->black) / fmaxf(info->white - info->black, 1);
    }
}

void sr_make_thumbnail(const superres_frame_info *info, const uint16_t *samples,
                       sr_thumbnail *thumbnail)
{
    const int32_t longer = info->width > info->height ? info->width : info->height;
    const int32_t period = info->pattern_width ? info->pattern_width : 1;
    const int32_t side = (longer + SIDE * period - 1) / (SIDE * period) * period;
    const int32_t width = info->width / side, height = info->height / side;
    *thumbnail = (sr_thumbnail){.width = width, .height = height, .featureless = true};
    if (!width || !height)
        return;

    float halves[2][CELLS];
    for (int32_t i = 0; i < width * height; i++) {
        float means[2];
        average_cell(info, samples, (superres_rect){i % width * side, i / width * side, side, side},
                     means);
        halves[0][i] = means[0];
        halves[1][i] = means[1];
        thumbnail->cells[i] = (means[0] + means[1]) / 2;
        if (thumbnail->cells[i] > nearly_white)
            thumbnail->clipped += 1 / (float)(width * height);
    }
    const float contrast = sr_keep_contrast(halves[0], width, height), faintest = 5e-4f;
    sr_keep_contrast(halves[1], width, height);
    thumbnail->featureless = contrast < faintest || sr_correlate_cells(halves[0], halves[1], width,
                                                                       height, 0, 0) < SR_ALIKE;
}

static int compare_floats(const void *a, const void *b)
{
    const float first = *(const float *)a, second = *(const float *)b;
    return (first > second) - (first < second);
}

/* Local contrast, as it would be had the brightest share `clipped` of the cells been clipped. */
static void contrast_of(const sr_thumbnail *thumbnail, float clipped, float cells[CELLS])
{
    const int32_t count = thumbnail->width * thumbnail->height;
    memcpy(cells, thumbnail->cells, sizeof thumbnail->cells);
    qsort(cells, (size_t)count, sizeof *cells, compare_floats);
    const float limit = cells[(int32_t)(fmaxf(1 - clipped, 0) * (float)(count - 1))];
    for (int32_t i = 0; i < count; i++)
        cells[i] = fminf(thumbnail->cells[i], limit);
    sr_keep_contrast(cells, thumbnail->width, thumbnail->height);
}

static void turn(const float *cells, int32_t width, int32_t height, float degrees, float *turned)
{
    const float angle = degrees * (float)M_PI / 180, cosine = cosf(angle), sine = sinf(angle);
    const float centre_x = (float)(width - 1) / 2, centre_y = (float)(height - 1) / 2;
    for (int32_t y = 0; y < height; y++) {
        for (int32_t x = 0; x < width; x++) {
            const float u = (float)x - centre_x, v = (float)y - centre_y;
            const long from_x = lroundf(centre_x + cosine * u - sine * v);
            const long from_y = lroundf(centre_y + sine * u + cosine * v);
            const bool inside = from_x >= 0 && from_x < width && from_y >= 0 && from_y < height;
            turned[y * width + x] = inside ? cells[from_y * width + from_x] : 0;
        }
    }
}

static void try_shifts(const float *a, const float *b, int32_t width, int32_t height,
                       sr_match *best)
{
    const int32_t reach_x = width / SR_MATCH_REACH, reach_y = height / SR_MATCH_REACH;
    for (int32_t dy = -reach_y; dy <= reach_y; dy++) {
        for (int32_t dx = -reach_x; dx <= reach_x; dx++) {
            const float likeness = sr_correlate_cells(a, b, width, height, dx, dy);
            if (likeness > best->likeness)
                *best = (sr_match){likeness, dx, dy};
        }
    }
}

sr_match sr_match_thumbnails(const sr_thumbnail *a, const sr_thumbnail *b)
{
    static const float rolls[] = {0, 3, -3, 6, -6, 9, -9}, beyond_doubt = 0.75f;
    if (a->featureless && b->featureless)
        return (sr_match){.likeness = 1};
    const int32_t width = a->width, height = a->height;
    const float clipped = fmaxf(a->clipped, b->clipped);
    float first[CELLS], second[CELLS], turned[CELLS];
    contrast_of(a, clipped, first);
    contrast_of(b, clipped, second);

    sr_match best = {0};
    for (size_t i = 0; i < sizeof rolls / sizeof *rolls && best.likeness < beyond_doubt; i++) {
        turn(second, width, height, rolls[i], turned);
        try_shifts(first, turned, width, height, &best);
    }
    return best;
}

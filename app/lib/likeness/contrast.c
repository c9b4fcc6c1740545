#include "likeness/contrast.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

enum { CELLS = SR_THUMBNAIL_CELLS, SURROUND_PASSES = 6 };

/* One pass of [1 2 1] each way. Edges are kept, so that a gradient stays as it is. */
static void blur(float *cells, int32_t width, int32_t height)
{
    float across[CELLS];
    const int32_t count = width * height;
    for (int32_t i = 0; i < count; i++) {
        const bool edge = i % width == 0 || i % width == width - 1;
        across[i] = edge ? cells[i] : (cells[i - 1] + 2 * cells[i] + cells[i + 1]) / 4;
    }
    for (int32_t i = 0; i < count; i++) {
        const bool edge = i < width || i >= count - width;
        cells[i] = edge ? across[i] : (across[i - width] + 2 * across[i] + across[i + width]) / 4;
    }
}

static float mean_size(const float *cells, int32_t count)
{
    float sum = 0;
    for (int32_t i = 0; i < count; i++)
        sum += fabsf(cells[i]);
    return sum / (float)count + 1e-9f;
}

float sr_keep_contrast(float *cells, int32_t width, int32_t height)
{
    const int32_t count = width * height;
    const float floor = 0.1f * mean_size(cells, count); /* keeps noise in shadows small */
    float surround[CELLS];
    for (int32_t i = 0; i < count; i++)
        cells[i] = logf(fmaxf(cells[i], 0) + floor);
    blur(cells, width, height);
    memcpy(surround, cells, (size_t)count * sizeof *cells);
    for (int pass = 0; pass < SURROUND_PASSES; pass++)
        blur(surround, width, height);
    for (int32_t i = 0; i < count; i++)
        cells[i] -= surround[i];
    const float usual = mean_size(cells, count);
    for (int32_t i = 0; i < count; i++)
        cells[i] /= fabsf(cells[i]) + usual;
    return usual;
}

float sr_correlate_cells(const float *a, const float *b, int32_t width, int32_t height, int32_t dx,
                         int32_t dy)
{
    float ab = 0, aa = 1e-9f, bb = 1e-9f;
    for (int32_t y = dy < 0 ? -dy : 0; y < (dy > 0 ? height - dy : height); y++) {
        for (int32_t x = dx < 0 ? -dx : 0; x < (dx > 0 ? width - dx : width); x++) {
            const float in_a = a[y * width + x], in_b = b[(y + dy) * width + x + dx];
            ab += in_a * in_b;
            aa += in_a * in_a;
            bb += in_b * in_b;
        }
    }
    return ab / sqrtf(aa * bb);
}

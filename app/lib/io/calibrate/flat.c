#include "io/calibrate/flat.h"

#include <math.h>
#include <stdlib.h>

#include "base/warp.h"
#include "io/read/cursor.h"
#include "io/read/list.h"
#include "os/parallel.h"

/* The grid is coarse, so that dust stays out of it. Sides are in pixels. */
enum { MIDDLE_SIDE = 256, MOST_CELLS = 24, LEAST_CELL_SIDE = 48 };

/* A flat's middle, in shares of white. */
static const float DARKEST = 0.01F, BRIGHTEST = 0.95F;

/* Beyond these, there is no light to restore: outside the image circle, or at a dead site. */
static const float MOST_SHADING = 16, MOST_SITE_GAIN = 4;

/* Of each colour, or of the only one. */
static void mean_of_area(const superres_frame_info *layout, const uint16_t *corner, size_t stride,
                         superres_rect area, float means[3])
{
    double sums[3] = {0}, counts[3] = {0};
    for (int y = 0; y < area.height; y++)
        for (int x = 0; x < area.width; x++)
            for (int plane = 0; plane < layout->channels; plane++) {
                const int color = sr_color_at(layout, area.x + x, area.y + y, plane);
                sums[color] += corner[y * stride + (size_t)x * layout->channels + plane];
                counts[color]++;
            }
    for (int c = 0; c < 3; c++)
        means[c] = (float)(counts[c] > 0 ? sums[c] / counts[c] : sums[0] / counts[0]);
}

static int middle_side(int side)
{
    return sr_clamped(side / 8.0, SUPERRES_MAX_PATTERN, MIDDLE_SIDE);
}

superres_status sr_measure_flat(const superres_frames *flats, int index, float bias_level,
                                sr_codes_per_white *scales, superres_error *error)
{
    const sr_entry *entry = &flats->entries[index];
    const superres_frame_info *info = &entry->header.frame.info;
    const int width = middle_side(info->width), height = middle_side(info->height);
    const superres_rect middle = {(info->width - width) / 2, (info->height - height) / 2, width,
                                  height};
    const size_t stride = (size_t)width * info->channels;
    uint16_t *samples = calloc(stride * height, sizeof *samples);
    if (!samples)
        return sr_no_memory(error);
    const superres_status status =
        superres_frames_read(flats, index, &middle, samples, stride * sizeof *samples, error);
    float means[3];
    mean_of_area(info, samples, stride, middle, means);
    free(samples);
    SR_TRY(status);
    for (int c = 0; c < 3; c++) {
        const float level = (means[c] - info->black) / (info->white - info->black);
        if (level - bias_level < DARKEST || level > BRIGHTEST)
            return sr_fail(error, SUPERRES_ERROR_INPUT,
                           "%s is too %s for a flat frame: its middle is at %.1f%% of white in one "
                           "colour; leave it out",
                           entry->name, level > BRIGHTEST ? "bright" : "dark",
                           100 * fmax(level, 0));
        scales->of_color[c] = SR_RATIO_ONE / (level - bias_level);
    }
    return SUPERRES_OK;
}

typedef struct {
    uint16_t *codes;
    const superres_frame_info *layout;
    const sr_shading *shading;
} split;

/* The pixels that are nearest to a node, along one axis. */
static void reach_of(int node, int nodes, int side, int32_t *first, int32_t *count)
{
    const double cell = (double)side / (nodes - 1);
    *first = sr_clamped((node - 0.5) * cell, 0, side);
    *count = sr_clamped((node + 0.5) * cell, 0, side) - *first;
}

static void measure_node(void *user, int node)
{
    const split *job = user;
    const superres_frame_info *layout = job->layout;
    const sr_shading *grid = job->shading;
    superres_rect area;
    reach_of(node % grid->columns, grid->columns, layout->width, &area.x, &area.width);
    reach_of(node / grid->columns, grid->rows, layout->height, &area.y, &area.height);
    const size_t stride = sr_row_samples(layout);
    float means[3];
    mean_of_area(layout, job->codes + area.y * stride + (size_t)area.x * layout->channels, stride,
                 area, means);
    for (int c = 0; c < 3; c++)
        grid->gains[3 * node + c] = SR_RATIO_ONE / fmaxf(means[c], SR_RATIO_ONE / MOST_SHADING);
}

static float smooth_gain(const sr_shading *grid, const superres_frame_info *layout, float x,
                         float y, int color)
{
    const float u = x * (float)(grid->columns - 1) / (float)(layout->width - 1);
    const float v = y * (float)(grid->rows - 1) / (float)(layout->height - 1);
    const int column = sr_clamped(u, 0, grid->columns - 2), row = sr_clamped(v, 0, grid->rows - 2);
    const float *upper = grid->gains + 3 * (row * grid->columns + column) + color,
                *lower = upper + 3 * grid->columns;
    const float left = upper[0] + (v - (float)row) * (lower[0] - upper[0]);
    const float right = upper[3] + (v - (float)row) * (lower[3] - upper[3]);
    return left + (u - (float)column) * (right - left);
}

static void invert_row(void *user, int y)
{
    const split *job = user;
    const superres_frame_info *layout = job->layout;
    uint16_t *code = job->codes + y * sr_row_samples(layout);
    for (int x = 0; x < layout->width; x++)
        for (int plane = 0; plane < layout->channels; plane++, code++) {
            const float smooth = smooth_gain(job->shading, layout, (float)x, (float)y,
                                             sr_color_at(layout, x, y, plane));
            const float rest = (float)*code * smooth / SR_RATIO_ONE;
            *code =
                rest * MOST_SITE_GAIN > 1 ? sr_code_of(SR_RATIO_ONE / rest + 0.5F) : SR_RATIO_ONE;
        }
}

superres_status sr_split_flat(sr_master *flat, const superres_frame_info *layout,
                              sr_shading *shading, superres_error *error)
{
    shading->columns = 1 + sr_clamped((double)layout->width / LEAST_CELL_SIDE, 1, MOST_CELLS);
    shading->rows = 1 + sr_clamped((double)layout->height / LEAST_CELL_SIDE, 1, MOST_CELLS);
    const int nodes = shading->columns * shading->rows;
    shading->gains = calloc((size_t)nodes, 3 * sizeof(float));
    if (!shading->gains)
        return sr_no_memory(error);
    split job = {flat->codes, layout, shading};
    sr_parallel_for(nodes, measure_node, &job);
    sr_parallel_for(layout->height, invert_row, &job);
    return SUPERRES_OK;
}

superres_status sr_adopt_shading(const sr_shading *flat, sr_frame *frame, superres_error *error)
{
    const sr_lens_warp warp = sr_warp_of(frame);
    const int fineness = warp.radius > 0 ? 2 : 1; /* a warp moves the nodes off the flat's */
    const int columns = fineness * (flat->columns - 1) + 1, rows = fineness * (flat->rows - 1) + 1;
    float *gains = calloc((size_t)columns * rows, 3 * sizeof *gains);
    if (!gains)
        return sr_no_memory(error);
    free(frame->shading.gains);
    frame->shading = (sr_shading){columns, rows, gains};
    const float right = (float)frame->info.width - 1, bottom = (float)frame->info.height - 1;
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            for (int color = 0; color < 3; color++) {
                float x = right * (float)column / (float)(columns - 1);
                float y = bottom * (float)row / (float)(rows - 1);
                if (warp.radius > 0)
                    sr_through_lens(&warp, color, &x, &y);
                *gains++ = smooth_gain(flat, &frame->info, fminf(fmaxf(x, 0), right),
                                       fminf(fmaxf(y, 0), bottom), color);
            }
    return SUPERRES_OK;
}

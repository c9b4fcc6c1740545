#include "io/calibrate/stack.h"

#include <math.h>
#include <stdlib.h>

#include "io/read/list.h"
#include "os/parallel.h"

enum { LANES = 128 };

/* A value is left out beyond this many quartile distances from the median: 3.4 sigma. Few frames
 * give a poor distance, so it is at least this many times the mean of those nearby. */
static const float OUTLIER = 5, LEAST_DISTANCE = 1.5F;

/* Neighbouring samples of one frame. */
typedef float lanes[LANES];

typedef struct {
    const sr_stacking *stacking;
    const superres_frame_info *layout;
    uint16_t *samples; /* [frame][row][sample] */
    int top, rows;
    uint16_t *codes;
} band;

static float lesser(float a, float b)
{
    return a < b ? a : b;
}

static float greater(float a, float b)
{
    return a > b ? a : b;
}

static void order_pair(float *restrict low, float *restrict high)
{
    for (int i = 0; i < LANES; i++) {
        const float a = low[i], b = high[i];
        low[i] = lesser(a, b);
        high[i] = greater(a, b);
    }
}

/* Batcher's odd-even merge sort, whose steps do not depend on the values: all lanes at once. */
static void sort_lanes(lanes *values, int count)
{
    for (int run = 1; run < count; run *= 2)
        for (int gap = run; gap > 0; gap /= 2)
            for (int start = gap % run; start + gap < count; start += 2 * gap)
                for (int i = start; i < start + gap && i + gap < count; i++)
                    if (i / (2 * run) == (i + gap) / (2 * run))
                        order_pair(values[i], values[i + gap]);
}

/* `step` is that of the samples, below which nothing is an outlier. */
static void clipped_mean(lanes *values, int count, float step, lanes mean)
{
    sort_lanes(values, count);
    lanes median, distance, kept = {0};
    float usual = 0;
    for (int i = 0; i < LANES; i++) {
        median[i] = (values[(count - 1) / 2][i] + values[count / 2][i]) / 2;
        distance[i] =
            lesser(median[i] - values[count / 4][i], values[count - 1 - count / 4][i] - median[i]);
        usual += distance[i] / LANES;
        mean[i] = 0;
    }
    for (int frame = 0; frame < count; frame++)
        for (int i = 0; i < LANES; i++) {
            const float reach = OUTLIER * greater(distance[i], LEAST_DISTANCE * usual) + 2 * step;
            const float weight = fabsf(values[frame][i] - median[i]) <= reach ? 1 : 0;
            mean[i] += weight * values[frame][i];
            kept[i] += weight;
        }
    for (int i = 0; i < LANES; i++)
        mean[i] /= kept[i];
}

static superres_status stack_lanes(const band *job, int row, int first, lanes *values,
                                   superres_error *error)
{
    const sr_stacking *stacking = job->stacking;
    const superres_frame_info *layout = job->layout;
    const int width = (int)sr_row_samples(layout),
              count = width - first < LANES ? width - first : LANES;
    const size_t site = (size_t)(job->top + row) * width + first;
    uint16_t bias[LANES];
    int colors[LANES];
    SR_TRY(sr_master_read(stacking->bias, site, count, SR_LEVEL_ZERO, bias, error));
    for (int i = 0; i < count; i++)
        colors[i] = sr_color_at(layout, first + i, job->top + row, (first + i) % layout->channels);
    for (int frame = 0; frame < stacking->frames->count; frame++) {
        const superres_frame_info *info = &stacking->frames->entries[frame].header.frame.info;
        const uint16_t *samples = job->samples + ((size_t)frame * job->rows + row) * width + first;
        const float per_count = 1 / (info->white - info->black);
        for (int i = 0; i < count; i++)
            values[frame][i] = (((float)samples[i] - info->black) * per_count -
                                (float)(bias[i] - SR_LEVEL_ZERO) * (1.0F / SR_LEVEL_ONE)) *
                               stacking->scales[frame].of_color[colors[i]];
        for (int i = count; i < LANES; i++)
            values[frame][i] = values[frame][i - count];
    }
    lanes mean;
    clipped_mean(values, stacking->frames->count,
                 stacking->scales->of_color[0] / (layout->white - layout->black), mean);
    for (int i = 0; i < count; i++)
        job->codes[site + i] = sr_code_of(stacking->zero + mean[i] + 0.5F);
    return SUPERRES_OK;
}

static superres_status stack_row(void *user, int row, superres_error *error)
{
    const band *job = user;
    lanes *values = calloc((size_t)job->stacking->frames->count, sizeof *values);
    superres_status status = values ? SUPERRES_OK : sr_no_memory(error);
    for (size_t first = 0; first < sr_row_samples(job->layout) && status == SUPERRES_OK;
         first += LANES)
        status = stack_lanes(job, row, (int)first, values, error);
    free(values);
    return status;
}

static superres_status stack_band(band *job, superres_error *error)
{
    const superres_frames *frames = job->stacking->frames;
    const size_t width = sr_row_samples(job->layout);
    const superres_rect region = {0, job->top, job->layout->width, job->rows};
    SR_TRY(sr_progress(&frames->listener, "calibrating", (double)job->top / job->layout->height,
                       error));
    for (int frame = 0; frame < frames->count; frame++)
        SR_TRY(superres_frames_read(frames, frame, &region,
                                    job->samples + width * job->rows * frame,
                                    width * sizeof(uint16_t), error));
    return sr_parallel_try(job->rows, sr_thread_count(), stack_row, job, error);
}

superres_status sr_stack_frames(const sr_stacking *stacking, sr_master *master,
                                superres_error *error)
{
    const superres_frame_info *layout = &stacking->frames->entries[0].header.frame.info;
    SR_TRY(sr_master_create(master, sr_frame_bytes(layout) / sizeof(uint16_t), error));
    const size_t row_bytes = sr_row_samples(layout) * sizeof(uint16_t) * stacking->frames->count;
    const int step = (int)(stacking->band_bytes / row_bytes) + 1;
    band job = {stacking, layout, malloc(row_bytes * step), .codes = master->codes};
    superres_status status = job.samples ? SUPERRES_OK : sr_no_memory(error);
    for (; job.top < layout->height && status == SUPERRES_OK; job.top += step) {
        job.rows = layout->height - job.top < step ? layout->height - job.top : step;
        status = stack_band(&job, error);
    }
    free(job.samples);
    return status;
}

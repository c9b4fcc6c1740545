#include "io/read/levels.h"

#include <math.h>
#include <stdlib.h>

#include "os/parallel.h"

enum {
    LARGEST_SAMPLE = 65535,
    /* The black of samples that have no natural scale; it leaves room for noise below. */
    PEDESTAL = 1024,
    ROWS_PER_TASK = 16
};

typedef struct {
    float least, most;
    bool whole, finite;
} extent;

static extent extent_of(const float *values, int count, int step)
{
    if (!values)
        return (extent){0, 0, true, true};
    extent found = {values[0], values[0], true, true};
    for (int i = 0; i < count; i++) {
        const float value = values[i * step];
        found.least = fminf(found.least, value);
        found.most = fmaxf(found.most, value);
        found.whole &= value - values[0] == rintf(value - values[0]);
        found.finite &= isfinite(value) != 0;
    }
    return found;
}

/* The largest of values[phase], values[phase + period] and so on. */
static float most_in_phase(const float *values, int count, int phase, int period)
{
    if (!values || phase >= count)
        return 0;
    return extent_of(values + phase, (count - phase + period - 1) / period, period).most;
}

static float largest_black(const sr_levels *levels, int plane)
{
    float most = -INFINITY;
    for (int y = 0; y < levels->black_height; y++)
        for (int x = 0; x < levels->black_width; x++)
            most = fmaxf(
                most,
                levels->black[(y * levels->black_width + x) * levels->planes + plane] +
                    most_in_phase(levels->black_by_row, levels->height, y, levels->black_height) +
                    most_in_phase(levels->black_by_column, levels->width, x, levels->black_width));
    return most;
}

superres_status sr_levels_plan(sr_levels *levels, superres_error *error)
{
    const extent parts[] = {
        extent_of(levels->black, levels->black_width * levels->black_height * levels->planes, 1),
        extent_of(levels->black_by_column, levels->width, 1),
        extent_of(levels->black_by_row, levels->height, 1)};
    bool uniform = true, whole = !levels->linear.apply;
    for (int i = 0; i < 3; i++) {
        if (!parts[i].finite)
            return sr_damaged(error, "its black level is not a number");
        uniform &= parts[i].least == parts[i].most;
        whole &= parts[i].whole;
    }
    float black = 0, white = 0;
    for (int plane = levels->planes - 1; plane >= 0; plane--) {
        const float plane_black = largest_black(levels, plane), plane_white = levels->white[plane];
        const float range = plane_white - plane_black;
        if (!(range >= (levels->is_float ? 1e-6F : 1) && range < 1e12F && plane_white > 0))
            return sr_damaged(error, "its white level, %g, is not above its black level, %g",
                              plane_white, plane_black);
        levels->per_count[plane] = 1 / range;
        whole &= levels->per_count[plane] == levels->per_count[levels->planes - 1];
        black = plane_black;
        white = plane_white;
    }

    const bool fits = !levels->is_float && black >= 0 && white <= LARGEST_SAMPLE;
    if (!fits || levels->linear.is_curve) {
        black = PEDESTAL;
        white = LARGEST_SAMPLE;
    }
    while (!whole && white * 2 <= LARGEST_SAMPLE) {
        black *= 2;
        white *= 2;
    }
    levels->new_black = black;
    levels->new_white = white;
    levels->unchanged = fits && uniform && whole && !levels->table && !levels->stored.apply;
    return SUPERRES_OK;
}

void sr_levels_free(sr_levels *levels)
{
    free(levels->table);
    free(levels->black_by_column);
    free(levels->black_by_row);
}

static void look_up(const sr_levels *levels, sr_span *span)
{
    const float last = (float)(levels->table_size - 1);
    for (int i = 0; i < span->count; i++) {
        const float value = span->values[i] < last ? span->values[i] : last;
        span->values[i] = levels->table[value > 0 ? (int)value : 0];
    }
}

static void fill_blacks(const sr_levels *levels, const sr_span *span, float *blacks)
{
    const int period = levels->black_width;
    const float *pattern = levels->black + span->y % levels->black_height * period * levels->planes;
    const float of_row = levels->black_by_row ? levels->black_by_row[span->y] : 0;
    for (int phase = 0; phase < period; phase++) {
        const float black = pattern[(span->x + phase) % period * levels->planes + span->plane];
        for (int i = phase; i < span->count; i += period)
            blacks[i] = black + of_row;
    }
    if (levels->black_by_column)
        for (int i = 0; i < span->count; i++)
            blacks[i] += levels->black_by_column[span->x + i];
}

void sr_restate_span(const sr_levels *levels, sr_span *span, uint16_t *samples)
{
    if (levels->stored.apply)
        levels->stored.apply(levels->stored.user, span);
    if (levels->table)
        look_up(levels, span);

    float blacks[SR_SPAN] = {0}, floors[SR_SPAN];
    fill_blacks(levels, span, blacks);
    const int count = span->count, step = levels->planes;
    const float clips_at = levels->linear.is_curve ? INFINITY : levels->white[span->plane];
    const float per_count = levels->per_count[span->plane], clipped = ceilf(levels->new_white);
    float *values = span->values;
    for (int i = 0; i < count; i++) {
        floors[i] = values[i] >= clips_at ? clipped : 0;
        values[i] = (values[i] - blacks[i]) * per_count;
    }
    if (levels->linear.apply)
        levels->linear.apply(levels->linear.user, span);

    const float range = levels->new_white - levels->new_black, base = levels->new_black + 0.5F;
    uint16_t *to = samples + ((size_t)span->y * levels->width + span->x) * step + span->plane;
    for (int i = 0; i < count; i++) {
        float sample = values[i] * range + base;
        sample = sample > floors[i] ? sample : floors[i];
        to[i * step] = (uint16_t)(sample < LARGEST_SAMPLE ? sample : LARGEST_SAMPLE);
    }
}

typedef struct {
    const sr_levels *levels;
    uint16_t *samples;
    sr_watch *watch;
} frame_job;

static void restate_row(const sr_levels *levels, int y, uint16_t *samples)
{
    const int step = levels->planes;
    sr_span span;
    span.y = y;
    for (span.x = 0; span.x < levels->width; span.x += SR_SPAN) {
        span.count = levels->width - span.x < SR_SPAN ? levels->width - span.x : SR_SPAN;
        for (span.plane = 0; span.plane < step; span.plane++) {
            const uint16_t *from =
                samples + ((size_t)y * levels->width + span.x) * step + span.plane;
            for (int i = 0; i < span.count; i++)
                span.values[i] = from[i * step];
            sr_restate_span(levels, &span, samples);
        }
    }
}

static superres_status restate_rows(void *user, int index, superres_error *error)
{
    const frame_job *job = user;
    const int first = index * ROWS_PER_TASK;
    for (int y = first; y < first + ROWS_PER_TASK && y < job->levels->height; y++)
        restate_row(job->levels, y, job->samples);
    return sr_watch_poll(job->watch, error);
}

superres_status sr_restate_frame(const sr_levels *levels, uint16_t *samples, sr_watch *watch,
                                 superres_error *error)
{
    frame_job job = {levels, samples, watch};
    const int tasks = levels->unchanged ? 0 : (levels->height + ROWS_PER_TASK - 1) / ROWS_PER_TASK;
    return sr_parallel_try(tasks, sr_thread_count(), restate_rows, &job, error);
}

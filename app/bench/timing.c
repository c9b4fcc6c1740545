#include "bench/timing.h"

#include "bench/picture.h"
#include "common/console.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const bench_dataset *dataset;
    superres_context *context;
    const superres_settings *settings;
    uint16_t *samples;
    superres_image picture; /* allocated by the first run */
} job;

typedef struct {
    double milliseconds;
    superres_costs costs;
} run;

static superres_status run_once(job *work, run *measured, superres_error *error)
{
    const double start = sr_wall_seconds();
    bench_merge merge;
    superres_status status = bench_open_merge(work->dataset, work->samples, work->context,
                                              work->settings, &merge, error);
    if (status == SUPERRES_OK && !work->picture.pixels) {
        int32_t width = 0, height = 0;
        superres_burst_size(merge.burst, &width, &height);
        status = bench_new_image(width, height, SUPERRES_RGB16, &work->picture, error);
    }
    if (status == SUPERRES_OK)
        status = superres_burst_render(merge.burst, 0, 0, &work->picture, error);
    *measured = (run){1000 * (sr_wall_seconds() - start), {.size = sizeof measured->costs}};
    if (status == SUPERRES_OK)
        superres_burst_costs(merge.burst, &measured->costs);
    bench_close_merge(&merge);
    return status;
}

static int by_time(const void *left, const void *right)
{
    const double a = ((const run *)left)->milliseconds, b = ((const run *)right)->milliseconds;
    return (a > b) - (a < b);
}

static superres_status run_series(job *work, int repeats, bench_series *series,
                                  superres_error *error)
{
    run *runs = calloc(repeats, sizeof *runs);
    if (!runs)
        return sr_refuse(error, SUPERRES_ERROR_MEMORY, "out of memory for %d timings", repeats);
    superres_status status = SUPERRES_OK;
    for (int i = 0; i < repeats && status == SUPERRES_OK; i++) {
        sr_console_listener.progress(sr_console_listener.user, "timing", (double)i / repeats);
        status = run_once(work, &runs[i], error);
    }
    qsort(runs, repeats, sizeof *runs, by_time);
    *series = (bench_series){
        .median = (runs[(repeats - 1) / 2].milliseconds + runs[repeats / 2].milliseconds) / 2,
        .least = runs[0].milliseconds,
        .most = runs[repeats - 1].milliseconds,
        .costs = runs[(repeats - 1) / 2].costs,
    };
    free(runs);
    return status;
}

static superres_status run_pinned_series(job work, int repeats, bench_series *series,
                                         superres_error *error)
{
    const size_t frame_bytes = bench_frame_bytes(work.dataset) * work.dataset->frame_count;
    const size_t picture_bytes = work.picture.stride * work.picture.height;
    work.samples = superres_pinned_alloc(work.context, frame_bytes);
    work.picture.pixels = superres_pinned_alloc(work.context, picture_bytes);
    superres_status status;
    if (work.samples && work.picture.pixels) {
        memcpy(work.samples, work.dataset->samples, frame_bytes);
        memset(work.picture.pixels, 0, picture_bytes);
        status = run_series(&work, repeats, series, error);
    } else {
        status =
            sr_refuse(error, SUPERRES_ERROR_MEMORY, "out of memory for %zu MB of pinned buffers",
                      (frame_bytes + picture_bytes) >> 20);
    }
    superres_pinned_free(work.context, work.samples);
    superres_pinned_free(work.context, work.picture.pixels);
    return status;
}

superres_status bench_take_times(const bench_dataset *dataset, superres_context *context,
                                 const superres_settings *settings, int repeats, bench_times *times,
                                 superres_error *error)
{
    superres_context_info device = {.size = sizeof device};
    superres_context_describe(context, &device);
    job work = {dataset, context, settings, dataset->samples, {0}};
    run first;
    superres_status status = run_once(&work, &first, error);
    *times = (bench_times){.output_width = work.picture.width,
                           .output_height = work.picture.height,
                           .first_ms = first.milliseconds,
                           .repeats = repeats,
                           .has_pinned = device.backend != SUPERRES_BACKEND_CPU};
    if (status == SUPERRES_OK)
        status = run_series(&work, repeats, &times->ordinary, error);
    if (status == SUPERRES_OK && times->has_pinned)
        status = run_pinned_series(work, repeats, &times->pinned, error);
    free(work.picture.pixels);
    return status;
}

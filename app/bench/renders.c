#include "bench/renders.h"

#include "bench/picture.h"
#include "common/console.h"
#include "os/parallel.h"

#include <stdlib.h>

typedef struct {
    const superres_image *mean, *frame;
    int count; /* frames in the mean, this one included */
} running_mean;

static void add_row(void *user, int y)
{
    const running_mean *job = user;
    float *mean = bench_pixel(job->mean, 0, y);
    const float *frame = bench_pixel(job->frame, 0, y), share = 1 / (float)job->count;
    for (int i = 0; i < 3 * job->mean->width; i++)
        mean[i] += share * (frame[i] - mean[i]);
}

static superres_status render_mean(superres_burst *burst, int frame_count, superres_rect region,
                                   running_mean job, superres_error *error)
{
    for (int i = 0; i < frame_count; i++) {
        sr_console_listener.progress(sr_console_listener.user, "scoring", (double)i / frame_count);
        superres_frame_report frame = {.size = sizeof frame};
        superres_status status = superres_burst_frame_report(burst, i, &frame, error);
        if (status == SUPERRES_OK && frame.use != SUPERRES_FRAME_USED)
            continue;
        if (status == SUPERRES_OK)
            status =
                superres_burst_render_frame(burst, i, true, region.x, region.y, job.frame, error);
        if (status != SUPERRES_OK)
            return status;
        job.count++;
        sr_parallel_for(region.height, add_row, &job);
    }
    return SUPERRES_OK;
}

superres_status bench_render_all(superres_burst *burst, int frame_count, superres_rect region,
                                 bench_renders *renders, superres_error *error)
{
    superres_image *images = renders->images;
    superres_report report = {.size = sizeof report};
    superres_status status = superres_burst_report(burst, &report, error);
    for (int i = 0; i < BENCH_METHOD_COUNT && status == SUPERRES_OK; i++)
        status =
            bench_new_image(region.width, region.height, SUPERRES_RGB_FLOAT, &images[i], error);
    if (status == SUPERRES_OK)
        status = superres_burst_render(burst, region.x, region.y, &images[BENCH_MERGED], error);
    const running_mean job = {.mean = &images[BENCH_MEAN], .frame = &images[BENCH_ONE_FRAME]};
    if (status == SUPERRES_OK)
        status = render_mean(burst, frame_count, region, job, error);
    if (status == SUPERRES_OK)
        status = superres_burst_render_frame(burst, report.reference, true, region.x, region.y,
                                             &images[BENCH_ONE_FRAME], error);
    return status;
}

void bench_release_renders(bench_renders *renders)
{
    for (int i = 0; i < BENCH_METHOD_COUNT; i++)
        free(renders->images[i].pixels);
    *renders = (bench_renders){0};
}

#include "backend/host_fft.h"

#include <kiss_fft.h>
#include <string.h>

#include "os/parallel.h"

enum {
    MAX_SIDE = 512,
    /* Columns that share a cache line are gathered together. */
    COLUMN_GROUP = 8
};

typedef struct {
    kiss_fft_cfg plan; /* only read, so the threads share it */
    kiss_fft_cpx *images;
    int side;
} fft_job;

static void transform_columns(const fft_job *job, kiss_fft_cpx *first, int count)
{
    const int side = job->side;
    kiss_fft_cpx in[COLUMN_GROUP][MAX_SIDE], out[COLUMN_GROUP][MAX_SIDE];
    for (int y = 0; y < side; y++)
        for (int x = 0; x < count; x++)
            in[x][y] = first[y * side + x];
    for (int x = 0; x < count; x++)
        kiss_fft(job->plan, in[x], out[x]);
    for (int y = 0; y < side; y++)
        for (int x = 0; x < count; x++)
            first[y * side + x] = out[x][y];
}

static void transform_image(void *user, int index)
{
    const fft_job *job = user;
    const int side = job->side;
    kiss_fft_cpx *image = job->images + (size_t)index * side * side;
    for (int y = 0; y < side; y++) {
        kiss_fft_cpx line[MAX_SIDE], *row = image + (size_t)y * side;
        kiss_fft(job->plan, row, line);
        memcpy(row, line, side * sizeof *line);
    }
    for (int x = 0; x < side; x += COLUMN_GROUP)
        transform_columns(job, image + x, side - x < COLUMN_GROUP ? side - x : COLUMN_GROUP);
}

bool sr_host_fft(float *images, int side, int batch, bool inverse)
{
    fft_job job = {kiss_fft_alloc(side, inverse, NULL, NULL), (kiss_fft_cpx *)images, side};
    if (!job.plan)
        return false;
    sr_parallel_for(batch, transform_image, &job);
    kiss_fft_free(job.plan);
    return true;
}

bool sr_fft_by_way_of_host(sr_backend *backend, float **staging, float *images, int side, int batch,
                           bool inverse)
{
    const sr_backend_ops *ops = backend->ops;
    if (!*staging)
        *staging = ops->allocate_pinned(backend, SR_FFT_PART_BYTES);
    const int per_part = (int)(SR_FFT_PART_BYTES / sr_fft_image_bytes(side));
    for (int first = 0; first < batch && *staging; first += per_part) {
        const int count = sr_imin(batch - first, per_part);
        const size_t bytes = sr_fft_image_bytes(side) * (size_t)count;
        char *part = (char *)images + sr_fft_image_bytes(side) * (size_t)first;
        ops->download(backend, SR_QUEUE_COMPUTE, &(sr_transfer){*staging, part, 0, 0, bytes, 1});
        if (ops->finish(backend, ops->mark(backend, SR_QUEUE_COMPUTE), "an FFT", NULL) !=
            SUPERRES_OK)
            break; /* the back end keeps the failure */
        if (!sr_host_fft(*staging, side, count, inverse))
            return false;
        ops->upload(backend, SR_QUEUE_COMPUTE, &(sr_transfer){part, *staging, 0, 0, bytes, 1});
    }
    return *staging != NULL;
}

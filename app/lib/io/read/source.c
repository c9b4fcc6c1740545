/* Copies regions of frames from wherever their samples are. */
#include "io/read/list.h"
#include "os/memory.h"
#include "os/parallel.h"

enum { BYTES_PER_TASK = 512 << 10 };

typedef struct {
    const sr_file *file;
    sr_stored_rows from; /* starting at the region's corner */
    char *to;
    size_t stride, row_bytes;
    int rows, rows_per_task;
} read_job;

static superres_status read_rows(void *user, int index, superres_error *error)
{
    const read_job *job = user;
    const int first = index * job->rows_per_task;
    const int rows =
        job->rows - first < job->rows_per_task ? job->rows - first : job->rows_per_task;
    const bool gapless = job->stride == job->row_bytes && job->from.stride == job->row_bytes;
    const int rows_per_read = gapless ? rows : 1;
    const size_t bytes = job->row_bytes * (size_t)rows_per_read;
    for (int y = first; y < first + rows; y += rows_per_read) {
        uint16_t *to = (uint16_t *)(void *)(job->to + y * job->stride);
        SR_TRY(sr_file_read(job->file, job->from.offset + y * job->from.stride, to, bytes, error));
        if (job->from.swapped)
            for (size_t i = 0; i < bytes / sizeof *to; i++)
                to[i] = (uint16_t)(to[i] << 8 | to[i] >> 8);
    }
    return SUPERRES_OK;
}

/* Where a region goes, and how it lies in rows of samples. */
typedef struct {
    superres_rect region;
    uint16_t *samples;
    size_t stride, margin_bytes, row_bytes;
} request;

static superres_status copy_from_file(const sr_file *file, sr_stored_rows from,
                                      const request *wanted, superres_error *error)
{
    from.offset += wanted->region.y * from.stride + wanted->margin_bytes;
    read_job job = {.file = file,
                    .from = from,
                    .to = (char *)wanted->samples,
                    .stride = wanted->stride,
                    .row_bytes = wanted->row_bytes,
                    .rows = wanted->region.height,
                    .rows_per_task = (int)(BYTES_PER_TASK / wanted->row_bytes) + 1};
    return sr_parallel_try((job.rows + job.rows_per_task - 1) / job.rows_per_task,
                           sr_thread_count(), read_rows, &job, error);
}

static void copy_from_memory(const uint16_t *samples, size_t stride, const request *wanted)
{
    const char *from = (const char *)samples + wanted->region.y * stride + wanted->margin_bytes;
    sr_parallel_copy(wanted->samples, wanted->stride, from, stride, wanted->row_bytes,
                     wanted->region.height);
}

/* Gives samples the levels that the caller was told of, where decoding found others. */
static void restore_levels(uint16_t *samples, const superres_frame_info *found,
                           const superres_frame_info *told)
{
    if (found->black == told->black && found->white == told->white)
        return;
    const float gain = (told->white - told->black) / (found->white - found->black);
    for (size_t i = 0; i < sr_frame_bytes(found) / sizeof *samples; i++) {
        const float value = ((float)samples[i] - found->black) * gain + told->black + 0.5F;
        samples[i] = (uint16_t)(value < 0 ? 0 : value < UINT16_MAX ? value : UINT16_MAX);
    }
}

/* The list is const here, so what is decoded cannot be kept. */
static superres_status decode_and_copy(const sr_entry *entry, const request *wanted,
                                       superres_error *error)
{
    sr_header header = entry->header;
    sr_watch watch;
    sr_watch_start(&watch, NULL, 1);
    const superres_frame_info *info = &entry->header.frame.info;
    const size_t stride = sr_row_samples(info) * sizeof(uint16_t);
    const bool is_whole = wanted->region.height == info->height && wanted->row_bytes == stride &&
                          wanted->stride == stride;
    uint16_t *samples = is_whole ? wanted->samples : sr_large_alloc(sr_frame_bytes(info));
    const superres_status status = sr_entry_decode(entry, &header, samples, &watch, error);
    if (status == SUPERRES_OK)
        restore_levels(samples, &header.frame.info, info);
    if (status == SUPERRES_OK && !is_whole)
        copy_from_memory(samples, stride, wanted);
    if (samples && !is_whole)
        sr_large_free(samples);
    return status;
}

superres_status superres_frames_read(const superres_frames *frames, int32_t index,
                                     const superres_rect *region, uint16_t *samples, size_t stride,
                                     superres_error *error)
{
    SR_TRY(sr_check_index(frames, index, error));
    const sr_entry *entry = &frames->entries[index];
    const superres_frame_info *info = &entry->header.frame.info;
    const superres_rect part = region ? *region : (superres_rect){0, 0, info->width, info->height};
    if (part.x < 0 || part.y < 0 || part.width < 1 || part.height < 1 ||
        part.width > info->width - part.x || part.height > info->height - part.y)
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT,
                       "the region %d,%d,%d,%d does not lie in a frame of %d x %d", part.x, part.y,
                       part.width, part.height, info->width, info->height);
    const size_t pixel_bytes = (size_t)info->channels * sizeof *samples;
    const request wanted = {part, samples, stride, part.x * pixel_bytes, part.width * pixel_bytes};
    if (!samples || stride < wanted.row_bytes || stride % sizeof *samples)
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT,
                       "the samples need a place with an even stride of at least %zu bytes",
                       wanted.row_bytes);

    if (entry->samples) {
        copy_from_memory(entry->samples, entry->stride, &wanted);
        return SUPERRES_OK;
    }
    if (entry->spilled.stride)
        return sr_blame("the temporary file of decoded frames",
                        copy_from_file(&frames->spill, entry->spilled, &wanted, error), error);
    if (!entry->header.plain.stride)
        return decode_and_copy(entry, &wanted, error);
    sr_file file;
    superres_status status = sr_entry_open(entry, &file, error);
    if (status == SUPERRES_OK)
        status = copy_from_file(&file, entry->header.plain, &wanted, error);
    sr_file_close(&file);
    return sr_blame(entry->name, status, error);
}

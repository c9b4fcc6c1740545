#include "engine/device.h"

static const char *const stage_names[SR_STAGE_NONE + 1] = {
    [SR_STAGE_LOAD] = "load",       [SR_STAGE_SURVEY] = "survey",
    [SR_STAGE_DEFECTS] = "defects", [SR_STAGE_PREALIGN] = "pre-align",
    [SR_STAGE_ALIGN] = "align",     [SR_STAGE_NOISE] = "noise",
    [SR_STAGE_TRACK] = "track",     [SR_STAGE_SHIFT] = "dense flow",
    [SR_STAGE_LENS] = "lens",       [SR_STAGE_DEMOSAIC] = "demosaic",
    [SR_STAGE_REJECT] = "reject",   [SR_STAGE_BIN] = "bin",
    [SR_STAGE_STEER] = "steer",     [SR_STAGE_SOLVE] = "solve",
    [SR_STAGE_DEVELOP] = "develop", [SR_STAGE_DOWNLOAD] = "download",
    [SR_STAGE_SHAKE] = "shake",     [SR_STAGE_NETWORK] = "network",
    [SR_STAGE_NONE] = "the merge",
};

/* A failure stays with the back end, which reports it again at the next wait. */
static void time_spans(sr_device *device, int count)
{
    sr_backend *backend = device->backend;
    for (int n = 0; n < count; n++) {
        const sr_span span = device->spans[n];
        if (backend->is_host ||
            backend->ops->finish(backend, span.to, stage_names[span.stage], NULL) == SUPERRES_OK)
            device->milliseconds[span.stage] +=
                backend->ops->elapsed_ms(backend, span.from, span.to);
    }
    device->span_count -= count;
    for (int n = 0; n < device->span_count; n++)
        device->spans[n] = device->spans[count + n];
}

static void add_span(sr_device *device, sr_span span)
{
    enum { CAPACITY = sizeof device->spans / sizeof *device->spans };
    if (device->span_count == CAPACITY)
        time_spans(device, CAPACITY / 2);
    device->spans[device->span_count++] = span;
}

sr_mark sr_mark_queue(sr_device *device, sr_queue queue)
{
    return device->backend->ops->mark(device->backend, queue);
}

void sr_enter_stage(sr_device *device, sr_stage stage)
{
    if (stage == device->stage)
        return;
    const sr_mark now = sr_mark_queue(device, SR_QUEUE_COMPUTE);
    if (device->stage != SR_STAGE_NONE)
        add_span(device, (sr_span){device->stage, device->began, now});
    device->stage = stage;
    device->began = now;
}

void sr_launch(sr_device *device, sr_kernel kernel, const void *args, sr_range range,
               double bytes_per_point)
{
    device->bytes[device->stage] +=
        (uint64_t)(bytes_per_point * (range.x1 - range.x0) * (range.y1 - range.y0) * range.depth);
    device->backend->ops->run(device->backend, kernel, args, range);
}

static sr_mark transfer(sr_device *device, sr_stage stage, sr_queue queue, const sr_transfer *rows)
{
    sr_backend *backend = device->backend;
    const sr_mark before = sr_mark_queue(device, queue);
    (stage == SR_STAGE_LOAD ? backend->ops->upload : backend->ops->download)(backend, queue, rows);
    const sr_mark after = sr_mark_queue(device, queue);
    if (queue != SR_QUEUE_COMPUTE)
        add_span(device, (sr_span){stage, before, after});
    device->bytes[stage] += rows->row_bytes * rows->rows;
    return after;
}

sr_mark sr_upload(sr_device *device, sr_queue queue, const sr_transfer *rows)
{
    return transfer(device, SR_STAGE_LOAD, queue, rows);
}

sr_mark sr_download(sr_device *device, sr_queue queue, const sr_transfer *rows)
{
    return transfer(device, SR_STAGE_DOWNLOAD, queue, rows);
}

superres_status sr_wait(sr_device *device, sr_mark mark, superres_error *error)
{
    return device->backend->ops->finish(device->backend, mark, stage_names[device->stage], error);
}

void sr_write_out(sr_device *device, void *to, const void *from, size_t bytes)
{
    enum { PIECE = 64 << 10 }; /* a driver takes a copy of so little, and does not wait for it */
    for (size_t done = 0; done < bytes; done += PIECE) {
        const size_t part = bytes - done < PIECE ? bytes - done : PIECE;
        const sr_transfer row = {(char *)to + done, (const char *)from + done, part, part, part, 1};
        device->backend->ops->upload(device->backend, SR_QUEUE_COMPUTE, &row);
    }
}

sr_mark sr_ask_back(sr_device *device, void *to, const void *from, size_t bytes)
{
    const sr_transfer row = {to, from, bytes, bytes, bytes, 1};
    device->backend->ops->download(device->backend, SR_QUEUE_COMPUTE, &row);
    return sr_mark_queue(device, SR_QUEUE_COMPUTE);
}

superres_status sr_read_back(sr_device *device, void *to, const void *from, size_t bytes,
                             superres_error *error)
{
    return sr_wait(device, sr_ask_back(device, to, from, bytes), error);
}

superres_status sr_drain(sr_device *device, superres_status status, superres_error *error)
{
    for (int queue = 0; queue < SR_QUEUE_COUNT; queue++) {
        const superres_status waited = sr_wait(device, sr_mark_queue(device, (sr_queue)queue),
                                               status == SUPERRES_OK ? error : NULL);
        if (status == SUPERRES_OK)
            status = waited;
    }
    sr_enter_stage(device, SR_STAGE_NONE);
    time_spans(device, device->span_count);
    return status;
}

void sr_describe_costs(const sr_device *device, superres_costs *costs)
{
    _Static_assert((int)SR_STAGE_COUNT <= (int)SUPERRES_MAX_STAGES, "the list must grow");
    costs->stage_count = 0;
    for (int stage = 0; stage < SR_STAGE_COUNT; stage++)
        if (device->bytes[stage] > 0)
            costs->stages[costs->stage_count++] = (superres_stage_cost){
                stage_names[stage], device->milliseconds[stage], device->bytes[stage]};
}

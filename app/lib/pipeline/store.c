#include "pipeline/store.h"

#include <limits.h>

/* Mending looks this far for sound sites, and a window holds at least one whole pattern. */
enum { RIM = SUPERRES_MAX_PATTERN, RING_SLOT_BYTES = 6 << 20 };

static int window_stride(const sr_mosaic *mosaic, int width)
{
    return sr_round_up(width * mosaic->channels, 2);
}

size_t sr_window_bytes(const sr_mosaic *mosaic, int width, int height)
{
    const size_t row = window_stride(mosaic, sr_imin(width + 2 * RIM, mosaic->width));
    return row * sr_imin(height + 2 * RIM, mosaic->height) * sizeof(uint16_t);
}

void sr_store_clear(sr_merge *merge)
{
    merge->store.used = 0;
}

bool sr_store_has_room(const sr_merge *merge, superres_rect rect)
{
    const sr_store *store = &merge->store;
    return store->resident ||
           store->used + sr_window_bytes(&merge->mosaic, rect.width, rect.height) <= store->bytes;
}

int sr_store_rows(const sr_merge *merge, int frames)
{
    const size_t row = window_stride(&merge->mosaic, merge->mosaic.width) * sizeof(uint16_t);
    const size_t rows = merge->store.bytes / frames / row;
    const bool whole = merge->store.resident || rows >= (size_t)merge->mosaic.height;
    return whole ? INT_MAX / 8 : (int)rows - 2 * RIM;
}

static sr_raw describe_window(const sr_merge *merge, int index, superres_rect rect, size_t offset)
{
    const superres_frame_info *info = &sr_frame_of(merge, index)->info;
    return (sr_raw){.samples = (uint16_t *)(merge->store.memory + offset),
                    .stride = window_stride(&merge->mosaic, rect.width),
                    .left = rect.x,
                    .top = rect.y,
                    .right = rect.x + rect.width,
                    .bottom = rect.y + rect.height,
                    .black = info->black,
                    .white = info->white,
                    .gain = 1 / ((info->white - info->black) * merge->frames[index].exposure)};
}

static sr_raw resident_frame(const sr_merge *merge, int index)
{
    const sr_mosaic *m = &merge->mosaic;
    return describe_window(merge, index, (superres_rect){0, 0, m->width, m->height},
                           index * sr_window_bytes(m, m->width, m->height));
}

/* Reads into one slot of a pinned ring while the others are on their way to the device. */
static superres_status upload_through_ring(sr_merge *merge, int index, superres_rect rect,
                                           sr_transfer rows, sr_queue queue, superres_error *error)
{
    sr_store *store = &merge->store;
    if (!store->ring.memory)
        store->ring = sr_workspace_borrow(merge->workspace, merge->device.backend, SR_BLOCK_UPLOAD,
                                          (size_t)SR_RING_SLOTS * RING_SLOT_BYTES);
    if (!store->ring.memory)
        return sr_fail(error, SUPERRES_ERROR_MEMORY, "no host memory for the upload buffers");
    const int step = (int)(RING_SLOT_BYTES / rows.to_stride);
    for (int y = 0; y < rect.height; y += step) {
        const int slot = store->ring_next++ % SR_RING_SLOTS;
        char *staging = store->ring.memory + (size_t)slot * RING_SLOT_BYTES;
        const superres_rect part = {rect.x, rect.y + y, rect.width, sr_imin(step, rect.height - y)};
        SR_TRY(sr_wait(&merge->device, store->ring_free[slot], error));
        SR_TRY(merge->source.read(merge->source.owner, index, part, (uint16_t *)staging,
                                  rows.to_stride, error));
        const sr_transfer staged = {(char *)rows.to + y * rows.to_stride,
                                    staging,
                                    rows.to_stride,
                                    rows.to_stride,
                                    rows.row_bytes,
                                    part.height};
        store->ring_free[slot] = sr_upload(&merge->device, queue, &staged);
    }
    return SUPERRES_OK;
}

static superres_status load(sr_merge *merge, int index, const sr_raw *raw, superres_error *error)
{
    sr_device *device = &merge->device;
    const superres_rect rect = sr_rect_between(raw->left, raw->top, raw->right, raw->bottom);
    const size_t site_bytes = merge->mosaic.channels * sizeof(uint16_t);
    sr_transfer rows = {.to = raw->samples,
                        .to_stride = raw->stride * sizeof(uint16_t),
                        .row_bytes = rect.width * site_bytes,
                        .rows = rect.height};
    if (device->backend->is_host) {
        const sr_stage interrupted = device->stage;
        sr_enter_stage(device, SR_STAGE_LOAD);
        device->bytes[SR_STAGE_LOAD] += 2 * rows.row_bytes * rows.rows;
        SR_TRY(merge->source.read(merge->source.owner, index, rect, raw->samples, rows.to_stride,
                                  error));
        sr_enter_stage(device, interrupted);
        return SUPERRES_OK;
    }

    /* A window overwrites one that queued kernels may still read, so it waits its turn. */
    const sr_queue queue = merge->store.resident ? SR_QUEUE_UPLOAD : SR_QUEUE_COMPUTE;
    const sr_source_frame frame = merge->source.get(merge->source.owner, index);
    if (frame.samples && device->backend->ops->is_pinned(device->backend, frame.samples)) {
        rows.from = (const char *)frame.samples + rect.y * frame.stride + rect.x * site_bytes;
        rows.from_stride = frame.stride;
        sr_upload(device, queue, &rows);
    } else {
        SR_TRY(upload_through_ring(merge, index, rect, rows, queue, error));
    }
    if (queue != SR_QUEUE_COMPUTE) {
        const sr_stage interrupted = device->stage;
        sr_enter_stage(device, SR_STAGE_NONE);
        device->backend->ops->await(device->backend, SR_QUEUE_COMPUTE,
                                    sr_mark_queue(device, queue));
        sr_enter_stage(device, interrupted);
    }
    return SUPERRES_OK;
}

static void mend(sr_merge *merge, const sr_raw *raw)
{
    const sr_mend_args args = {*raw, merge->mosaic, merge->defects};
    const sr_range words = {raw->left / 32, raw->top, sr_ceil_div(raw->right, 32), raw->bottom, 1};
    if (merge->has_defects)
        sr_launch(&merge->device, SR_KERNEL_mend, &args, words, 4);
}

static superres_rect within_frame(const sr_mosaic *mosaic, superres_rect r)
{
    const int left = sr_iclamp(r.x, 0, mosaic->width - RIM);
    const int top = sr_iclamp(r.y, 0, mosaic->height - RIM);
    return sr_rect_between(left, top, sr_iclamp(r.x + r.width, left + RIM, mosaic->width),
                           sr_iclamp(r.y + r.height, top + RIM, mosaic->height));
}

superres_status sr_fetch(sr_merge *merge, int index, superres_rect rect, sr_raw *raw,
                         superres_error *error)
{
    sr_store *store = &merge->store;
    if (store->resident) {
        *raw = resident_frame(merge, index);
        if (merge->frames[index].loaded)
            return SUPERRES_OK;
    } else {
        /* Only a flow that has gone astray asks for more than was planned; it loses samples. */
        while (!sr_store_has_room(merge, rect) && rect.width + rect.height > 2)
            rect = (superres_rect){rect.x, rect.y, (rect.width + 1) / 2, (rect.height + 1) / 2};
        if (!sr_store_has_room(merge, rect))
            return sr_fail(error, SUPERRES_ERROR_MEMORY, "no room for a part of frame %d", index);
        *raw = describe_window(merge, index, within_frame(&merge->mosaic, sr_grown(rect, RIM)),
                               store->used);
        store->used += sr_window_bytes(&merge->mosaic, rect.width, rect.height);
    }
    SR_TRY(load(merge, index, raw, error));
    mend(merge, raw);
    merge->frames[index].loaded = store->resident;
    return SUPERRES_OK;
}

superres_rect sr_follow_flow(const sr_merge *merge, int index, superres_rect rect)
{
    const sr_flow *flow = &merge->host_flow;
    const int left = sr_iclamp(rect.x / SR_NODE_STEP, 0, flow->columns - 2);
    const int top = sr_iclamp(rect.y / SR_NODE_STEP, 0, flow->rows - 2);
    const int right = sr_iclamp((rect.x + rect.width) / SR_NODE_STEP + 3, left + 2, flow->columns);
    const int bottom = sr_iclamp((rect.y + rect.height) / SR_NODE_STEP + 3, top + 2, flow->rows);
    int least_x = INT_MAX, least_y = INT_MAX, most_x = INT_MIN, most_y = INT_MIN;
    for (int row = top; row < bottom; row++) {
        const sr_node *nodes = flow->nodes + ((size_t)index * flow->rows + row) * flow->columns;
        for (int column = left; column < right; column++) {
            least_x = sr_imin(least_x, nodes[column].dx);
            least_y = sr_imin(least_y, nodes[column].dy);
            most_x = sr_imax(most_x, nodes[column].dx);
            most_y = sr_imax(most_y, nodes[column].dy);
        }
    }
    return sr_rect_between(rect.x + (least_x >> SR_FLOW_BITS), rect.y + (least_y >> SR_FLOW_BITS),
                           rect.x + rect.width + (most_x >> SR_FLOW_BITS) + 2,
                           rect.y + rect.height + (most_y >> SR_FLOW_BITS) + 2);
}

void sr_mend_store(sr_merge *merge)
{
    for (int index = 0; index < merge->source.count; index++)
        if (merge->frames[index].loaded) {
            const sr_raw raw = resident_frame(merge, index);
            mend(merge, &raw);
        }
}

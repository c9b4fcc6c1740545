#include "engine/store.h"

#include <limits.h>

#include "base/status.h"
#include "engine/rect.h"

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

void sr_store_clear(sr_store *store)
{
    store->used = 0;
}

bool sr_store_has_room(const sr_store *store, superres_rect rect)
{
    return store->resident ||
           store->used + sr_window_bytes(store->mosaic, rect.width, rect.height) <= store->bytes;
}

bool sr_store_could_hold(const sr_store *store, superres_rect rect)
{
    return store->resident ||
           sr_window_bytes(store->mosaic, rect.width, rect.height) <= store->bytes;
}

int sr_store_rows(const sr_store *store, int frames)
{
    const size_t row = window_stride(store->mosaic, store->mosaic->width) * sizeof(uint16_t);
    const size_t rows = store->bytes / frames / row;
    const bool whole = store->resident || rows >= (size_t)store->mosaic->height;
    return whole ? INT_MAX / 8 : (int)rows - 2 * RIM;
}

static sr_raw describe_window(const sr_store *store, int index, float exposure, superres_rect rect,
                              size_t offset)
{
    const superres_frame_info *info = &store->source->get(store->source->owner, index).frame->info;
    const sr_levels *levels = &store->levels[index];
    const float stretch = levels->stretch > 0 ? levels->stretch : 1;
    return (sr_raw){.samples = (uint16_t *)(store->memory + offset),
                    .stride = window_stride(store->mosaic, rect.width),
                    .left = rect.x,
                    .top = rect.y,
                    .right = rect.x + rect.width,
                    .bottom = rect.y + rect.height,
                    .black = info->black,
                    .white = levels->white > 0 ? levels->white : info->white,
                    .gain = stretch / ((info->white - info->black) * exposure)};
}

static sr_raw resident_frame(const sr_store *store, int index, float exposure)
{
    const sr_mosaic *m = store->mosaic;
    return describe_window(store, index, exposure, (superres_rect){0, 0, m->width, m->height},
                           index * sr_window_bytes(m, m->width, m->height));
}

/* Reads into one slot of a pinned ring while the others are on their way to the device. */
static superres_status upload_through_ring(sr_store *store, int index, superres_rect rect,
                                           sr_transfer rows, sr_queue queue, superres_error *error)
{
    if (!store->ring.memory)
        store->ring = sr_workspace_borrow(store->workspace, store->device->backend, SR_BLOCK_UPLOAD,
                                          (size_t)SR_RING_SLOTS * RING_SLOT_BYTES);
    if (!store->ring.memory)
        return sr_fail(error, SUPERRES_ERROR_MEMORY, "no host memory for the upload buffers");
    const int step = (int)(RING_SLOT_BYTES / rows.to_stride);
    for (int y = 0; y < rect.height; y += step) {
        const int slot = store->ring_next++ % SR_RING_SLOTS;
        char *staging = store->ring.memory + (size_t)slot * RING_SLOT_BYTES;
        const superres_rect part = {rect.x, rect.y + y, rect.width, sr_imin(step, rect.height - y)};
        SR_TRY(sr_wait(store->device, store->ring_free[slot], error));
        SR_TRY(store->source->read(store->source->owner, index, part, (uint16_t *)staging,
                                   rows.to_stride, error));
        const sr_transfer staged = {(char *)rows.to + y * rows.to_stride,
                                    staging,
                                    rows.to_stride,
                                    rows.to_stride,
                                    rows.row_bytes,
                                    part.height};
        store->ring_free[slot] = sr_upload(store->device, queue, &staged);
    }
    return SUPERRES_OK;
}

static superres_status load(sr_store *store, int index, const sr_raw *raw, superres_error *error)
{
    sr_device *device = store->device;
    const superres_rect rect = sr_rect_between(raw->left, raw->top, raw->right, raw->bottom);
    const size_t site_bytes = store->mosaic->channels * sizeof(uint16_t);
    sr_transfer rows = {.to = raw->samples,
                        .to_stride = raw->stride * sizeof(uint16_t),
                        .row_bytes = rect.width * site_bytes,
                        .rows = rect.height};
    if (device->backend->is_host) {
        const sr_stage interrupted = device->stage;
        sr_enter_stage(device, SR_STAGE_LOAD);
        device->bytes[SR_STAGE_LOAD] += 2 * rows.row_bytes * rows.rows;
        SR_TRY(store->source->read(store->source->owner, index, rect, raw->samples, rows.to_stride,
                                   error));
        sr_enter_stage(device, interrupted);
        return SUPERRES_OK;
    }

    /* A window overwrites one that queued kernels may still read, so it waits its turn. */
    const sr_queue queue = store->resident ? SR_QUEUE_UPLOAD : SR_QUEUE_COMPUTE;
    const sr_source_frame frame = store->source->get(store->source->owner, index);
    if (frame.samples && device->backend->ops->is_pinned(device->backend, frame.samples)) {
        rows.from = (const char *)frame.samples + rect.y * frame.stride + rect.x * site_bytes;
        rows.from_stride = frame.stride;
        sr_upload(device, queue, &rows);
    } else {
        SR_TRY(upload_through_ring(store, index, rect, rows, queue, error));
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

static void recode(sr_store *store, int index, const sr_raw *raw)
{
    if (!store->levels[index].is_recoded)
        return;
    const superres_frame_info *info = &store->source->get(store->source->owner, index).frame->info;
    const sr_recode_args args = {*raw, *store->mosaic, store->levels[index].recoding,
                                 info->white - info->black};
    sr_launch(store->device, SR_KERNEL_recode, &args,
              (sr_range){raw->left, raw->top, raw->right, raw->bottom, 1},
              4 * store->mosaic->channels);
}

static void mend(sr_store *store, const sr_raw *raw)
{
    const sr_mend_args args = {*raw, *store->mosaic, store->defects};
    const sr_range words = {raw->left / 32, raw->top, sr_ceil_div(raw->right, 32), raw->bottom, 1};
    if (store->defects.words)
        sr_launch(store->device, SR_KERNEL_mend, &args, words, 4);
}

static superres_rect within_frame(const sr_mosaic *mosaic, superres_rect r)
{
    const int left = sr_iclamp(r.x, 0, mosaic->width - RIM);
    const int top = sr_iclamp(r.y, 0, mosaic->height - RIM);
    return sr_rect_between(left, top, sr_iclamp(r.x + r.width, left + RIM, mosaic->width),
                           sr_iclamp(r.y + r.height, top + RIM, mosaic->height));
}

superres_status sr_store_fetch(sr_store *store, int index, float exposure, superres_rect rect,
                               sr_raw *raw, superres_error *error)
{
    if (store->resident) {
        *raw = resident_frame(store, index, exposure);
        if (store->loaded[index])
            return SUPERRES_OK;
    } else {
        if (!sr_store_has_room(store, rect))
            return sr_fail(
                error, SUPERRES_ERROR_MEMORY,
                "%s: no room for %d x %d of its pixels at once; allow more with --memory",
                store->source->get(store->source->owner, index).name, rect.width, rect.height);
        *raw = describe_window(store, index, exposure,
                               within_frame(store->mosaic, sr_grown(rect, RIM)), store->used);
        store->used += sr_window_bytes(store->mosaic, rect.width, rect.height);
    }
    SR_TRY(load(store, index, raw, error));
    recode(store, index, raw);
    mend(store, raw);
    store->loaded[index] = store->resident;
    return SUPERRES_OK;
}

void sr_store_set_levels(sr_store *store, int index, const sr_levels *levels)
{
    const bool changes = levels->is_recoded && store->defects.words; /* mending must come last */
    store->loaded[index] &= !store->levels[index].is_recoded && !changes;
    store->levels[index] = *levels;
    if (store->loaded[index]) {
        const sr_raw raw = resident_frame(store, index, 1);
        recode(store, index, &raw);
    }
}

void sr_store_mend(sr_store *store, sr_defect_map defects)
{
    const bool mended = store->defects.words != NULL;
    store->defects = defects;
    for (int index = 0; index < store->source->count; index++) {
        store->loaded[index] &= !mended;
        if (store->loaded[index]) {
            const sr_raw raw = resident_frame(store, index, 1);
            mend(store, &raw);
        }
    }
}

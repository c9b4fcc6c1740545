#include "pipeline/plan.h"

#include <math.h>

#include "os/parallel.h"
#include "pipeline/align.h"
#include "pipeline/region.h"
#include "pipeline/store.h"
#include "pipeline/survey.h"

enum { MB = 1 << 20, SMALLEST_SIDE = 64, COMFORTABLE_SIDE = 256, MOST_BAND_BYTES = 128 * MB };

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* A GPU wants few, large launches, but enough bands to overlap them with downloads. The CPU wants a
 * region's buffers in cache, yet a margin that is small beside them and work for every core. */
sr_region_size sr_preferred_region(const sr_merge *merge)
{
    if (!merge->device.backend->is_host)
        return (sr_region_size){4096, 512};
    return (sr_region_size){sr_thread_count() > 4 ? 1344 : 672, 512};
}

static size_t rolled_window_bytes(const sr_mosaic *mosaic, int width, int height)
{
    enum { MARGINS = 192 + 2 * SR_BEST_MARGIN };
    return sr_window_bytes(mosaic, width + MARGINS + height / 4, height + MARGINS + width / 4);
}

bool sr_region_fits_store(const sr_merge *merge, int width, int height)
{
    return merge->store.resident ||
           rolled_window_bytes(&merge->mosaic, width, height) <= merge->store.bytes;
}

/* With room to develop it at scale 2, in floats, three times over. */
static size_t region_bytes(const sr_merge *merge, int width, int height)
{
    sr_arena arena = {0};
    const superres_rect wanted = {1, 1, sr_imin(width, merge->mosaic.width) + SR_NODE_STEP,
                                  sr_imin(height, merge->mosaic.height) + SR_NODE_STEP};
    sr_lay_out_region(merge, &arena, wanted, width <= COMFORTABLE_SIDE);
    return arena.peak + sizeof(float) * 3 * 3 * 4 * wanted.width * wanted.height;
}

static size_t scratch_bytes(const sr_merge *merge, int batch, int width, int height)
{
    return larger(larger(sr_survey_bytes(&merge->mosaic, merge->source.count),
                         sr_align_bytes(&merge->mosaic, batch)),
                  region_bytes(merge, width, height));
}

static size_t ample_scratch_bytes(const sr_merge *merge)
{
    const sr_region_size best = sr_preferred_region(merge);
    const int batch = merge->device.backend->is_host ? 4 : sr_imin(merge->source.count, SR_BATCH);
    const int side = (int)sqrt(SR_SCREENFUL) + SMALLEST_SIDE;
    return larger(larger(scratch_bytes(merge, batch, best.width, best.height * 5 / 4),
                         region_bytes(merge, side, side)),
                  region_bytes(merge, COMFORTABLE_SIDE, COMFORTABLE_SIDE));
}

/* Strips of several frames for the defects, or one frame's part of the smallest region. */
static size_t least_store_bytes(const sr_mosaic *m)
{
    return larger(SR_DEFECT_FRAMES * sr_window_bytes(m, m->width, 32),
                  2 * rolled_window_bytes(m, SMALLEST_SIDE, SMALLEST_SIDE));
}

static size_t shading_bytes(const sr_merge *merge)
{
    size_t most = 0;
    for (int index = 0; merge->source.get && index < merge->source.count; index++) {
        const sr_shading *shading = &sr_frame_of(merge, index)->shading;
        most = larger(most, sizeof(float) * 3 * shading->columns * shading->rows);
    }
    return most;
}

static size_t flow_bytes(const sr_merge *merge)
{
    return sizeof(sr_node) * (merge->source.count + SR_FRINGE_FLOWS) * merge->flow.columns *
           merge->flow.rows;
}

static void lay_out_lasting(sr_merge *merge, sr_arena *arena)
{
    const sr_mosaic *m = &merge->mosaic;
    merge->flow.columns = sr_ceil_div(m->width, SR_NODE_STEP) + 3;
    merge->flow.rows = sr_ceil_div(m->height, SR_NODE_STEP) + 3;
    merge->flow.nodes = sr_arena_take(arena, flow_bytes(merge));
    merge->bands.count = m->height / SR_BAND_STEP;
    const size_t bands = merge->bands.count * (merge->source.count + 1);
    merge->bands.gains = sr_arena_take(arena, bands * sizeof(float));
    merge->band_readings = sr_arena_take(arena, bands * sizeof(sr_band_reading));
    merge->defects.stride = sr_ceil_div(m->width, 32);
    merge->defects.words =
        sr_arena_take(arena, sizeof(uint32_t) * merge->defects.stride * m->height);
    merge->shading = sr_arena_take(arena, shading_bytes(merge));
}

/* Sets the sizes of the store and the scratch memory. Returns the least budget that would do, which
 * is more than `budget` where this fails. */
static size_t divide(sr_merge *merge, size_t budget)
{
    const sr_mosaic *m = &merge->mosaic;
    sr_arena lasting = {0};
    lay_out_lasting(merge, &lasting);
    const size_t fixed = lasting.peak + 1024, room = budget > fixed ? budget - fixed : 0;
    const size_t frames = merge->source.count * sr_window_bytes(m, m->width, m->height);

    merge->store.resident = true;
    const size_t least_resident = frames + scratch_bytes(merge, 1, SMALLEST_SIDE, SMALLEST_SIDE);
    const size_t comfortable = frames + scratch_bytes(merge, 1, COMFORTABLE_SIDE, COMFORTABLE_SIDE);
    merge->store.resident = false;
    const size_t least_scratch = scratch_bytes(merge, 1, SMALLEST_SIDE, SMALLEST_SIDE);
    const size_t least_windowed = least_store_bytes(m) + least_scratch;
    const size_t least = smaller(least_resident, least_windowed);
    if (room < least)
        return fixed + least;

    merge->store.resident = room >= comfortable || room < least_windowed;
    merge->store.bytes =
        merge->store.resident
            ? frames
            : least_store_bytes(m) + smaller((room - least_windowed) / 8, (size_t)256 * MB);
    merge->scratch_bytes =
        smaller(room - merge->store.bytes, ample_scratch_bytes(merge)) / 256 * 256;
    merge->device_bytes = fixed + merge->store.bytes + merge->scratch_bytes;
    return fixed + least;
}

static superres_status refuse(const sr_merge *merge, size_t needed, size_t budget,
                              superres_error *error)
{
    const size_t megabytes = needed / MB + 1;
    sr_describe_failure(error, SUPERRES_ERROR_MEMORY,
                        "not enough %s: %d frames of %d x %d need at least %zu MB, and %zu MB "
                        "are free or allowed",
                        merge->device.backend->is_host ? "memory" : "GPU memory",
                        merge->source.count, merge->mosaic.width, merge->mosaic.height, megabytes,
                        budget / MB);
    sr_add_line(error, "Free some memory, or allow it with --memory %zuM%s.", megabytes * 7 / 4 + 1,
                merge->device.backend->is_host ? "" : ", or use --backend cpu");
    return SUPERRES_ERROR_MEMORY;
}

superres_status sr_plan_memory(sr_merge *merge, uint64_t device_budget, uint64_t host_budget,
                               superres_error *error)
{
    sr_backend *backend = merge->device.backend;
    sr_arena arena = {0};
    lay_out_lasting(merge, &arena);
    merge->band_limit = smaller(host_budget / 10, MOST_BAND_BYTES);
    const size_t on_host = backend->shares_memory
                               ? merge->source.held_bytes + flow_bytes(merge) + merge->band_limit
                               : 0;

    /* Another process may have taken memory since the budget was made. */
    for (size_t budget = device_budget; !merge->block.memory;
         budget = on_host + merge->device_bytes * 2 / 3) {
        const size_t needed = on_host + divide(merge, budget > on_host ? budget - on_host : 0);
        if (needed > budget)
            return refuse(merge, needed, budget, error);
        merge->block =
            sr_workspace_borrow(merge->workspace, backend, SR_BLOCK_DEVICE, merge->device_bytes);
        SR_TRY(sr_wait(&merge->device, 0, error));
    }
    arena = (sr_arena){.memory = merge->block.memory};
    lay_out_lasting(merge, &arena);
    merge->store.memory = sr_arena_take(&arena, merge->store.bytes);
    merge->scratch = sr_arena_take(&arena, merge->scratch_bytes);
    return SUPERRES_OK;
}

int sr_frame_capacity(uint64_t device_budget, int width, int height)
{
    sr_backend gpu = {.is_host = false};
    sr_merge merge = {.device.backend = &gpu,
                      .mosaic = {.width = width, .height = height, .channels = 1, .planes = 1}};
    int fitting = 0;
    for (int step = 1 << 20; step > 0; step /= 2) {
        merge.source.count = fitting + step;
        if (divide(&merge, device_budget) <= device_budget && merge.store.resident)
            fitting += step;
    }
    return fitting;
}

#include "api/context.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "api/choice.h"
#include "backend/host_fft.h"
#include "base/status.h"
#include "os/memory.h"
#include "pipeline/needs.h"

enum {
    /* Not all that a GPU calls free can be had, and the driver, cuFFT and the desktop grow. */
    GPU_MARGIN_BYTES = 96 << 20,
    GPU_MARGIN_DIVISOR = 32,

    COPY_ROW_QUADS = 4096,
    COPY_ROW_BYTES = COPY_ROW_QUADS * sizeof(sr_quad),
    /* Each of the two blocks is far larger than any cache. */
    HOST_COPY_BYTES = 192 << 20,
    GPU_COPY_BYTES = 512 << 20,
    COPY_ROUNDS = 6
};

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static superres_status check_options(const superres_context_options *options, superres_error *error)
{
    if ((unsigned)options->backend > SUPERRES_BACKEND_OPENCL)
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT, "there is no back end %d",
                       (int)options->backend);
    if ((unsigned)options->cpu_level > SUPERRES_CPU_AVX512)
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT, "there is no CPU level %d",
                       (int)options->cpu_level);
    if (options->use_device && options->device < 0)
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT, "there is no GPU %d: they count from 0",
                       options->device);
    return SUPERRES_OK;
}

/* The back end's own work area for FFTs counts toward the user's limit. */
static uint64_t gpu_budget(sr_backend *backend, uint64_t limit)
{
    const uint64_t free_bytes = backend->ops->free_memory(backend);
    const uint64_t margin = GPU_MARGIN_BYTES + free_bytes / GPU_MARGIN_DIVISOR;
    const uint64_t allowed = limit ? limit - least(SR_FFT_PART_BYTES, limit / 8) : UINT64_MAX;
    return least(allowed, free_bytes - least(margin, free_bytes));
}

superres_status superres_context_create(const superres_context_options *options,
                                        superres_context **context, superres_error *error)
{
    if (!context)
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT, "no place was given for the context");
    *context = NULL;
    superres_context_options chosen = {.size = sizeof chosen};
    if (options && options->size < sizeof options->size)
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT, "the options' `size` is not set");
    if (options)
        sr_copy_sized(&chosen, options);
    SR_TRY(check_options(&chosen, error));

    superres_context *made = calloc(1, sizeof *made);
    if (!made)
        return sr_fail(error, SUPERRES_ERROR_MEMORY, "out of memory");
    const superres_status status =
        sr_choose_backend(&chosen, &made->backend, &made->fallback, error);
    if (status != SUPERRES_OK) {
        free(made);
        return status;
    }
    made->memory_limit = chosen.memory_limit;
    made->host_budget = sr_host_budget(chosen.memory_limit);
    const uint64_t limit = made->backend->shares_memory ? made->host_budget : chosen.memory_limit;
    made->device_budget =
        made->backend->is_host ? made->host_budget : gpu_budget(made->backend, limit);
    *context = made;
    return SUPERRES_OK;
}

void superres_context_destroy(superres_context *context)
{
    if (!context)
        return;
    sr_workspace_release(&context->workspace, context->backend);
    context->backend->ops->destroy(context->backend);
    free(context);
}

void superres_context_describe(const superres_context *context, superres_context_info *info)
{
    superres_context_info whole = {
        .size = sizeof whole,
        .backend = context->backend->kind,
        .device_budget = context->device_budget,
        .host_budget = context->host_budget,
    };
    snprintf(whole.device_name, sizeof whole.device_name, "%s", context->backend->name);
    snprintf(whole.fallback_reason, sizeof whole.fallback_reason, "%s", context->fallback.message);
    sr_copy_sized(info, &whole);
}

void *superres_pinned_alloc(superres_context *context, size_t bytes)
{
    return context->backend->ops->allocate_pinned(context->backend, bytes);
}

void superres_pinned_free(superres_context *context, void *memory)
{
    if (memory)
        context->backend->ops->release_pinned(context->backend, memory);
}

/* Copies back and forth. The first two rounds touch the pages, and are not counted. */
static superres_status time_copies(sr_backend *backend, sr_quad *const blocks[2], int rows,
                                   double *best_ms, superres_error *error)
{
    const sr_backend_ops *ops = backend->ops;
    sr_mark marks[COPY_ROUNDS];
    for (int round = 0; round < COPY_ROUNDS; round++) {
        const sr_copy_args args = {blocks[round % 2], blocks[1 - round % 2], COPY_ROW_QUADS};
        ops->run(backend, SR_KERNEL_copy, &args, (sr_range){0, 0, COPY_ROW_QUADS, rows, 1});
        marks[round] = ops->mark(backend, SR_QUEUE_COMPUTE);
    }
    SR_TRY(ops->finish(backend, marks[COPY_ROUNDS - 1], "measuring bandwidth", error));
    *best_ms = INFINITY;
    for (int round = 2; round < COPY_ROUNDS; round++)
        *best_ms = fmin(*best_ms, ops->elapsed_ms(backend, marks[round - 1], marks[round]));
    return SUPERRES_OK;
}

superres_status superres_context_measure_bandwidth(superres_context *context,
                                                   double *bytes_per_second, superres_error *error)
{
    sr_backend *backend = context->backend;
    const uint64_t wanted = backend->is_host ? HOST_COPY_BYTES : GPU_COPY_BYTES;
    const int rows = (int)(least(wanted, context->device_budget / 4) / COPY_ROW_BYTES) + 1;
    const size_t bytes = (size_t)rows * COPY_ROW_BYTES;
    sr_quad *const blocks[2] = {backend->ops->allocate(backend, bytes),
                                backend->ops->allocate(backend, bytes)};
    double ms = 0;
    const superres_status status =
        blocks[0] && blocks[1]
            ? time_copies(backend, blocks, rows, &ms, error)
            : sr_fail(error, SUPERRES_ERROR_MEMORY,
                      "measuring bandwidth needs %zu MB, which %s does not have free",
                      2 * bytes / 1000000, backend->name);
    for (int i = 0; i < 2; i++)
        if (blocks[i])
            backend->ops->release(backend, blocks[i]);
    *bytes_per_second = ms > 0 ? 2e3 * (double)bytes / ms : 0;
    return status;
}

int32_t superres_context_frame_capacity(const superres_context *context, int32_t width,
                                        int32_t height)
{
    return width > 0 && height > 0 ? sr_frame_capacity(context->device_budget, width, height) : 0;
}

/* Chooses a GPU and starts it, checking each step: library, driver, device, the PTX against both,
 * context, module, cuFFT, memory, and one trial launch. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/cuda/places.h"
#include "backend/cuda/state.h"
#include "base/status.h"

enum {
    /* With less, next to nothing would be left after the margin that a budget keeps. */
    LEAST_FREE_BYTES = 160000000,
    TRIAL_QUADS = 300,
    MAX_GPUS = 64
};

static void empty_context(sr_cuda *cuda)
{
    const sr_driver *driver = &cuda->driver;
    SR_CUDA_ENTER(cuda);
    sr_cuda_drain(cuda);
    sr_cuda_stop_fft(cuda);
    for (int i = 0; i < SR_LIVE_MARKS; i++)
        if (cuda->events[i])
            driver->cuEventDestroy_v2(cuda->events[i]);
    for (int queue = 0; queue < SR_QUEUE_COUNT; queue++)
        if (cuda->streams[queue])
            driver->cuStreamDestroy_v2(cuda->streams[queue]);
    for (int n = 0; n < sr_module_count; n++)
        if (cuda->modules[n])
            driver->cuModuleUnload(cuda->modules[n]);
}

static void destroy(sr_backend *backend)
{
    sr_cuda *cuda = (sr_cuda *)backend;
    const sr_driver *driver = &cuda->driver;
    if (cuda->context) {
        empty_context(cuda);
        if (driver->cuDevicePrimaryCtxRelease_v2)
            driver->cuDevicePrimaryCtxRelease_v2(cuda->gpu.handle);
        else
            driver->cuDevicePrimaryCtxRelease(cuda->gpu.handle);
    }
    free(cuda);
}

static const sr_backend_ops OPS = {.destroy = destroy,
                                   .allocate = sr_cuda_allocate,
                                   .release = sr_cuda_release,
                                   .free_memory = sr_cuda_free_memory,
                                   .allocate_pinned = sr_cuda_allocate_pinned,
                                   .release_pinned = sr_cuda_release_pinned,
                                   .is_pinned = sr_cuda_is_pinned,
                                   .upload = sr_cuda_upload,
                                   .download = sr_cuda_download,
                                   .run = sr_cuda_run,
                                   .fft = sr_cuda_fft,
                                   .mark = sr_cuda_mark,
                                   .await = sr_cuda_await,
                                   .finish = sr_cuda_finish,
                                   .elapsed_ms = sr_cuda_elapsed_ms};

/* The primary context is the one that cuFFT, and any other user of CUDA in the process, expects. */
static superres_status open_context(sr_cuda *cuda, superres_error *error)
{
    CUcontext context;
    if (!SR_CUDA(cuda, cuDevicePrimaryCtxRetain, &context, cuda->gpu.handle))
        return sr_diagnose(&cuda->failure, error);
    cuda->context = context;
    return SUPERRES_OK;
}

static superres_status open_queues(sr_cuda *cuda, superres_error *error)
{
    for (int queue = 0; queue < SR_QUEUE_COUNT; queue++) {
        CUstream stream;
        if (!sr_cuda_is_sound(cuda) ||
            !SR_CUDA(cuda, cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING))
            return sr_diagnose(&cuda->failure, error);
        cuda->streams[queue] = stream;
    }
    return SUPERRES_OK;
}

static superres_status refuse_memory(sr_cuda *cuda, uint64_t free_bytes, superres_error *error)
{
    if (cuda->failure.result != CUDA_SUCCESS)
        return sr_diagnose(&cuda->failure, error);
    sr_describe_failure(
        error, SUPERRES_ERROR_MEMORY,
        "%s is out of memory: at least %d MB are needed, and %zu MB of its %zu MB are free",
        cuda->gpu.name, LEAST_FREE_BYTES / 1000000, (size_t)free_bytes / 1000000,
        cuda->gpu.total_memory / 1000000);
    sr_add_line(error, "Close other programs that use the GPU (nvidia-smi lists them), choose "
                       "another with --device, or use --backend cpu.");
    return SUPERRES_ERROR_MEMORY;
}

/* Sends a pattern up, through the copy kernel and back. */
static superres_status try_launch(sr_cuda *cuda, superres_error *error)
{
    sr_backend *backend = &cuda->base;
    sr_quad sent[TRIAL_QUADS], received[TRIAL_QUADS] = {0};
    for (uint32_t i = 0; i < TRIAL_QUADS; i++)
        sent[i] = (sr_quad){{i, ~i, i << 16, 1}};
    sr_quad *device = sr_cuda_allocate(backend, 2 * sizeof sent);
    if (!device)
        return refuse_memory(cuda, sr_cuda_free_memory(backend), error);
    const sr_copy_args args = {device + TRIAL_QUADS, device, TRIAL_QUADS};
    sr_cuda_upload(backend, SR_QUEUE_COMPUTE, &(sr_transfer){device, sent, 0, 0, sizeof sent, 1});
    sr_cuda_run(backend, SR_KERNEL_copy, &args, (sr_range){0, 0, TRIAL_QUADS, 1, 1});
    sr_cuda_download(backend, SR_QUEUE_COMPUTE,
                     &(sr_transfer){received, args.to, 0, 0, sizeof received, 1});
    sr_cuda_release(backend, device);
    SR_TRY(sr_cuda_finish(backend, 0, "the trial launch", error));
    if (memcmp(sent, received, sizeof sent) == 0)
        return SUPERRES_OK;
    sr_describe_failure(error, SUPERRES_ERROR_DEVICE, "%s gave a wrong result in the trial launch",
                        cuda->gpu.name);
    sr_add_line(error,
                "Delete the JIT cache, %s, and reboot. If it recurs, the driver or the card is "
                "faulty: use --backend cpu.",
                sr_nvidia_places()->cache_in_words);
    return SUPERRES_ERROR_DEVICE;
}

static superres_status start(sr_cuda *cuda, const superres_context_options *options,
                             superres_error *error)
{
    SR_TRY(sr_gpu_check(&cuda->driver, &cuda->gpu, error));
    SR_TRY(open_context(cuda, error));
    SR_CUDA_ENTER(cuda);
    SR_TRY(open_queues(cuda, error));
    SR_TRY(sr_cuda_load_modules(cuda, options, error));
    sr_cuda_start_fft(cuda, &options->listener);
    const uint64_t free_bytes = sr_cuda_free_memory(&cuda->base);
    if (free_bytes < LEAST_FREE_BYTES)
        return refuse_memory(cuda, free_bytes, error);
    return try_launch(cuda, error);
}

static superres_status create_on(const sr_driver *driver, int index,
                                 const superres_context_options *options, sr_backend **backend,
                                 superres_error *error)
{
    sr_gpu gpu;
    SR_TRY(sr_gpu_describe(driver, index, &gpu, error));
    sr_cuda *cuda = calloc(1, sizeof *cuda);
    if (!cuda)
        return sr_fail(error, SUPERRES_ERROR_MEMORY, "out of memory");
    cuda->base.ops = &OPS;
    cuda->base.kind = SUPERRES_BACKEND_CUDA;
    cuda->base.shares_memory = gpu.is_integrated;
    cuda->driver = *driver;
    cuda->gpu = gpu;
    snprintf(cuda->base.name, sizeof cuda->base.name, "%s", gpu.name);
    const superres_status status = start(cuda, options, error);
    if (status == SUPERRES_OK)
        *backend = &cuda->base;
    else
        destroy(&cuda->base);
    return status;
}

typedef struct {
    int index;
    int64_t merit;
} candidate;

static int compare_candidates(const void *first, const void *second)
{
    const candidate *a = first, *b = second;
    if (a->merit != b->merit)
        return a->merit > b->merit ? -1 : 1;
    return a->index - b->index;
}

/* By speed; of two equal GPUs, the one without a display. */
static int64_t merit(const sr_driver *driver, int index)
{
    sr_gpu gpu;
    if (sr_gpu_describe(driver, index, &gpu, NULL) != SUPERRES_OK ||
        sr_gpu_check(driver, &gpu, NULL) != SUPERRES_OK)
        return -1;
    return (int64_t)gpu.multiprocessors * gpu.clock_khz + !gpu.has_watchdog;
}

/* Takes the first that starts, from the best down. If none does, the best one's failure leads. */
static superres_status create_on_best(const sr_driver *driver,
                                      const superres_context_options *options, sr_backend **backend,
                                      superres_error *error)
{
    const int count = driver->gpu_count < MAX_GPUS ? driver->gpu_count : MAX_GPUS;
    candidate ranking[MAX_GPUS];
    for (int i = 0; i < count; i++)
        ranking[i] = (candidate){i, merit(driver, i)};
    qsort(ranking, (size_t)count, sizeof *ranking, compare_candidates);

    superres_error first, later;
    if (create_on(driver, ranking[0].index, options, backend, &first) == SUPERRES_OK)
        return SUPERRES_OK;
    for (int i = 1; i < count; i++) {
        if (create_on(driver, ranking[i].index, options, backend, &later) == SUPERRES_OK) {
            sr_tell(&options->listener, SUPERRES_NOTE, "GPU %d is passed over for GPU %d: %.*s",
                    ranking[0].index, ranking[i].index, sr_cause_length(&first), first.message);
            return SUPERRES_OK;
        }
        sr_add_line(&first, "Nor can GPU %d be used: %.*s", ranking[i].index,
                    sr_cause_length(&later), later.message);
    }
    if (error)
        *error = first;
    return first.status;
}

superres_status sr_cuda_create(const superres_context_options *options, sr_backend **backend,
                               superres_error *error)
{
    *backend = NULL;
    const int device = options->use_device ? options->device : -1;
    sr_driver driver;
    SR_TRY(sr_driver_open(&driver, error));
    if (device < 0 && driver.gpu_count > 1)
        return create_on_best(&driver, options, backend, error);
    return create_on(&driver, device < 0 ? 0 : device, options, backend, error);
}

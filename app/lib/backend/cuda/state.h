/* The CUDA back end's state, shared by its files. */
#ifndef SR_BACKEND_CUDA_STATE_H
#define SR_BACKEND_CUDA_STATE_H

#include "backend/blocks.h"
#include "backend/cuda/cufft.h"
#include "backend/cuda/diagnosis.h"
#include "backend/cuda/ptx.h"
#include "backend/launches.h"

typedef struct {
    int handle, side, batch; /* `batch` is 0 in an empty slot */
} sr_fft_plan;

enum { SR_FFT_PLANS = 32 };

typedef struct {
    sr_backend base;
    sr_driver driver;
    sr_gpu gpu;
    CUcontext context, callers_context;
    int depth;                         /* of SR_CUDA_ENTER */
    CUmodule modules[SR_MOST_MODULES]; /* NULL until loaded, and so are their functions */
    CUfunction functions[SR_KERNEL_COUNT];
    int blocks_at_once[SR_KERNEL_COUNT]; /* on one multiprocessor */
    CUstream streams[SR_QUEUE_COUNT];
    CUevent events[SR_LIVE_MARKS]; /* mark m has slot m % SR_LIVE_MARKS; made on first use */
    sr_mark latest_mark;
    int64_t gathered_work; /* of the launches that Windows may still hold back */
    sr_listed_block *pinned;

    sr_cufft cufft;
    sr_fft_plan plans[SR_FFT_PLANS];
    int next_plan; /* the slot that is filled next, in turn */
    void *fft_work;
    size_t fft_work_bytes;
    float *fft_staging; /* host memory, for want of cuFFT */

    sr_cuda_failure failure; /* the first; nothing is queued once its result is set */
    superres_error verdict;  /* on that failure, from the first `finish` after it */
} sr_cuda;

/* Keeps the first failure, and gives whether `result` is success. */
static inline bool sr_cuda_check(sr_cuda *cuda, const char *call, int result)
{
    if (result != CUDA_SUCCESS && cuda->failure.result == CUDA_SUCCESS)
        cuda->failure = (sr_cuda_failure){
            .driver = &cuda->driver, .gpu = &cuda->gpu, .result = result, .call = call};
    return result == CUDA_SUCCESS;
}

#define SR_CUDA(cuda, call, ...) sr_cuda_check(cuda, #call, (cuda)->driver.call(__VA_ARGS__))

/* Whether work may be queued. */
static inline bool sr_cuda_is_sound(const sr_cuda *cuda)
{
    return cuda->failure.result == CUDA_SUCCESS;
}

/* Makes our context current until the block ends, and then the one that the caller had. */
#define SR_CUDA_ENTER(cuda)                                                                        \
    sr_cuda *const entered_ __attribute__((cleanup(sr_cuda_leave), unused)) = sr_cuda_enter(cuda)

static inline sr_cuda *sr_cuda_enter(sr_cuda *cuda)
{
    if (cuda->depth++ == 0 && !SR_CUDA(cuda, cuCtxGetCurrent, &cuda->callers_context))
        cuda->callers_context = NULL;
    SR_CUDA(cuda, cuCtxSetCurrent, cuda->context);
    return cuda;
}

static inline void sr_cuda_leave(sr_cuda *const *entered)
{
    sr_cuda *cuda = *entered;
    if (--cuda->depth == 0)
        SR_CUDA(cuda, cuCtxSetCurrent, cuda->callers_context);
}

/* module.c */
superres_status sr_cuda_load_modules(sr_cuda *cuda, const superres_context_options *options,
                                     superres_error *error);
/* Loads the kernel's module if that has not been done. A failure is kept, as any other. */
void sr_cuda_prepare_kernel(sr_cuda *cuda, sr_kernel kernel);

/* memory.c */
void *sr_cuda_allocate(sr_backend *backend, size_t bytes);
void sr_cuda_release(sr_backend *backend, void *memory);
uint64_t sr_cuda_free_memory(sr_backend *backend);
void *sr_cuda_allocate_pinned(sr_backend *backend, size_t bytes);
void sr_cuda_release_pinned(sr_backend *backend, void *memory);
bool sr_cuda_is_pinned(sr_backend *backend, const void *memory);
void sr_cuda_upload(sr_backend *backend, sr_queue queue, const sr_transfer *transfer);
void sr_cuda_download(sr_backend *backend, sr_queue queue, const sr_transfer *transfer);

/* queues.c */
void sr_cuda_run(sr_backend *backend, sr_kernel kernel, const void *args, sr_range range);
sr_mark sr_cuda_mark(sr_backend *backend, sr_queue queue);
void sr_cuda_await(sr_backend *backend, sr_queue queue, sr_mark mark);
superres_status sr_cuda_finish(sr_backend *backend, sr_mark mark, const char *stage,
                               superres_error *error);
double sr_cuda_elapsed_ms(sr_backend *backend, sr_mark from, sr_mark to);
/* Waits for every queue, even after a failure. */
void sr_cuda_drain(sr_cuda *cuda);

/* fft.c */
void sr_cuda_start_fft(sr_cuda *cuda, const superres_listener *listener);
void sr_cuda_fft(sr_backend *backend, float *images, int side, int batch, bool inverse);
void sr_cuda_stop_fft(sr_cuda *cuda);

#endif

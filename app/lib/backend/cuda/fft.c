/* FFTs of images in device memory: by cuFFT, or by way of the host when that is missing or fails.
 */
#include <string.h>

#include "backend/cuda/state.h"
#include "backend/host_fft.h"
#include "base/status.h"

enum { TRIAL_SIDE = 64 };

static bool check_cufft(sr_cuda *cuda, const char *call, int result)
{
    if (result != CUFFT_SUCCESS)
        sr_cufft_abandon(&cuda->cufft, &cuda->driver, &cuda->gpu, call, result);
    return result == CUFFT_SUCCESS;
}

#define CUFFT(cuda, call, ...) check_cufft(cuda, #call, (cuda)->cufft.call(__VA_ARGS__))

static void discard_plan(sr_cuda *cuda, sr_fft_plan *plan)
{
    if (plan->batch == 0)
        return;
    sr_cuda_drain(cuda);
    cuda->cufft.cufftDestroy(plan->handle);
    plan->batch = 0;
}

/* Plans run one after another, so they share one work area. */
static bool reserve_work_area(sr_cuda *cuda, size_t bytes)
{
    if (bytes <= cuda->fft_work_bytes)
        return true;
    sr_cuda_release(&cuda->base, cuda->fft_work);
    cuda->fft_work = sr_cuda_allocate(&cuda->base, bytes);
    cuda->fft_work_bytes = cuda->fft_work ? bytes : 0;
    return check_cufft(cuda, "its work area", cuda->fft_work ? CUFFT_SUCCESS : CUFFT_ALLOC_FAILED);
}

static const sr_fft_plan *make_plan(sr_cuda *cuda, int side, int batch)
{
    sr_fft_plan *plan = &cuda->plans[cuda->next_plan];
    cuda->next_plan = (cuda->next_plan + 1) % SR_FFT_PLANS;
    discard_plan(cuda, plan);
    int handle, sides[] = {side, side};
    if (!CUFFT(cuda, cufftCreate, &handle))
        return NULL;
    *plan = (sr_fft_plan){handle, side, batch};
    size_t work_bytes = 0;
    if (CUFFT(cuda, cufftSetAutoAllocation, handle, 0) &&
        CUFFT(cuda, cufftMakePlanMany, handle, 2, sides, NULL, 1, 0, NULL, 1, 0, CUFFT_C2C, batch,
              &work_bytes) &&
        CUFFT(cuda, cufftSetStream, handle, cuda->streams[SR_QUEUE_COMPUTE]) &&
        reserve_work_area(cuda, work_bytes))
        return plan;
    discard_plan(cuda, plan);
    return NULL;
}

/* NULL when cuFFT is not to be used. */
static const sr_fft_plan *find_plan(sr_cuda *cuda, int side, int batch)
{
    if (cuda->cufft.info.version == 0)
        return NULL;
    for (int i = 0; i < SR_FFT_PLANS; i++)
        if (cuda->plans[i].side == side && cuda->plans[i].batch == batch)
            return &cuda->plans[i];
    return make_plan(cuda, side, batch);
}

static bool transform_on_gpu(sr_cuda *cuda, float *images, int side, int batch, bool inverse)
{
    const sr_fft_plan *plan = find_plan(cuda, side, batch);
    return plan &&
           (!cuda->fft_work || CUFFT(cuda, cufftSetWorkArea, plan->handle, cuda->fft_work)) &&
           CUFFT(cuda, cufftExecC2C, plan->handle, images, images,
                 inverse ? CUFFT_INVERSE : CUFFT_FORWARD);
}

static void transform_on_host(sr_cuda *cuda, float *images, int side, int batch, bool inverse)
{
    if (sr_fft_by_way_of_host(&cuda->base, &cuda->fft_staging, images, side, batch, inverse))
        return;
    sr_cuda_check(cuda, "an FFT on the CPU", CUDA_ERROR_OUT_OF_MEMORY);
    sr_describe_failure(&cuda->verdict, SUPERRES_ERROR_MEMORY,
                        "out of host memory: the FFTs need %d MB", SR_FFT_PART_BYTES >> 20);
}

void sr_cuda_fft(sr_backend *backend, float *images, int side, int batch, bool inverse)
{
    sr_cuda *cuda = (sr_cuda *)backend;
    const int per_part = (int)(SR_FFT_PART_BYTES / sr_fft_image_bytes(side));
    SR_CUDA_ENTER(cuda);
    for (int first = 0; first < batch && sr_cuda_is_sound(cuda); first += per_part) {
        float *part = images + (size_t)first * sr_fft_image_bytes(side) / sizeof(float);
        const int count = batch - first < per_part ? batch - first : per_part;
        if (!transform_on_gpu(cuda, part, side, count, inverse))
            transform_on_host(cuda, part, side, count, inverse);
    }
}

void sr_cuda_start_fft(sr_cuda *cuda, const superres_listener *listener)
{
    sr_cufft_open(&cuda->cufft, &cuda->driver, &cuda->gpu);
    /* To lack cuFFT is usual, and costs little. One that is there and fails is worth a warning. */
    if (cuda->cufft.info.version == 0 || find_plan(cuda, TRIAL_SIDE, 1))
        return;
    const char *cause = cuda->cufft.info.problem;
    const int length = (int)strcspn(cause, "\n");
    sr_tell(listener, SUPERRES_WARNING, "%.*s. %s", length, cause, cause + length + 1);
}

void sr_cuda_stop_fft(sr_cuda *cuda)
{
    for (int i = 0; i < SR_FFT_PLANS; i++)
        discard_plan(cuda, &cuda->plans[i]);
    sr_cuda_release(&cuda->base, cuda->fft_work);
    sr_cuda_release_pinned(&cuda->base, cuda->fft_staging);
}

/* Has the driver compile the embedded PTX, and checks each kernel against the host's idea of it. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/cuda/places.h"
#include "backend/cuda/ptx.h"
#include "backend/cuda/state.h"
#include "base/status.h"
#include "os/folder.h"

static void warn_of_slow_starts(const superres_listener *listener)
{
    static const char SLOW[] = "so the GPU kernels are compiled again at every start";
    const char *disabled = getenv("CUDA_CACHE_DISABLE"), *chosen = getenv("CUDA_CACHE_PATH");
    if (disabled && strcmp(disabled, "1") == 0) {
        sr_tell(listener, SUPERRES_WARNING, "CUDA_CACHE_DISABLE is set, %s; unset it", SLOW);
        return;
    }
    const char *home = getenv(sr_nvidia_places()->cache_variable);
    if (!chosen && !home)
        return;
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s%s", chosen ? chosen : home,
             chosen ? "" : sr_nvidia_places()->cache);
    if (!sr_could_make_folder(folder))
        sr_tell(listener, SUPERRES_WARNING,
                "the JIT cache %s cannot be written, %s; set CUDA_CACHE_PATH to a folder that can",
                folder, SLOW);
}

static superres_status compile(sr_cuda *cuda, superres_error *error)
{
    char log[sizeof error->message] = "";
    int options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the driver takes numbers in place of pointers */
    void *values[] = {log, (void *)(sizeof log - 1)};
    CUmodule module;
    if (SR_CUDA(cuda, cuModuleLoadDataEx, &module, sr_ptx, 2, options, values)) {
        cuda->module = module;
        return SUPERRES_OK;
    }
    sr_cuda_failure failure = cuda->failure;
    failure.jit_log = log;
    return sr_diagnose(&failure, error);
}

/* Without it the plain convolution does the same, more slowly. */
static void compile_for_tensor_cores(sr_cuda *cuda, const superres_listener *listener)
{
    const sr_ptx_needs needs = sr_ptx_read_needs(sr_tensor_ptx);
    if (cuda->gpu.capability < needs.target || cuda->driver.version < needs.cuda_version)
        return;
    CUmodule module;
    const int result = cuda->driver.cuModuleLoadDataEx(&module, sr_tensor_ptx, 0, NULL, NULL);
    if (result == CUDA_SUCCESS)
        cuda->tensor_module = module;
    else
        sr_tell(listener, SUPERRES_WARNING,
                "the driver refused the kernel for tensor cores (error %d), so merges are slower",
                result);
}

static superres_status refuse_kernel(const sr_kernel_shape *shape, const char *what, size_t ours,
                                     size_t theirs, superres_error *error)
{
    sr_describe_failure(error, SUPERRES_ERROR_DEVICE,
                        "the kernel %s does not match its launch: %zu %s, where it takes %zu",
                        shape->entry, ours, what, theirs);
    sr_add_line(error, "This is a fault in this build of superres: rebuild it, and report it if "
                       "that does not help. Until then, use --backend cpu.");
    return SUPERRES_ERROR_DEVICE;
}

static superres_status find_kernel(sr_cuda *cuda, int kernel, superres_error *error)
{
    const sr_kernel_shape *shape = &sr_kernel_shapes[kernel];
    CUfunction *function = &cuda->functions[kernel];
    const int threads = shape->threads_x * shape->threads_y;
    const bool on_tensor_cores = kernel == SR_KERNEL_convolution && cuda->tensor_module;
    int most_threads = 0;
    if (!SR_CUDA(cuda, cuModuleGetFunction, function,
                 on_tensor_cores ? cuda->tensor_module : cuda->module, shape->entry) ||
        !SR_CUDA(cuda, cuFuncGetAttribute, &most_threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                 *function) ||
        !SR_CUDA(cuda, cuOccupancyMaxActiveBlocksPerMultiprocessor, &cuda->blocks_at_once[kernel],
                 *function, threads, 0)) {
        cuda->failure.kernel = shape->entry;
        return sr_diagnose(&cuda->failure, error);
    }
    if (threads > most_threads)
        return refuse_kernel(shape, "threads a block", (size_t)threads, (size_t)most_threads,
                             error);
    size_t offset, bytes;
    if (cuda->driver.cuFuncGetParamInfo &&
        cuda->driver.cuFuncGetParamInfo(*function, 0, &offset, &bytes) == CUDA_SUCCESS &&
        bytes != shape->args_bytes)
        return refuse_kernel(shape, "bytes of arguments", shape->args_bytes, bytes, error);
    return SUPERRES_OK;
}

superres_status sr_cuda_load_module(sr_cuda *cuda, const superres_listener *listener,
                                    superres_error *error)
{
    SR_TRY(compile(cuda, error));
    compile_for_tensor_cores(cuda, listener);
    for (int kernel = 0; kernel < SR_KERNEL_COUNT; kernel++)
        SR_TRY(find_kernel(cuda, kernel, error));
    warn_of_slow_starts(listener);
    return SUPERRES_OK;
}

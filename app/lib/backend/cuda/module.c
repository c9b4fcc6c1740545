/* Has the driver compile the embedded PTX, and checks each kernel against the host's idea of it. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/cuda/places.h"
#include "backend/cuda/ptx.h"
#include "backend/cuda/state.h"
#include "base/status.h"
#include "os/clock.h"
#include "os/folder.h"

/* Modules that are in the driver's cache load in a fraction of this. */
static const double PATIENCE_MS = 400;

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

static superres_status compile(sr_cuda *cuda, int index, superres_error *error)
{
    char log[sizeof error->message] = "";
    int options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the driver takes numbers in place of pointers */
    void *values[] = {log, (void *)(sizeof log - 1)};
    CUmodule module;
    if (SR_CUDA(cuda, cuModuleLoadDataEx, &module, sr_modules[index].ptx, 2, options, values)) {
        cuda->modules[index] = module;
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
        cuda->modules[sr_module_of[SR_KERNEL_convolution]] = module;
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
    int most_threads = 0;
    if (!SR_CUDA(cuda, cuModuleGetFunction, function, cuda->modules[sr_module_of[kernel]],
                 shape->entry) ||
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

static superres_status find_new_kernels(sr_cuda *cuda, superres_error *error)
{
    for (int kernel = 0; kernel < SR_KERNEL_COUNT; kernel++)
        if (cuda->modules[sr_module_of[kernel]] && !cuda->functions[kernel])
            SR_TRY(find_kernel(cuda, kernel, error));
    return SUPERRES_OK;
}

/* One after another, as the driver compiles no faster from several threads. */
superres_status sr_cuda_load_modules(sr_cuda *cuda, const superres_context_options *options,
                                     superres_error *error)
{
    const double deadline = sr_now_ms() + PATIENCE_MS;
    bool has_told = false;
    compile_for_tensor_cores(cuda, &options->listener);
    for (int n = 0; n < sr_module_count; n++) {
        if (!has_told && sr_now_ms() > deadline) {
            sr_tell(&options->listener, SUPERRES_NOTE,
                    "Compiling the kernels for %s. This is done once, and takes some seconds",
                    cuda->gpu.name);
            has_told = true;
        }
        if (!cuda->modules[n] && (options->loads_everything || !sr_modules[n].is_occasional))
            SR_TRY(compile(cuda, n, error));
    }
    SR_TRY(find_new_kernels(cuda, error));
    warn_of_slow_starts(&options->listener);
    return SUPERRES_OK;
}

void sr_cuda_prepare_kernel(sr_cuda *cuda, sr_kernel kernel)
{
    if (cuda->functions[kernel] || !sr_cuda_is_sound(cuda))
        return;
    if (compile(cuda, sr_module_of[kernel], &cuda->verdict) == SUPERRES_OK &&
        find_new_kernels(cuda, &cuda->verdict) == SUPERRES_OK)
        return;
    sr_cuda_check(cuda, "cuModuleGetFunction", CUDA_ERROR_INVALID_IMAGE);
    sr_cuda_drain(cuda); /* as `finish` does before its own verdict */
}

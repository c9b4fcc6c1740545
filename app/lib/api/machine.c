#include <superres/machine.h>

#include <stdio.h>

#include "api/context.h"
#include "backend/cuda/ptx.h"
#include "backend/cuda/state.h"
#include "backend/opencl/devices.h"
#include "base/status.h"
#include "os/memory.h"
#include "os/parallel.h"

static superres_cpu_level best_cpu_level(void)
{
    static const superres_cpu_level LEVELS[] = {SUPERRES_CPU_AVX512, SUPERRES_CPU_AVX2};
    for (size_t i = 0; i < sizeof LEVELS / sizeof *LEVELS; i++) {
        sr_backend *backend;
        if (sr_cpu_create(LEVELS[i], &backend, NULL) == SUPERRES_OK) {
            backend->ops->destroy(backend);
            return LEVELS[i];
        }
    }
    return SUPERRES_CPU_BASELINE;
}

void superres_machine_describe(superres_machine_info *info)
{
    const sr_ptx_needs needs = sr_ptx_read_needs(sr_ptx);
    superres_machine_info whole = {.size = sizeof whole,
                                   .cpu_level = best_cpu_level(),
                                   .cpu_threads = sr_thread_count(),
                                   .free_memory = sr_host_memory_free(),
                                   .ptx_version = needs.version,
                                   .ptx_target = needs.target};
    sr_driver driver;
    superres_error problem;
    if (sr_driver_open(&driver, &problem) == SUPERRES_OK)
        whole.gpu_count = driver.gpu_count;
    else
        snprintf(whole.driver_problem, sizeof whole.driver_problem, "%s", problem.message);
    whole.driver_version = driver.version;
    snprintf(whole.driver_path, sizeof whole.driver_path, "%s", driver.path);
    sr_copy_sized(info, &whole);
}

superres_status superres_machine_describe_gpu(int32_t index, superres_gpu_info *info,
                                              superres_error *error)
{
    sr_driver driver;
    sr_gpu gpu;
    SR_TRY(sr_driver_open(&driver, error));
    SR_TRY(sr_gpu_describe(&driver, index, &gpu, error));
    superres_error problem = {0};
    superres_gpu_info whole = {.size = sizeof whole,
                               .capability = gpu.capability,
                               .total_memory = gpu.total_memory,
                               .multiprocessors = gpu.multiprocessors,
                               .has_watchdog = gpu.has_watchdog,
                               .usable = sr_gpu_check(&driver, &gpu, &problem) == SUPERRES_OK};
    snprintf(whole.name, sizeof whole.name, "%s", gpu.name);
    snprintf(whole.problem, sizeof whole.problem, "%s", problem.message);
    sr_copy_sized(info, &whole);
    return SUPERRES_OK;
}

superres_status superres_machine_describe_opencl(int32_t index, superres_opencl_info *info,
                                                 superres_error *error)
{
    sr_opencl_loader loader;
    sr_opencl_device device;
    SR_TRY(sr_opencl_open(&loader, error));
    SR_TRY(sr_opencl_describe(&loader, index, &device, error));
    superres_error problem = {0};
    device.info.usable = sr_opencl_check(&loader, &device, &problem) == SUPERRES_OK;
    snprintf(device.info.problem, sizeof device.info.problem, "%s", problem.message);
    sr_copy_sized(info, &device.info);
    return SUPERRES_OK;
}

superres_status superres_context_describe_cufft(const superres_context *context,
                                                superres_cufft_info *info, superres_error *error)
{
    if (context->backend->kind != SUPERRES_BACKEND_CUDA)
        return sr_fail(error, SUPERRES_ERROR_ARGUMENT, "only a context on CUDA has cuFFT");
    sr_copy_sized(info, &((const sr_cuda *)context->backend)->cufft.info);
    return SUPERRES_OK;
}

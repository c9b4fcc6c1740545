#include "backend/cuda/gpu.h"

#include "backend/cuda/diagnosis.h"
#include "backend/cuda/ptx.h"
#include "base/status.h"
#include "os/system.h"

static int read_attributes(const sr_driver *driver, sr_gpu *gpu)
{
    int major = 0, minor = 0, watchdog = 0, integrated = 0, computes_only = 0;
    const struct {
        int attribute, *value;
    } wanted[] = {{CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, &major},
                  {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, &minor},
                  {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, &gpu->multiprocessors},
                  {CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT, &watchdog},
                  {CU_DEVICE_ATTRIBUTE_INTEGRATED, &integrated},
                  {CU_DEVICE_ATTRIBUTE_TCC_DRIVER, &computes_only},
                  {CU_DEVICE_ATTRIBUTE_COMPUTE_MODE, &gpu->compute_mode}};
    int result = CUDA_SUCCESS;
    for (size_t i = 0; i < sizeof wanted / sizeof *wanted && result == CUDA_SUCCESS; i++)
        result = driver->cuDeviceGetAttribute(wanted[i].value, wanted[i].attribute, gpu->handle);
    gpu->capability = 10 * major + minor;
    /* Windows watches every GPU that could drive a display, whether or not it does. */
    gpu->has_watchdog = watchdog || (sr_is_windows && !computes_only);
    gpu->is_integrated = integrated != 0;
    /* The clock is slow to read, and only ranks GPUs. */
    if (result == CUDA_SUCCESS && driver->gpu_count > 1)
        result = driver->cuDeviceGetAttribute(&gpu->clock_khz, CU_DEVICE_ATTRIBUTE_CLOCK_RATE,
                                              gpu->handle);
    return result;
}

static sr_cuda_failure query(const sr_driver *driver, int index, sr_gpu *gpu)
{
    *gpu = (sr_gpu){.index = index};
    sr_cuda_failure failure = {.driver = driver, .call = "cuDeviceGet"};
    failure.result = driver->cuDeviceGet(&gpu->handle, index);
    if (failure.result != CUDA_SUCCESS)
        return failure;
    failure.call = "cuDeviceGetName";
    failure.result = driver->cuDeviceGetName(gpu->name, sizeof gpu->name - 1, gpu->handle);
    if (failure.result != CUDA_SUCCESS)
        return failure;
    failure.call = "cuDeviceTotalMem";
    failure.result = driver->cuDeviceTotalMem_v2(&gpu->total_memory, gpu->handle);
    if (failure.result != CUDA_SUCCESS)
        return failure;
    failure.call = "cuDeviceGetAttribute";
    failure.result = read_attributes(driver, gpu);
    return failure;
}

static superres_status refuse_index(const sr_driver *driver, int index, superres_error *error)
{
    sr_describe_failure(error, SUPERRES_ERROR_DEVICE,
                        "there is no GPU %d: the driver shows %d, counted from 0", index,
                        driver->gpu_count);
    sr_add_line(error, "Leave out --device, or give it one of these:");
    for (int i = 0; i < driver->gpu_count; i++) {
        sr_gpu gpu;
        if (query(driver, i, &gpu).result == CUDA_SUCCESS)
            sr_add_line(error, "  %d: %s", i, gpu.name);
    }
    const char *visible = sr_gather_system_facts().visible_devices;
    if (visible)
        sr_add_line(error, "CUDA_VISIBLE_DEVICES=\"%s\" may hide others.", visible);
    return SUPERRES_ERROR_DEVICE;
}

superres_status sr_gpu_describe(const sr_driver *driver, int index, sr_gpu *gpu,
                                superres_error *error)
{
    *gpu = (sr_gpu){.index = index};
    if (index < 0 || index >= driver->gpu_count)
        return refuse_index(driver, index, error);
    const sr_cuda_failure failure = query(driver, index, gpu);
    return failure.result == CUDA_SUCCESS ? SUPERRES_OK : sr_diagnose(&failure, error);
}

superres_status sr_gpu_check(const sr_driver *driver, const sr_gpu *gpu, superres_error *error)
{
    /* Loading would fail too, but with codes that vary from driver to driver. */
    const sr_ptx_needs needs = sr_ptx_read_needs(sr_ptx);
    sr_cuda_failure failure = {.driver = driver, .gpu = gpu};
    if (gpu->capability < needs.target)
        failure.result = CUDA_ERROR_NO_BINARY_FOR_GPU;
    else if (driver->version < needs.cuda_version)
        failure.result = CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
    else if (gpu->compute_mode == CU_COMPUTEMODE_PROHIBITED)
        failure.result = CUDA_ERROR_DEVICE_UNAVAILABLE;
    return failure.result == CUDA_SUCCESS ? SUPERRES_OK : sr_diagnose(&failure, error);
}

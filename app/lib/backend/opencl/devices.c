#include "backend/opencl/devices.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/opencl/diagnosis.h"
#include "base/status.h"
#include "kernels/dialect.h"
#include "os/library.h"
#include "os/system.h"

enum {
    MOST_PLATFORMS = 16,
    LEAST_LOCAL_BYTES = 32 << 10,
    LEAST_BUFFER_BYTES = 160000000,
    /* Intel counts its execution units, of which eight make what others count. */
    INTEL = 0x8086,
    INTEL_UNITS = 8
};

static superres_status ask_for_driver(superres_error *error)
{
    if (sr_is_windows) {
        sr_add_line(error, "Install the graphics driver from amd.com, intel.com or nvidia.com.");
    } else {
        sr_add_line(error, "Install ocl-icd-libopencl1 and your card's driver: intel-opencl-icd, "
                           "rocm-opencl-icd, or mesa-opencl-icd with RUSTICL_ENABLE=radeonsi.");
        sr_add_line(error, "You may also need to join the group that owns /dev/dri/renderD128.");
    }
    return SUPERRES_ERROR_DEVICE;
}

static superres_status bind_calls(sr_opencl_calls *calls, superres_error *error)
{
    static const struct {
        const char *name;
        size_t offset;
    } wanted[] = {
#define CALL(name) {#name, offsetof(sr_opencl_calls, name)},
        SR_OPENCL_CALLS(CALL)
#undef CALL
    };
    const char *name = sr_is_windows ? "OpenCL.dll" : "libOpenCL.so.1", *reason;
    void *library = sr_library_open(name, &reason);
    if (!library) {
        sr_describe_failure(error, SUPERRES_ERROR_DEVICE, "no OpenCL loader was found (%s)",
                            reason);
        return ask_for_driver(error);
    }
    for (size_t i = 0; i < sizeof wanted / sizeof *wanted; i++) {
        if (sr_library_bind(library, wanted[i].name, (char *)calls + wanted[i].offset))
            continue;
        sr_describe_failure(error, SUPERRES_ERROR_DEVICE,
                            "the OpenCL loader is too old: %s lacks %s", name, wanted[i].name);
        return ask_for_driver(error);
    }
    return SUPERRES_OK;
}

superres_status sr_opencl_open(sr_opencl_loader *loader, superres_error *error)
{
    loader->count = 0;
    SR_TRY(bind_calls(&loader->calls, error));
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    if (loader->calls.clGetPlatformIDs(MOST_PLATFORMS, platforms, &count) != CL_SUCCESS || !count) {
        sr_describe_failure(error, SUPERRES_ERROR_DEVICE, "no OpenCL driver is installed");
        return ask_for_driver(error);
    }
    for (cl_uint i = 0; i < count && i < MOST_PLATFORMS; i++) {
        const cl_uint room = SR_MOST_OPENCL_DEVICES - (cl_uint)loader->count;
        cl_uint found = 0;
        if (loader->calls.clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, room,
                                         loader->devices + loader->count, &found) == CL_SUCCESS)
            loader->count += (int)(found < room ? found : room);
    }
    if (loader->count > 0)
        return SUPERRES_OK;
    sr_describe_failure(error, SUPERRES_ERROR_DEVICE, "no OpenCL driver has a device");
    return ask_for_driver(error);
}

/* A property of 32 or 64 bits, on a little-endian host; 0 if the driver does not tell. */
static uint64_t number_of(const sr_opencl_loader *loader, cl_device_id id, cl_device_info property)
{
    uint64_t value = 0;
    loader->calls.clGetDeviceInfo(id, property, sizeof value, &value, NULL);
    return value;
}

static void read_text(const sr_opencl_loader *loader, cl_device_id id, cl_device_info property,
                      char *text, size_t size)
{
    char whole[1024] = "";
    loader->calls.clGetDeviceInfo(id, property, sizeof whole - 1, whole, NULL);
    size_t length = strlen(whole);
    while (length > 0 && whole[length - 1] == ' ')
        length--;
    snprintf(text, size, "%.*s", (int)length, whole);
}

static superres_status refuse_index(const sr_opencl_loader *loader, int index,
                                    superres_error *error)
{
    sr_describe_failure(error, SUPERRES_ERROR_DEVICE,
                        "there is no OpenCL device %d: the drivers show %d, counted from 0", index,
                        loader->count);
    sr_add_line(error, "Leave out --device, or give it one of these:");
    for (int i = 0; i < loader->count; i++) {
        char name[256];
        read_text(loader, loader->devices[i], CL_DEVICE_NAME, name, sizeof name);
        sr_add_line(error, "  %d: %s", i, name);
    }
    return SUPERRES_ERROR_DEVICE;
}

superres_status sr_opencl_describe(const sr_opencl_loader *loader, int index,
                                   sr_opencl_device *device, superres_error *error)
{
    if (index < 0 || index >= loader->count)
        return refuse_index(loader, index, error);
    cl_device_id id = loader->devices[index];
    const uint64_t type = number_of(loader, id, CL_DEVICE_TYPE);
    const bool is_gpu = (type & CL_DEVICE_TYPE_GPU) && !(type & CL_DEVICE_TYPE_CPU);
    const int units = (int)number_of(loader, id, CL_DEVICE_MAX_COMPUTE_UNITS);
    const int each = number_of(loader, id, CL_DEVICE_VENDOR_ID) == INTEL ? INTEL_UNITS : 1;
    *device = (sr_opencl_device){
        .info = {.size = sizeof device->info,
                 .is_gpu = is_gpu,
                 .total_memory = number_of(loader, id, CL_DEVICE_GLOBAL_MEM_SIZE)},
        .id = id,
        .largest_buffer = number_of(loader, id, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
        .multiprocessors = units > each ? units / each : 1,
        .clock_mhz = (int)number_of(loader, id, CL_DEVICE_MAX_CLOCK_FREQUENCY),
        .is_integrated = !is_gpu || number_of(loader, id, CL_DEVICE_HOST_UNIFIED_MEMORY)};
    superres_opencl_info *info = &device->info;
    read_text(loader, id, CL_DEVICE_NAME, info->name, sizeof info->name);
    read_text(loader, id, CL_DRIVER_VERSION, info->driver, sizeof info->driver);
    loader->calls.clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &device->platform,
                                  NULL);
    loader->calls.clGetPlatformInfo(device->platform, CL_PLATFORM_NAME, sizeof info->platform - 1,
                                    info->platform, NULL);
    return SUPERRES_OK;
}

/* 10 x major + minor; 0 before OpenCL 1.1, which first told it. */
static int language_version(const sr_opencl_loader *loader, cl_device_id id)
{
    char text[128], *point;
    read_text(loader, id, CL_DEVICE_OPENCL_C_VERSION, text, sizeof text);
    const long major = strtol(text + strcspn(text, "0123456789"), &point, 10);
    return (int)(10 * major + (*point == '.' ? strtol(point + 1, NULL, 10) : 0));
}

superres_status sr_opencl_check(const sr_opencl_loader *loader, const sr_opencl_device *device,
                                superres_error *error)
{
    const char *name = device->info.name;
    const int version = language_version(loader, device->id);
    const uint64_t local = number_of(loader, device->id, CL_DEVICE_LOCAL_MEM_SIZE);
    const uint64_t threads = number_of(loader, device->id, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    superres_status status = SUPERRES_ERROR_DEVICE;
    if (version < 12)
        sr_describe_failure(error, status, "the driver of %s has OpenCL C %d.%d, and 1.2 is needed",
                            name, version / 10, version % 10);
    else if (!number_of(loader, device->id, CL_DEVICE_COMPILER_AVAILABLE))
        sr_describe_failure(error, status, "the OpenCL driver of %s has no compiler", name);
    else if (number_of(loader, device->id, CL_DEVICE_ADDRESS_BITS) != 64)
        sr_describe_failure(error, status, "the OpenCL driver of %s has no 64-bit addresses", name);
    else if (local < LEAST_LOCAL_BYTES)
        sr_describe_failure(error, status, "%s has %d KiB of local memory, and %d are needed", name,
                            (int)(local >> 10), LEAST_LOCAL_BYTES >> 10);
    else if (threads < SR_BLOCK_THREADS)
        sr_describe_failure(error, status, "%s runs %d threads together, and %d are needed", name,
                            (int)threads, SR_BLOCK_THREADS);
    else if (device->largest_buffer >= LEAST_BUFFER_BYTES)
        return SUPERRES_OK;
    else
        sr_describe_failure(error, status = SUPERRES_ERROR_MEMORY,
                            "%s has too little memory: it gives %d MB at once, and %d are needed",
                            name, (int)(device->largest_buffer / 1000000),
                            LEAST_BUFFER_BYTES / 1000000);
    sr_add_line(error, "%s", sr_opencl_usual_remedy);
    return status;
}

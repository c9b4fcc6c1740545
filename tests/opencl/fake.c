/* A loader with drivers that fail on demand. The CPU back end does the work, at once.
 *
 *   FAKE_CL_DEVICES  names from MODELS, between commas; "card" if unset, and no platform if "none"
 *   FAKE_CL_DRIVER   the driver's version
 *   FAKE_CL_FAIL     CALL:CODE[:N], which fails from its Nth use on; the code 0 ends the process
 *   FAKE_CL_QUIRK    wrong-pictures, few-threads or refuses-binaries
 *   FAKE_CL_LOG      a file that gets a line for each program that is made
 *
 * It aborts if a launch points into a buffer that it was not handed, or if anything is left when
 * the context is released. */
#define CL_TARGET_OPENCL_VERSION 120
#pragma GCC visibility push(default)
#include <CL/cl.h>
#pragma GCC visibility pop

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/blocks.h"
#include "backend/launches.h"

#define GB 1000000000ull

static struct _cl_device_id { /* NOLINT(bugprone-reserved-identifier): OpenCL's name */
    const char *name, *language;
    cl_ulong type, largest_buffer, local_bytes;
    cl_uint units, is_unified;
} MODELS[] = {{"card", "OpenCL C 2.0 ", CL_DEVICE_TYPE_GPU, 2 * GB, 65536, 20, 0},
              {"integrated", "OpenCL C 1.2", CL_DEVICE_TYPE_GPU, 2 * GB, 65536, 96, 1},
              {"processor", "OpenCL C 1.2", CL_DEVICE_TYPE_CPU, 2 * GB, 32768, 128, 1},
              {"old", "OpenCL C 1.1 Mesa", CL_DEVICE_TYPE_GPU, 2 * GB, 65536, 40, 0},
              {"narrow", "OpenCL C 1.2", CL_DEVICE_TYPE_GPU, 2 * GB, 16384, 8, 0},
              {"small", "OpenCL C 1.2", CL_DEVICE_TYPE_GPU, GB / 10, 32768, 8, 0}};

enum { MODEL_COUNT = sizeof MODELS / sizeof *MODELS, LOCATE = SR_KERNEL_COUNT };
enum { ARGS, RANGE, HAVE_MOVED, PLACES, FIRST_BUFFER, PARAMETERS = 8 };

typedef struct {
    int number;
    union {
        char *buffer;
        cl_int4 range;
        cl_ulong4 places;
    } parameters[PARAMETERS];
} fake_kernel;

static const char BINARY[] = "what the compiler made";
static sr_backend *cpu;
static sr_listed_block *buffers; /* a cl_mem is its memory */
static int objects;

static const char *setting(const char *variable, const char *usual)
{
    const char *value = getenv(variable);
    return value ? value : usual;
}

static bool is_set(const char *variable, const char *value)
{
    return strcmp(setting(variable, ""), value) == 0;
}

static cl_int outcome(const char *call)
{
    static long uses;
    const char *wanted = getenv("FAKE_CL_FAIL");
    if (!wanted || strncmp(wanted, call, strlen(call)) != 0 || wanted[strlen(call)] != ':')
        return CL_SUCCESS;
    char *rest;
    const long code = strtol(wanted + strlen(call) + 1, &rest, 10);
    if (code == 0)
        _Exit(99);
    return ++uses < (*rest ? strtol(rest + 1, NULL, 10) : 1) ? CL_SUCCESS : (cl_int)code;
}

static void *create(const char *call, size_t bytes, cl_int *result)
{
    *result = outcome(call);
    objects += *result == CL_SUCCESS;
    return *result == CL_SUCCESS ? aligned_alloc(128, (bytes + 127) / 128 * 128) : NULL;
}

static cl_int release(void *object)
{
    objects--;
    free(object);
    return CL_SUCCESS;
}

static cl_int answer(const void *value, size_t bytes, size_t room, void *to, size_t *needed)
{
    if (needed)
        *needed = bytes;
    if (to && bytes > room)
        return CL_INVALID_VALUE;
    if (to)
        memcpy(to, value, bytes);
    return CL_SUCCESS;
}

#define TEXT(text) answer(text, strlen(text) + 1, room, to, needed)
#define NUMBER(type, value) answer(&(type){value}, sizeof(type), room, to, needed)
#define ANSWER size_t room, void *to, size_t *needed
#define EVENTS cl_uint wait_count, const cl_event *waits, cl_event *event

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    *platforms = (cl_platform_id)MODELS;
    *count = !is_set("FAKE_CL_DEVICES", "none");
    return *count ? CL_SUCCESS : -1001;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info what, ANSWER)
{
    return TEXT("Fake");
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room,
                      cl_device_id *devices, cl_uint *count)
{
    const char *names = setting("FAKE_CL_DEVICES", "card");
    for (*count = 0; *names; names += strcspn(names, ","), names += *names == ',')
        for (int n = 0; n < MODEL_COUNT; n++)
            if (strncmp(names, MODELS[n].name, strlen(MODELS[n].name)) == 0)
                devices[(*count)++] = &MODELS[n];
    return *count ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, ANSWER)
{
    const char *driver = setting("FAKE_CL_DRIVER", "1.0");
    switch (what) {
    case CL_DEVICE_NAME:
        return TEXT(device->name);
    case CL_DRIVER_VERSION:
        return TEXT(driver);
    case CL_DEVICE_OPENCL_C_VERSION:
        return TEXT(device->language);
    case CL_DEVICE_TYPE:
        return NUMBER(cl_ulong, device->type);
    case CL_DEVICE_GLOBAL_MEM_SIZE:
        return NUMBER(cl_ulong, 4 * device->largest_buffer);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return NUMBER(cl_ulong, device->largest_buffer);
    case CL_DEVICE_LOCAL_MEM_SIZE:
        return NUMBER(cl_ulong, device->local_bytes);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return NUMBER(size_t, 256);
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return NUMBER(cl_uint, device->units);
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
        return NUMBER(cl_uint, device->is_unified);
    case CL_DEVICE_ADDRESS_BITS:
        return NUMBER(cl_uint, 64);
    case CL_DEVICE_PLATFORM:
        return NUMBER(uintptr_t, (uintptr_t)MODELS);
    default:
        return NUMBER(cl_uint, 1);
    }
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *devices,
                           void (*notify)(const char *, const void *, size_t, void *), void *user,
                           cl_int *result)
{
    *result = outcome(__func__);
    if (*result == CL_SUCCESS)
        sr_cpu_create(SUPERRES_CPU_BEST, &cpu, NULL);
    return *result == CL_SUCCESS ? (cl_context)cpu : NULL;
}

cl_int clReleaseContext(cl_context context)
{
    if (objects != 0)
        abort();
    cpu->ops->destroy(cpu);
    return CL_SUCCESS;
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *result)
{
    return create(__func__, 1, result);
}

static void *create_program(const char *call, const char *origin, cl_int *result)
{
    FILE *log = getenv("FAKE_CL_LOG") ? fopen(getenv("FAKE_CL_LOG"), "a") : NULL;
    if (log) {
        fprintf(log, "%s\n", origin);
        fclose(log);
    }
    return create(call, 1, result);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **texts,
                                     const size_t *lengths, cl_int *result)
{
    return create_program(__func__, "source", result);
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id *devices,
                                     const size_t *lengths, const unsigned char **binaries,
                                     cl_int *statuses, cl_int *result)
{
    if (*lengths != sizeof BINARY || memcmp(*binaries, BINARY, sizeof BINARY) != 0)
        abort(); /* as real drivers may */
    *result = CL_INVALID_BINARY;
    return is_set("FAKE_CL_QUIRK", "refuses-binaries") ? NULL
                                                       : create_program(__func__, "binary", result);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *options, void (*notify)(cl_program, void *), void *user)
{
    return outcome(__func__);
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info what,
                             ANSWER)
{
    return TEXT("a harmless remark\nkernels/bin.h:7:1: error: the real cause\n");
}

cl_int clGetProgramInfo(cl_program program, cl_program_info what, ANSWER)
{
    if (what == CL_PROGRAM_BINARY_SIZES)
        return NUMBER(size_t, sizeof BINARY);
    return answer(BINARY, sizeof BINARY, sizeof BINARY, *(void **)to, NULL);
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *result)
{
    fake_kernel *kernel = create(__func__, sizeof *kernel, result);
    int number = 0;
    while (number < LOCATE && strcmp(name, sr_kernel_shapes[number].entry) != 0)
        number++;
    if (kernel)
        kernel->number = number;
    return (cl_kernel)kernel;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info what, ANSWER)
{
    return NUMBER(size_t, is_set("FAKE_CL_QUIRK", "few-threads") ? 128 : 256);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t bytes, const void *value)
{
    memcpy(&((fake_kernel *)kernel)->parameters[index], value, bytes);
    return CL_SUCCESS;
}

static void check_buffers(const fake_kernel *kernel)
{
    const uintptr_t *words = (const uintptr_t *)kernel->parameters[ARGS].buffer;
    for (size_t n = 0; n < sr_kernel_shapes[kernel->number].args_bytes / sizeof *words; n++) {
        const sr_listed_block *block = sr_find_block(buffers, words[n]);
        for (int k = FIRST_BUFFER; k < PARAMETERS && block; k++)
            if (block->handle == kernel->parameters[k].buffer &&
                block->start == kernel->parameters[PLACES].places.s[k - FIRST_BUFFER])
                block = NULL;
        if (block)
            abort();
    }
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel handle, cl_uint dimensions,
                              const size_t *offset, const size_t *threads, const size_t *block,
                              EVENTS)
{
    const fake_kernel *kernel = (const fake_kernel *)handle;
    const cl_int result = outcome(__func__), *points = kernel->parameters[RANGE].range.s;
    if (result != CL_SUCCESS)
        return result;
    if (kernel->number == LOCATE) {
        *(char **)kernel->parameters[1].buffer = kernel->parameters[0].buffer;
        return CL_SUCCESS;
    }
    check_buffers(kernel);
    if (kernel->number != SR_KERNEL_correct || !is_set("FAKE_CL_QUIRK", "wrong-pictures"))
        cpu->ops->run(cpu, (sr_kernel)kernel->number, kernel->parameters[ARGS].buffer,
                      (sr_range){points[0], points[1], points[2], points[3], (int)threads[2]});
    return CL_SUCCESS;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host,
                      cl_int *result)
{
    void *memory = create(__func__, bytes, result);
    if (memory && !(flags & CL_MEM_ALLOC_HOST_PTR))
        sr_list_block(&buffers, (uintptr_t)memory, bytes, memory);
    return memory;
}

cl_int clReleaseMemObject(cl_mem buffer)
{
    const sr_listed_block *block = sr_find_block(buffers, (uintptr_t)buffer);
    if (block)
        sr_forget_block(&buffers, block);
    return release(buffer);
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool waits_for_it,
                         cl_map_flags flags, size_t offset, size_t bytes, EVENTS, cl_int *result)
{
    *result = outcome(__func__);
    return *result == CL_SUCCESS ? buffer : NULL;
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void *memory, EVENTS)
{
    return CL_SUCCESS;
}

static cl_int copy(char *to, size_t to_pitch, const char *from, size_t from_pitch,
                   const size_t *region)
{
    for (size_t row = 0; row < region[1]; row++)
        memcpy(to + row * to_pitch, from + row * from_pitch, region[0]);
    return CL_SUCCESS;
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool waits_for_it,
                            size_t offset, size_t bytes, const void *host, EVENTS)
{
    return copy((char *)buffer + offset, 0, host, 0, (size_t[]){bytes, 1});
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool waits_for_it,
                           size_t offset, size_t bytes, void *host, EVENTS)
{
    return copy(host, 0, (char *)buffer + offset, 0, (size_t[]){bytes, 1});
}

#define RECTANGLE                                                                                  \
    const size_t *origin, const size_t *host_origin, const size_t *region, size_t pitch,           \
        size_t slice, size_t host_pitch, size_t host_slice

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool waits_for_it,
                                RECTANGLE, const void *host, EVENTS)
{
    return copy((char *)buffer + origin[0], pitch, host, host_pitch, region);
}

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool waits_for_it,
                               RECTANGLE, void *host, EVENTS)
{
    return copy(host, host_pitch, (char *)buffer + origin[0], pitch, region);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, EVENTS)
{
    static cl_ulong clock;
    cl_int result;
    cl_ulong *time = create(__func__, sizeof *time, &result);
    if (time)
        *time = clock += 1000;
    *event = (cl_event)time;
    return result;
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info what, ANSWER)
{
    return answer(event, sizeof(cl_ulong), room, to, needed);
}

cl_int clWaitForEvents(cl_uint count, const cl_event *events)
{
    return outcome(__func__);
}

cl_int clFlush(cl_command_queue queue)
{
    return CL_SUCCESS;
}

cl_int clFinish(cl_command_queue queue)
{
    return CL_SUCCESS;
}

#define RELEASE(name, type)                                                                        \
    cl_int name(type object)                                                                       \
    {                                                                                              \
        return release(object);                                                                    \
    }
RELEASE(clReleaseCommandQueue, cl_command_queue)
RELEASE(clReleaseProgram, cl_program)
RELEASE(clReleaseKernel, cl_kernel)
RELEASE(clReleaseEvent, cl_event)
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

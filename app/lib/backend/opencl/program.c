/* Has the driver compile the embedded source, or take back what it made of that before. */
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "backend/opencl/state.h"
#include "base/status.h"

__asm__(".section .rodata\nsr_opencl_source:\n.incbin \"" SR_OPENCL_SOURCE "\"\n.byte 0\n.text");
#pragma GCC visibility push(hidden)
extern const char sr_opencl_source[];
#pragma GCC visibility pop

#define OPTIONS "-cl-std=CL1.2 -cl-mad-enable -cl-denorms-are-zero -w"

uint32_t sr_opencl_source_checksum(void)
{
    return (uint32_t)crc32_z(crc32_z(0, (const Bytef *)OPTIONS, sizeof OPTIONS),
                             (const Bytef *)sr_opencl_source, strlen(sr_opencl_source));
}

static superres_status find_kernel(sr_opencl *cl, const char *name, int threads, cl_kernel *kernel,
                                   superres_error *error)
{
    cl_int result;
    size_t most = 0;
    *kernel = cl->calls.clCreateKernel(cl->program, name, &result);
    if (result == CL_SUCCESS)
        result = cl->calls.clGetKernelWorkGroupInfo(
            *kernel, cl->device.id, CL_KERNEL_WORK_GROUP_SIZE, sizeof most, &most, NULL);
    if (result != CL_SUCCESS)
        return sr_opencl_diagnose(&cl->device, (sr_opencl_failure){result, name}, "start-up",
                                  error);
    if (most >= (size_t)threads)
        return SUPERRES_OK;
    sr_describe_failure(error, SUPERRES_ERROR_DEVICE,
                        "%s runs %zu threads of %s together, and %d are needed",
                        cl->device.info.name, most, name, threads);
    sr_add_line(error, "%s", sr_opencl_usual_remedy);
    return SUPERRES_ERROR_DEVICE;
}

static superres_status refuse_build(sr_opencl *cl, cl_int result, superres_error *error)
{
    if (sr_opencl_ran_out(result) || !cl->program)
        return sr_opencl_diagnose(&cl->device, (sr_opencl_failure){result, "clBuildProgram"},
                                  "start-up", error);
    size_t bytes = 0;
    cl->calls.clGetProgramBuildInfo(cl->program, cl->device.id, CL_PROGRAM_BUILD_LOG, 0, NULL,
                                    &bytes);
    char *log = calloc(1, bytes + 1);
    if (log)
        cl->calls.clGetProgramBuildInfo(cl->program, cl->device.id, CL_PROGRAM_BUILD_LOG, bytes,
                                        log, NULL);
    sr_opencl_diagnose_build(&cl->device, result, log ? log : "", error);
    free(log);
    return SUPERRES_ERROR_DEVICE;
}

/* `result` is that of creating the program. */
static superres_status build(sr_opencl *cl, cl_int result, superres_error *error)
{
    /* No macro of its own tells that compiler from others. */
    const bool is_rusticl = strcmp(cl->device.info.platform, "rusticl") == 0;
    const char *options = is_rusticl ? OPTIONS " -DSR_RUSTICL" : OPTIONS;
    if (result == CL_SUCCESS)
        result = cl->calls.clBuildProgram(cl->program, 1, &cl->device.id, options, NULL, NULL);
    if (result != CL_SUCCESS)
        return refuse_build(cl, result, error);
    for (int n = 0; n < SR_KERNEL_COUNT; n++) {
        const sr_kernel_shape *shape = &sr_kernel_shapes[n];
        SR_TRY(find_kernel(cl, shape->entry, shape->threads_x * shape->threads_y, &cl->kernels[n],
                           error));
    }
    return find_kernel(cl, "sr_locate", 1, &cl->locate, error);
}

superres_status sr_opencl_compile(sr_opencl *cl, superres_error *error)
{
    const char *source = sr_opencl_source;
    cl_int result;
    cl->program = cl->calls.clCreateProgramWithSource(cl->context, 1, &source, NULL, &result);
    return build(cl, result, error);
}

bool sr_opencl_load_program(sr_opencl *cl, const unsigned char *program, size_t bytes)
{
    cl_int result;
    cl->program = cl->calls.clCreateProgramWithBinary(cl->context, 1, &cl->device.id, &bytes,
                                                      &program, NULL, &result);
    if (build(cl, result, NULL) == SUPERRES_OK)
        return true;
    sr_opencl_drop_program(cl);
    return false;
}

unsigned char *sr_opencl_export_program(sr_opencl *cl, uint64_t *bytes)
{
    size_t size = 0;
    cl->calls.clGetProgramInfo(cl->program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    unsigned char *program = size ? malloc(size) : NULL;
    if (program && cl->calls.clGetProgramInfo(cl->program, CL_PROGRAM_BINARIES, sizeof program,
                                              (void *)&program, NULL) != CL_SUCCESS) {
        free(program);
        program = NULL;
    }
    *bytes = program ? size : 0;
    return program;
}

static void drop_kernel(sr_opencl *cl, cl_kernel *kernel)
{
    if (*kernel)
        cl->calls.clReleaseKernel(*kernel);
    *kernel = NULL;
}

void sr_opencl_drop_program(sr_opencl *cl)
{
    for (int n = 0; n < SR_KERNEL_COUNT; n++)
        drop_kernel(cl, &cl->kernels[n]);
    drop_kernel(cl, &cl->locate);
    if (cl->program)
        cl->calls.clReleaseProgram(cl->program);
    cl->program = NULL;
}

/* The fake's modules and launches. The PTX is only read; the CPU back end does the work. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "backend/backend.h"
#include "internal.h"

static const struct {
    const char *entry;
    unsigned threads_x, threads_y, points_x, points_y;
} KERNELS[] = {
#define KERNEL(name, ...) {"sr_" #name "_entry", __VA_ARGS__},
    SR_KERNELS(KERNEL)
#undef KERNEL
};

enum { MAX_THREADS = 1024, MAX_BLOCKS = 65535, MAX_PARAMETER_BYTES = 4096, HEADER_BYTES = 1024 };
static const char ADDRESS_SIZE[] = "\n.address_size 64\n";

struct CUfunc_st {
    CUmodule module;
    sr_kernel kernel;
    size_t parameter_bytes[2];
};

struct CUmod_st {
    fake_object object;
    const char *ptx;
    sr_backend *cpu;
    struct CUfunc_st functions[SR_KERNEL_COUNT];
};

static void write_log(unsigned count, const int *options, void *const *values)
{
    char *log = NULL;
    size_t size = 0;
    for (unsigned i = 0; i < count; i++) {
        if (options[i] == CU_JIT_ERROR_LOG_BUFFER)
            log = values[i];
        if (options[i] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES)
            size = (size_t)values[i];
    }
    if (log)
        snprintf(log, size, "%s",
                 "ptxas application ptx input, line 5; warning : a harmless remark\n"
                 "ptxas application ptx input, line 77; error   : the real cause\n");
}

int cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned count, int *options,
                       void **values)
{
    FAKE_ENTER(true);
    if (failure == CUDA_ERROR_INVALID_PTX || failure == CUDA_ERROR_UNSUPPORTED_PTX_VERSION)
        write_log(count, options, values);
    if (failure)
        return failure;
    FAKE_REQUIRE(memmem(image, HEADER_BYTES, ADDRESS_SIZE, strlen(ADDRESS_SIZE)),
                 "the image is not 64-bit PTX");
    if (fake_has_quirk("cold-cache") && fake.counts.modules == 0)
        nanosleep(&(struct timespec){.tv_nsec = 500000000}, NULL);
    fake.counts.modules++;
    *module = fake_create(FAKE_MODULE, sizeof **module);
    (*module)->ptx = image;
    FAKE_REQUIRE(sr_cpu_create(SUPERRES_CPU_BEST, &(*module)->cpu, NULL) == SUPERRES_OK,
                 "the CPU back end did not start");
    return CUDA_SUCCESS;
}

int cuModuleUnload(CUmodule module)
{
    FAKE_ENTER(true);
    fake_require_idle();
    fake_destroy(module, FAKE_MODULE);
    module->cpu->ops->destroy(module->cpu);
    return failure;
}

/* From a line such as `.param .align 8 .b8 sr_copy_entry_param_0[24]`; 0 if there is none. The
 * answers are kept for each kernel's last module, since a search is slow. */
static size_t parameter_bytes(const char *ptx, sr_kernel kernel, int index)
{
    static size_t known[SR_KERNEL_COUNT][2];
    static const char *found_in[SR_KERNEL_COUNT][2];
    if (found_in[kernel][index] != ptx) {
        found_in[kernel][index] = ptx;
        char start[128];
        snprintf(start, sizeof start, ".b8 %s_param_%d[", KERNELS[kernel].entry, index);
        const char *found = strstr(ptx, start);
        known[kernel][index] = found ? strtoul(found + strlen(start), NULL, 10) : 0;
    }
    return known[kernel][index];
}

int cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name)
{
    FAKE_CALL(true);
    fake_require_live(module, FAKE_MODULE);
    sr_kernel kernel = 0;
    while (kernel < SR_KERNEL_COUNT && strcmp(name, KERNELS[kernel].entry) != 0)
        kernel++;
    if (kernel == SR_KERNEL_COUNT || parameter_bytes(module->ptx, kernel, 1) != sizeof(sr_range))
        return CUDA_ERROR_NOT_FOUND;
    *function = &module->functions[kernel];
    **function = (struct CUfunc_st){
        module, kernel, {parameter_bytes(module->ptx, kernel, 0), sizeof(sr_range)}};
    return CUDA_SUCCESS;
}

int cuFuncGetAttribute(int *value, int attribute, CUfunction function)
{
    FAKE_CALL(true);
    fake_require_live(function->module, FAKE_MODULE);
    FAKE_REQUIRE(attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, "an unknown attribute");
    *value = fake_has_quirk("few-threads") ? 16 : MAX_THREADS;
    return CUDA_SUCCESS;
}

int cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction function, int threads,
                                                size_t shared_bytes)
{
    FAKE_CALL(true);
    fake_require_live(function->module, FAKE_MODULE);
    FAKE_REQUIRE(threads > 0 && shared_bytes == 0, "the block is not the kernel's");
    *blocks = MAX_THREADS / threads;
    return CUDA_SUCCESS;
}

int cuFuncGetParamInfo(CUfunction function, size_t index, size_t *offset, size_t *bytes)
{
    FAKE_CALL(true);
    fake_require_live(function->module, FAKE_MODULE);
    FAKE_REQUIRE(index < 2, "no such parameter");
    *offset = index * function->parameter_bytes[0];
    *bytes = function->parameter_bytes[index] - (fake_has_quirk("narrow-pointers") ? 8 : 0);
    return CUDA_SUCCESS;
}

typedef struct {
    CUfunction function;
    sr_range range;
    _Alignas(max_align_t) char args[MAX_PARAMETER_BYTES];
} launch;

static void perform_launch(void *data)
{
    const launch *job = data;
    sr_backend *cpu = job->function->module->cpu;
    if (!fake_has_quirk("wrong-results"))
        cpu->ops->run(cpu, job->function->kernel, job->args, job->range);
}

static bool just_covers(unsigned blocks, unsigned points, int64_t length)
{
    return (int64_t)blocks * points >= length && ((int64_t)blocks - 1) * points < length;
}

int cuLaunchKernel(CUfunction function, unsigned blocks_x, unsigned blocks_y, unsigned blocks_z,
                   unsigned threads_x, unsigned threads_y, unsigned threads_z,
                   unsigned shared_bytes, CUstream stream, void **parameters, void **extra)
{
    FAKE_CALL(true);
    fake_require_live(function->module, FAKE_MODULE);
    FAKE_REQUIRE(parameters && !extra && shared_bytes == 0, "parameters are packed by hand");
    if (!blocks_x || !blocks_y || !blocks_z || blocks_y > MAX_BLOCKS || blocks_z > MAX_BLOCKS)
        return CUDA_ERROR_INVALID_VALUE;
    const sr_range range = *(const sr_range *)parameters[1];
    const sr_kernel kernel = function->kernel;
    FAKE_REQUIRE(threads_x == KERNELS[kernel].threads_x && threads_y == KERNELS[kernel].threads_y &&
                     threads_z == 1,
                 "the block is not the kernel's");
    const unsigned even_rows = (unsigned)(range.y1 - range.y0 - 1) / blocks_y + 1;
    const unsigned rows = sr_is_strip(kernel) ? even_rows : KERNELS[kernel].points_y;
    FAKE_REQUIRE(just_covers(blocks_x, KERNELS[kernel].points_x, range.x1 - range.x0) &&
                     just_covers(blocks_y, rows, range.y1 - range.y0) &&
                     just_covers(blocks_z, 1, range.depth),
                 "the grid does not match the range");
    fake.counts.launches++;

    launch job = {.function = function, .range = range};
    memcpy(job.args, parameters[0], function->parameter_bytes[0]);
    fake_enqueue(stream, perform_launch, &job,
                 offsetof(launch, args) + function->parameter_bytes[0]);
    return CUDA_SUCCESS;
}

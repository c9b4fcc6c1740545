/* What this machine offers. The rules for errors, structs and threads are in superres.h. */
#ifndef SUPERRES_MACHINE_H
#define SUPERRES_MACHINE_H

#include <superres/context.h>

/* In each `problem`, the first line is the cause and the later ones are the remedy. */
typedef struct superres_machine_info {
    uint32_t size;
    superres_cpu_level cpu_level; /* the best that this processor runs; never BEST */
    int32_t cpu_threads;
    uint64_t free_memory;      /* bytes of RAM, within the container's and the process's limits */
    int32_t ptx_version;       /* of the embedded kernels: 10 x major + minor */
    int32_t ptx_target;        /* the oldest compute capability that they run on, likewise */
    int32_t driver_version;    /* the driver's CUDA: 1000 x major + 10 x minor; 0 if unknown */
    int32_t gpu_count;         /* usable or not; 0 when there is a driver problem */
    char driver_path[1024];    /* the file that was loaded; else empty */
    char driver_problem[2048]; /* why no GPU can be listed; else empty */
} superres_machine_info;

typedef struct superres_gpu_info {
    uint32_t size;
    int32_t capability; /* 10 x major + minor */
    uint64_t total_memory;
    int32_t multiprocessors;
    bool has_watchdog; /* it drives a display, so launches are kept short */
    bool usable;       /* as far as can be told without creating a context on it */
    char name[258];
    char problem[2048]; /* why it is not usable; else empty */
} superres_gpu_info;

typedef struct superres_opencl_info {
    uint32_t size;
    bool is_gpu; /* AUTO takes no other */
    bool usable; /* as far as can be told without creating a context on it */
    uint64_t total_memory;
    char name[256];
    char platform[128], driver[128]; /* the driver's name and version */
    char problem[2048];              /* why it is not usable; else empty */
} superres_opencl_info;

typedef struct superres_cufft_info {
    uint32_t size;
    int32_t version;    /* 1000 x major + 100 x minor + patch; 0 when the CPU does the FFTs */
    char path[1024];    /* the file that was loaded; else empty */
    char sought[2048];  /* the names and places tried, one a line */
    char problem[2048]; /* why it is not used; else empty */
} superres_cufft_info;

/* Starts NVIDIA's driver, if there is one, but creates no context. */
SUPERRES_API void superres_machine_describe(superres_machine_info *info);

/* `index` counts from 0 to gpu_count - 1, as `device` of superres_context_options does. Fails with
 * DEVICE when there is no such GPU. */
SUPERRES_API superres_status superres_machine_describe_gpu(int32_t index, superres_gpu_info *info,
                                                           superres_error *error);

/* `index` counts from 0 through the devices of all platforms, as `device` does under OPENCL. Fails
 * with DEVICE past the last; for 0, the message says why there is none. */
SUPERRES_API superres_status superres_machine_describe_opencl(int32_t index,
                                                              superres_opencl_info *info,
                                                              superres_error *error);

/* Fails with ARGUMENT unless the context is on CUDA. */
SUPERRES_API superres_status superres_context_describe_cufft(const superres_context *context,
                                                             superres_cufft_info *info,
                                                             superres_error *error);

#endif

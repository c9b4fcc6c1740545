/* The device that does the work. The rules for errors, structs and threads are in superres.h. */
#ifndef SUPERRES_CONTEXT_H
#define SUPERRES_CONTEXT_H

#include <superres/types.h>

typedef struct superres_context superres_context;

typedef enum superres_backend {
    SUPERRES_BACKEND_AUTO = 0, /* CUDA, else a GPU through OpenCL, else the CPU */
    SUPERRES_BACKEND_CUDA = 1,
    SUPERRES_BACKEND_CPU = 2,
    SUPERRES_BACKEND_OPENCL = 3
} superres_backend;

typedef enum superres_cpu_level {
    SUPERRES_CPU_BEST = 0,
    SUPERRES_CPU_BASELINE = 1,
    SUPERRES_CPU_AVX2 = 2,
    SUPERRES_CPU_AVX512 = 3
} superres_cpu_level;

/* All zero but `size` is the default. */
typedef struct superres_context_options {
    uint32_t size;
    superres_backend backend;
    bool use_device; /* take GPU number `device` instead of the best */
    int32_t device;
    superres_cpu_level cpu_level;
    uint64_t memory_limit;      /* bytes, for GPU and host memory each; 0 plans from what is free */
    superres_listener listener; /* hears notes and warnings during superres_context_create */
    bool loads_everything; /* CUDA prepares even the seldom used kernels now, not at their first use
                            */
} superres_context_options;

typedef struct superres_context_info {
    uint32_t size;
    superres_backend backend; /* never AUTO */
    char device_name[256];
    char fallback_reason[2044]; /* why AUTO took the CPU; else empty */
    uint64_t device_budget;     /* bytes that a burst may take on the device */
    uint64_t host_budget;       /* and in host memory; on the CPU the two are one */
} superres_context_info;

/* Checks and starts a back end. `options` may be NULL. Fails with DEVICE (the message has the
 * diagnosis and the remedy), MEMORY or ARGUMENT. The first start of a device under OpenCL compiles
 * and tries the kernels, which may take minutes. */
SUPERRES_API superres_status superres_context_create(const superres_context_options *options,
                                                     superres_context **context,
                                                     superres_error *error);

/* Destroy the context's bursts and free its pinned memory first. */
SUPERRES_API void superres_context_destroy(superres_context *context);

SUPERRES_API void superres_context_describe(const superres_context *context,
                                            superres_context_info *info);

/* Host memory that the GPU reads and writes directly, for frames and pictures. Pinning costs about
 * 0.4 ms per MB, so it pays only for buffers that are reused. Gives ordinary memory where pinning
 * fails or means nothing, and NULL when there is none. */
SUPERRES_API void *superres_pinned_alloc(superres_context *context, size_t bytes);
SUPERRES_API void superres_pinned_free(superres_context *context, void *memory);

/* Times a large copy within the device's memory, counting bytes read and bytes written. Fails with
 * MEMORY or DEVICE. */
SUPERRES_API superres_status superres_context_measure_bandwidth(superres_context *context,
                                                                double *bytes_per_second,
                                                                superres_error *error);

/* The most frames of this size that are merged without being read again region by region. */
SUPERRES_API int32_t superres_context_frame_capacity(const superres_context *context, int32_t width,
                                                     int32_t height);

#endif

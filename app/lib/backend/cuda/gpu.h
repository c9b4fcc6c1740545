/* What can be told of a GPU before there is a context on it. */
#ifndef SR_BACKEND_CUDA_GPU_H
#define SR_BACKEND_CUDA_GPU_H

#include "backend/cuda/driver.h"

typedef struct {
    int index, handle;
    char name[200];
    int capability; /* 10 x major + minor */
    int multiprocessors, clock_khz, compute_mode;
    bool has_watchdog, is_integrated;
    size_t total_memory;
} sr_gpu;

/* For an index that does not exist, the message lists those that do. */
superres_status sr_gpu_describe(const sr_driver *driver, int index, sr_gpu *gpu,
                                superres_error *error);

/* Whether the driver can compile the embedded kernels for this GPU, and a program may use it. */
superres_status sr_gpu_check(const sr_driver *driver, const sr_gpu *gpu, superres_error *error);

#endif

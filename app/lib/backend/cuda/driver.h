/* NVIDIA's driver library, found and started at run time. */
#ifndef SR_BACKEND_CUDA_DRIVER_H
#define SR_BACKEND_CUDA_DRIVER_H

#include <superres/types.h>

#include "backend/cuda/abi.h"

typedef struct {
    SR_CUDA_CALLS(SR_CALL_POINTER)
    SR_CUDA_NEWER_CALLS(SR_CALL_POINTER)
    int version; /* the newest CUDA that it runs: 1000 x major + 10 x minor */
    int gpu_count;
    char path[1024];
} sr_driver;

/* Succeeds only if there is a GPU. On failure `driver` holds what had been learnt by then. There is
 * nothing to close, and later calls are quick. */
superres_status sr_driver_open(sr_driver *driver, superres_error *error);

#endif

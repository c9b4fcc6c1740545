/* cuFFT, which comes with the CUDA toolkit and not with the driver, so that most users lack it. */
#ifndef SR_BACKEND_CUDA_CUFFT_H
#define SR_BACKEND_CUDA_CUFFT_H

#include <superres/machine.h>

#include "backend/cuda/gpu.h"

typedef struct {
    SR_CUFFT_CALLS(SR_CALL_POINTER)
    superres_cufft_info info; /* the calls may be used while `info.version` is not 0 */
} sr_cufft;

/* Loads the newest cuFFT that suits both the driver and the GPU. */
void sr_cufft_open(sr_cufft *cufft, const sr_driver *driver, const sr_gpu *gpu);

/* Ends the use of a cuFFT whose `call` gave `result`, and says why in `info.problem`. */
void sr_cufft_abandon(sr_cufft *cufft, const sr_driver *driver, const sr_gpu *gpu, const char *call,
                      int result);

#endif

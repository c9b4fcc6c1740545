/* A fake libcuda.so.1 and cuFFT, which run the kernels on the CPU.
 *
 * Queued work waits until something depends on it, and fresh device memory is full of NaNs, so that
 * a missing wait or clearing spoils the picture. A dead or foreign handle, a range outside its
 * block, a release under pending work and a leak all abort, after a line on standard error.
 *
 * Put the folder that holds the two on LD_LIBRARY_PATH or WINEPATH. The first cuInit reads these:
 *
 *   FAKE_CUDA_GPUS     models from machine.c, such as "large,laptop"; default "large"
 *   FAKE_CUDA_VERSION  the driver's CUDA; default 13000
 *   FAKE_CUFFT_VERSION default 12000
 *   FAKE_CUDA_FAIL     "CALL:CODE" fails each call whose name begins with CALL, "CALL:CODE:N" the
 *                      Nth alone. Faults are sticky, as on a GPU
 *   FAKE_CUDA_EAGER    a queue, 0 to 2, whose work runs as early as it may instead of as late
 *   FAKE_CUDA_QUIRK    "wrong-results", "black-pictures", "narrow-pointers", "few-threads" or
 *                      "cold-cache"
 */
#ifndef FAKE_CUDA_H
#define FAKE_CUDA_H

#include <superres/types.h>

#define FAKE_API SUPERRES_VISIBLE

typedef struct {
    int calls, injected_failures;
    int modules, launches, queries, cufft_transforms;
    int contexts; /* retained and not yet released */
    uint64_t device_bytes, peak_device_bytes;
} fake_counts;

/* For a test that is linked to the fake: begins afresh, and reads the variables again. */
FAKE_API void fake_restart(void);

/* Replaces FAKE_CUDA_FAIL from now on. */
FAKE_API void fake_fail(const char *rule);

/* Another process takes all but this much of each GPU's free memory. */
FAKE_API void fake_leave_free(uint64_t bytes);

FAKE_API fake_counts fake_count(void);

#endif

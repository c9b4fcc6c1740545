#ifndef SR_BACKEND_HOST_FFT_H
#define SR_BACKEND_HOST_FFT_H

#include "backend/backend.h"

/* A GPU's batch is done in parts of this size, which bounds the work area and the staging buffer.
 */
enum { SR_FFT_PART_BYTES = 8 << 20 };

static inline size_t sr_fft_image_bytes(int side)
{
    return 2 * sizeof(float) * (size_t)side * (size_t)side;
}

/* The back-end interface's `fft`, on host memory and all cores. False when memory runs out. */
bool sr_host_fft(float *images, int side, int batch, bool inverse);

/* The same on device memory. `*staging` is pinned memory, which is taken at the first call and is
 * the caller's to release. */
bool sr_fft_by_way_of_host(sr_backend *backend, float **staging, float *images, int side, int batch,
                           bool inverse);

#endif

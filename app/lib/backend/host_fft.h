#ifndef SR_BACKEND_HOST_FFT_H
#define SR_BACKEND_HOST_FFT_H

#include <stdbool.h>

/* The back-end interface's `fft`, on host memory and all cores. False when memory runs out. */
bool sr_host_fft(float *images, int side, int batch, bool inverse);

#endif

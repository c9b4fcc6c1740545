/* The embedded kernels, and what they ask of a driver and a GPU. */
#ifndef SR_BACKEND_CUDA_PTX_H
#define SR_BACKEND_CUDA_PTX_H

#include <stdbool.h>

typedef struct {
    const char *ptx;    /* text, ended by a zero */
    bool is_occasional; /* many merges do without it */
} sr_module;

enum { SR_MOST_MODULES = 32 };

/* The build makes these: a module for each group of kernels. */
extern const sr_module sr_modules[];
extern const int sr_module_count;
extern const unsigned char sr_module_of[]; /* by sr_kernel */
extern const char *const sr_ptx;           /* any one, as all have the same needs */
extern const char sr_tensor_ptx[];         /* for tensor cores, in place of the convolution's */

typedef struct {
    int version;       /* of the PTX language: 10 x major + minor */
    int target;        /* the oldest compute capability, likewise */
    int cuda_version;  /* the oldest that reads `version`: 1000 x major + 10 x minor */
    int driver_branch; /* the first Linux driver with that CUDA */
} sr_ptx_needs;

sr_ptx_needs sr_ptx_read_needs(const char *ptx);

#endif

/* The embedded kernels, and what they ask of a driver and a GPU. */
#ifndef SR_BACKEND_CUDA_PTX_H
#define SR_BACKEND_CUDA_PTX_H

/* Text, ended by a zero; made by the build. The second has only the convolution, for tensor cores.
 */
extern const char sr_ptx[], sr_tensor_ptx[];

typedef struct {
    int version;       /* of the PTX language: 10 x major + minor */
    int target;        /* the oldest compute capability, likewise */
    int cuda_version;  /* the oldest that reads `version`: 1000 x major + 10 x minor */
    int driver_branch; /* the first Linux driver with that CUDA */
} sr_ptx_needs;

sr_ptx_needs sr_ptx_read_needs(const char *ptx);

#endif

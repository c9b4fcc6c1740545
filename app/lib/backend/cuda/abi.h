/* The parts of the CUDA Driver API and of cuFFT that are used, so that no toolkit is needed.
 *
 * Each symbol is written out. A plain name is often the old 32-bit form, and the newest form shuts
 * out older drivers; all of these exist from CUDA 7 on.
 */
#ifndef SR_BACKEND_CUDA_ABI_H
#define SR_BACKEND_CUDA_ABI_H

#include <stddef.h>

typedef struct CUctx_st *CUcontext;
typedef struct CUmod_st *CUmodule;
typedef struct CUfunc_st *CUfunction;
typedef struct CUstream_st *CUstream;
typedef struct CUevent_st *CUevent;

/* CUdeviceptr is a 64-bit integer, which is passed just as a pointer is. */
_Static_assert(sizeof(void *) == 8, "CUDA needs a 64-bit build");

enum {
    CUDA_SUCCESS = 0,
    CUDA_ERROR_INVALID_VALUE = 1,
    CUDA_ERROR_OUT_OF_MEMORY = 2,
    CUDA_ERROR_NOT_INITIALIZED = 3,
    CUDA_ERROR_DEINITIALIZED = 4,
    CUDA_ERROR_STUB_LIBRARY = 34,
    CUDA_ERROR_DEVICE_UNAVAILABLE = 46,
    CUDA_ERROR_NO_DEVICE = 100,
    CUDA_ERROR_INVALID_DEVICE = 101,
    CUDA_ERROR_DEVICE_NOT_LICENSED = 102,
    CUDA_ERROR_INVALID_IMAGE = 200,
    CUDA_ERROR_INVALID_CONTEXT = 201,
    CUDA_ERROR_NO_BINARY_FOR_GPU = 209,
    CUDA_ERROR_ECC_UNCORRECTABLE = 214,
    CUDA_ERROR_INVALID_PTX = 218,
    CUDA_ERROR_JIT_COMPILER_NOT_FOUND = 221,
    CUDA_ERROR_UNSUPPORTED_PTX_VERSION = 222,
    CUDA_ERROR_JIT_COMPILATION_DISABLED = 223,
    CUDA_ERROR_OPERATING_SYSTEM = 304,
    CUDA_ERROR_INVALID_HANDLE = 400,
    CUDA_ERROR_NOT_FOUND = 500,
    CUDA_ERROR_ILLEGAL_ADDRESS = 700,
    CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES = 701,
    CUDA_ERROR_LAUNCH_TIMEOUT = 702,
    CUDA_ERROR_CONTEXT_IS_DESTROYED = 709,
    CUDA_ERROR_ILLEGAL_INSTRUCTION = 715,
    CUDA_ERROR_MISALIGNED_ADDRESS = 716,
    CUDA_ERROR_LAUNCH_FAILED = 719,
    CUDA_ERROR_SYSTEM_NOT_READY = 802,
    CUDA_ERROR_SYSTEM_DRIVER_MISMATCH = 803,
    CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE = 804,
    CUDA_ERROR_MPS_CONNECTION_FAILED = 805,
    CUDA_ERROR_UNKNOWN = 999
};

enum {
    CU_DEVICE_ATTRIBUTE_CLOCK_RATE = 13,
    CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = 16,
    CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT = 17,
    CU_DEVICE_ATTRIBUTE_INTEGRATED = 18,
    CU_DEVICE_ATTRIBUTE_COMPUTE_MODE = 20,
    CU_DEVICE_ATTRIBUTE_TCC_DRIVER = 35,
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75,
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76
};

enum { CU_COMPUTEMODE_PROHIBITED = 2, CU_COMPUTEMODE_EXCLUSIVE_PROCESS = 3 };
enum { CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 0 };
enum { CU_JIT_ERROR_LOG_BUFFER = 5, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6 };
enum { CU_MEMORYTYPE_HOST = 1, CU_MEMORYTYPE_DEVICE = 2 };
enum { CU_STREAM_NON_BLOCKING = 1 };

/* CUDA_MEMCPY2D is two of these, then the size. */
typedef struct {
    size_t x_bytes, y;
    int memory_type;
    const void *host, *device, *array;
    size_t pitch;
} sr_cu_copy_end;

typedef struct {
    sr_cu_copy_end from, to;
    size_t row_bytes, rows;
} sr_cu_copy;
_Static_assert(sizeof(sr_cu_copy) == 128, "size of CUDA_MEMCPY2D");

/* X(symbol, parameters): each gives 0 or an error code. */
#define SR_CUDA_CALLS(X)                                                                           \
    X(cuInit, (unsigned flags))                                                                    \
    X(cuDriverGetVersion, (int *version))                                                          \
    X(cuGetErrorString, (int result, const char **text))                                           \
    X(cuDeviceGetCount, (int *count))                                                              \
    X(cuDeviceGet, (int *device, int index))                                                       \
    X(cuDeviceGetName, (char *name, int size, int device))                                         \
    X(cuDeviceGetAttribute, (int *value, int attribute, int device))                               \
    X(cuDeviceTotalMem_v2, (size_t * bytes, int device))                                           \
    X(cuDevicePrimaryCtxRetain, (CUcontext * context, int device))                                 \
    X(cuDevicePrimaryCtxRelease, (int device))                                                     \
    X(cuCtxGetCurrent, (CUcontext * context))                                                      \
    X(cuCtxSetCurrent, (CUcontext context))                                                        \
    X(cuModuleLoadDataEx,                                                                          \
      (CUmodule * module, const void *image, unsigned count, int *options, void **values))         \
    X(cuModuleUnload, (CUmodule module))                                                           \
    X(cuModuleGetFunction, (CUfunction * function, CUmodule module, const char *name))             \
    X(cuFuncGetAttribute, (int *value, int attribute, CUfunction function))                        \
    X(cuOccupancyMaxActiveBlocksPerMultiprocessor,                                                 \
      (int *blocks, CUfunction function, int threads, size_t shared_bytes))                        \
    X(cuMemGetInfo_v2, (size_t * free_bytes, size_t * total_bytes))                                \
    X(cuMemAlloc_v2, (void **memory, size_t bytes))                                                \
    X(cuMemFree_v2, (void *memory))                                                                \
    X(cuMemHostRegister_v2, (void *memory, size_t bytes, unsigned flags))                          \
    X(cuMemHostUnregister, (void *memory))                                                         \
    X(cuMemcpyHtoDAsync_v2, (void *to, const void *from, size_t bytes, CUstream stream))           \
    X(cuMemcpyDtoHAsync_v2, (void *to, const void *from, size_t bytes, CUstream stream))           \
    X(cuMemcpy2DAsync_v2, (const sr_cu_copy *copy, CUstream stream))                               \
    X(cuStreamCreate, (CUstream * stream, unsigned flags))                                         \
    X(cuStreamDestroy_v2, (CUstream stream))                                                       \
    X(cuStreamQuery, (CUstream stream))                                                            \
    X(cuStreamSynchronize, (CUstream stream))                                                      \
    X(cuStreamWaitEvent, (CUstream stream, CUevent event, unsigned flags))                         \
    X(cuEventCreate, (CUevent * event, unsigned flags))                                            \
    X(cuEventDestroy_v2, (CUevent event))                                                          \
    X(cuEventRecord, (CUevent event, CUstream stream))                                             \
    X(cuEventSynchronize, (CUevent event))                                                         \
    X(cuEventElapsedTime, (float *ms, CUevent from, CUevent to))                                   \
    X(cuLaunchKernel,                                                                              \
      (CUfunction function, unsigned blocks_x, unsigned blocks_y, unsigned blocks_z,               \
       unsigned threads_x, unsigned threads_y, unsigned threads_z, unsigned shared_bytes,          \
       CUstream stream, void **parameters, void **extra))

/* Used where the driver has them: from CUDA 11.0 and 12.4. */
#define SR_CUDA_NEWER_CALLS(X)                                                                     \
    X(cuDevicePrimaryCtxRelease_v2, (int device))                                                  \
    X(cuFuncGetParamInfo, (CUfunction function, size_t index, size_t * offset, size_t * bytes))

enum { CUFFT_SUCCESS = 0, CUFFT_ALLOC_FAILED = 2, CUFFT_INTERNAL_ERROR = 5 };
enum { CUFFT_C2C = 0x29 };
enum { CUFFT_FORWARD = -1, CUFFT_INVERSE = 1 };

#define SR_CUFFT_CALLS(X)                                                                          \
    X(cufftGetVersion, (int *version))                                                             \
    X(cufftCreate, (int *plan))                                                                    \
    X(cufftDestroy, (int plan))                                                                    \
    X(cufftSetAutoAllocation, (int plan, int automatic))                                           \
    X(cufftMakePlanMany,                                                                           \
      (int plan, int rank, int *sides, int *in_sides, int in_stride, int in_distance,              \
       int *out_sides, int out_stride, int out_distance, int type, int batch, size_t *work_bytes)) \
    X(cufftSetWorkArea, (int plan, void *area))                                                    \
    X(cufftSetStream, (int plan, CUstream stream))                                                 \
    X(cufftExecC2C, (int plan, void *in, void *out, int direction))

/* NOLINTNEXTLINE(bugprone-macro-parentheses): these are parts of a declaration */
#define SR_CALL_POINTER(symbol, parameters) int(*symbol) parameters;

#endif

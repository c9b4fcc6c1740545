/* The OpenCL loader, found at run time, and the devices of all its platforms. */
#ifndef SR_BACKEND_OPENCL_DEVICES_H
#define SR_BACKEND_OPENCL_DEVICES_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <superres/machine.h>

/* clang-format off */
#define SR_OPENCL_CALLS(X)                                                                         \
    X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetDeviceIDs) X(clGetDeviceInfo)                  \
    X(clCreateContext) X(clReleaseContext) X(clCreateCommandQueue) X(clReleaseCommandQueue)        \
    X(clCreateProgramWithSource) X(clCreateProgramWithBinary) X(clBuildProgram)                    \
    X(clGetProgramInfo) X(clGetProgramBuildInfo) X(clReleaseProgram)                               \
    X(clCreateKernel) X(clGetKernelWorkGroupInfo) X(clSetKernelArg) X(clReleaseKernel)             \
    X(clCreateBuffer) X(clReleaseMemObject) X(clEnqueueMapBuffer) X(clEnqueueUnmapMemObject)       \
    X(clEnqueueWriteBuffer) X(clEnqueueWriteBufferRect)                                            \
    X(clEnqueueReadBuffer) X(clEnqueueReadBufferRect)                                              \
    X(clEnqueueNDRangeKernel) X(clEnqueueMarkerWithWaitList) X(clFlush) X(clFinish)                \
    X(clWaitForEvents) X(clGetEventProfilingInfo) X(clReleaseEvent)
/* clang-format on */

typedef struct {
#define SR_OPENCL_POINTER(name) __typeof__(name) *(name);
    SR_OPENCL_CALLS(SR_OPENCL_POINTER)
#undef SR_OPENCL_POINTER
} sr_opencl_calls;

enum { SR_MOST_OPENCL_DEVICES = 64 };

typedef struct {
    sr_opencl_calls calls;
    int count;
    cl_device_id devices[SR_MOST_OPENCL_DEVICES];
} sr_opencl_loader;

typedef struct {
    superres_opencl_info info;
    cl_device_id id;
    cl_platform_id platform;
    uint64_t largest_buffer; /* bytes */
    int multiprocessors, clock_mhz;
    bool is_integrated;
} sr_opencl_device;

/* Succeeds only if there is a device. There is nothing to close, and later calls are quick. */
superres_status sr_opencl_open(sr_opencl_loader *loader, superres_error *error);

/* Fails only for an index that does not exist, listing those that do. */
superres_status sr_opencl_describe(const sr_opencl_loader *loader, int index,
                                   sr_opencl_device *device, superres_error *error);

/* Whether the kernels can run on it, as far as can be told without a context. */
superres_status sr_opencl_check(const sr_opencl_loader *loader, const sr_opencl_device *device,
                                superres_error *error);

#endif

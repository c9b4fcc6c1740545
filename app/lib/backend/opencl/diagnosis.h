/* Turns OpenCL's error codes into a cause, on the first line, and a remedy. */
#ifndef SR_BACKEND_OPENCL_DIAGNOSIS_H
#define SR_BACKEND_OPENCL_DIAGNOSIS_H

#include "backend/opencl/devices.h"

/* A code of our own; OpenCL's are negative. */
enum { SR_BUFFER_MOVED = 1 };

typedef struct {
    cl_int result;
    const char *call; /* or the kernel that could not be launched */
} sr_opencl_failure;

extern const char sr_opencl_usual_remedy[];

bool sr_opencl_ran_out(cl_int result);

/* Gives MEMORY or DEVICE. */
superres_status sr_opencl_diagnose(const sr_opencl_device *device, sr_opencl_failure failure,
                                   const char *stage, superres_error *error);

/* Gives DEVICE. `log` is the compiler's. */
superres_status sr_opencl_diagnose_build(const sr_opencl_device *device, cl_int result,
                                         const char *log, superres_error *error);

#endif

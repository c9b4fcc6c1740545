#include "backend/opencl/diagnosis.h"

#include <string.h>

#include "base/status.h"

enum { NVIDIA_ILLEGAL_ACCESS = -9999, MOST_LOG_LINES = 12 };

const char sr_opencl_usual_remedy[] =
    "Update the graphics driver, choose another --device, or use --backend cpu.";

bool sr_opencl_ran_out(cl_int result)
{
    return result == CL_MEM_OBJECT_ALLOCATION_FAILURE || result == CL_OUT_OF_HOST_MEMORY;
}

superres_status sr_opencl_diagnose(const sr_opencl_device *device, sr_opencl_failure failure,
                                   const char *stage, superres_error *error)
{
    static const char FREE_MEMORY[] = "Close other programs that use the GPU, plan for less with "
                                      "--memory, or use --backend cpu.";
    const char *cause = "was refused a call by its OpenCL driver", *remedy = sr_opencl_usual_remedy;
    switch (failure.result) {
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_OUT_OF_HOST_MEMORY:
        cause = "ran out of memory";
        remedy = FREE_MEMORY;
        break;
    case SR_BUFFER_MOVED:
        cause = "had its memory moved by the driver";
        remedy = FREE_MEMORY;
        break;
    case CL_DEVICE_NOT_AVAILABLE:
    case CL_INVALID_DEVICE:
        cause = "is busy or unavailable";
        remedy = "Wait, choose another --device, or use --backend cpu.";
        break;
    case CL_OUT_OF_RESOURCES:
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
    case CL_INVALID_COMMAND_QUEUE:
    case NVIDIA_ILLEGAL_ACCESS:
        cause = "faulted or was reset";
        remedy = "Close other programs that use the GPU, and run again. If it recurs, update the "
                 "graphics driver, or use --backend cpu.";
        break;
    default:
        break;
    }
    const superres_status status =
        sr_opencl_ran_out(failure.result) ? SUPERRES_ERROR_MEMORY : SUPERRES_ERROR_DEVICE;
    sr_describe_failure(error, status, "%s %s during %s (%s: %d)", device->info.name, cause, stage,
                        failure.call, (int)failure.result);
    sr_add_line(error, "%s", remedy);
    return status;
}

superres_status sr_opencl_diagnose_build(const sr_opencl_device *device, cl_int result,
                                         const char *log, superres_error *error)
{
    sr_describe_failure(error, SUPERRES_ERROR_DEVICE,
                        "the OpenCL driver of %s could not compile the kernels (%d)",
                        device->info.name, (int)result);
    sr_add_line(error, "%s Please report what %s %s said:", sr_opencl_usual_remedy,
                device->info.platform, device->info.driver);
    /* Remarks may come before the cause, and a message has little room. */
    const char *line = strstr(log, "error") ? strstr(log, "error") : log;
    while (line > log && line[-1] != '\n')
        line--;
    for (int count = 0; *line && count < MOST_LOG_LINES; count++) {
        const int length = (int)strcspn(line, "\r\n");
        sr_add_line(error, "  %.*s", length, line);
        line += length;
        line += strspn(line, "\r\n");
    }
    return SUPERRES_ERROR_DEVICE;
}

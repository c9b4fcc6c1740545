/* The causes and remedies that differ on Windows. Every build has them, so every build tests them.
 */
#include "backend/cuda/diagnosis.h"

const char sr_missing_driver_on_windows[] =
    "If this computer has an NVIDIA GPU, install its driver with the NVIDIA app or from "
    "nvidia.com/drivers; the CUDA toolkit is not needed.";

static const char REINSTALL[] = "Restart Windows. If it recurs, install the NVIDIA driver again, "
                                "choosing a clean installation.";
static const char GPU_LOST[] =
    "The GPU cannot be used again until the program is restarted. If it recurs, look for nvlddmkm "
    "in the System log of the Event Viewer, use --backend cpu, and report it with the output of "
    "`superres doctor`.";

static const sr_plain_diagnosis BEFORE_A_GPU[] = {
    {CUDA_ERROR_UNKNOWN, "the NVIDIA driver could not start", REINSTALL},
    {CUDA_ERROR_OUT_OF_MEMORY, "the NVIDIA driver ran out of memory as it started",
     "Close other programs, and let Windows manage the size of the paging file."},
    {0}};

static const sr_plain_diagnosis AT_ANY_TIME[] = {
    {CUDA_ERROR_NO_DEVICE, "the NVIDIA driver is installed, but has no GPU",
     "See that Device Manager lists it under Display adapters, without a warning. A laptop may "
     "switch it off on battery or in an eco mode."},
    {CUDA_ERROR_NOT_INITIALIZED, "the NVIDIA driver could not start", REINSTALL},
    {CUDA_ERROR_SYSTEM_DRIVER_MISMATCH, "nvcuda.dll does not match the running driver",
     "After a driver update, restart Windows. Otherwise delete any nvcuda.dll that lies beside the "
     "program."},
    {CUDA_ERROR_JIT_COMPILER_NOT_FOUND, "the driver's PTX compiler is missing", REINSTALL},
    {CUDA_ERROR_OPERATING_SYSTEM, "Windows refused a call of the NVIDIA driver",
     "Run superres outside any sandbox, and restart Windows if the driver was just updated."},
    {CUDA_ERROR_DEVICE_NOT_LICENSED, "the virtual GPU (vGPU) has no licence",
     "See Manage License in the NVIDIA Control Panel."},
    {CUDA_ERROR_LAUNCH_TIMEOUT, "the display watchdog of Windows (TDR) reset the GPU",
     "It allows two seconds. Close games and other programs that load the GPU and run again, or "
     "use --backend cpu."},
    {CUDA_ERROR_ILLEGAL_ADDRESS, "the GPU faulted on an illegal address", GPU_LOST},
    {CUDA_ERROR_ILLEGAL_INSTRUCTION, "the GPU faulted on an illegal instruction", GPU_LOST},
    {CUDA_ERROR_MISALIGNED_ADDRESS, "the GPU faulted on a misaligned address", GPU_LOST},
    {CUDA_ERROR_LAUNCH_FAILED, "the GPU faulted in a kernel, or Windows reset it", GPU_LOST},
    {0}};

static const sr_plain_diagnosis *find(const sr_plain_diagnosis *table, int result)
{
    while (table->cause && table->result != result)
        table++;
    return table->cause ? table : NULL;
}

const sr_plain_diagnosis *sr_diagnosis_on_windows(const sr_system_facts *system,
                                                  const sr_cuda_failure *failure)
{
    if (failure->result == CUDA_ERROR_NO_DEVICE && system->visible_devices)
        return NULL;
    const sr_plain_diagnosis *early = failure->gpu ? NULL : find(BEFORE_A_GPU, failure->result);
    return early ? early : find(AT_ANY_TIME, failure->result);
}

#include "backend/cuda/diagnosis.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/cuda/ptx.h"
#include "base/status.h"
#include "os/path.h"
#include "os/system.h"

static const char OUR_FAULT[] =
    "This is a fault in superres: please report it with the output of `superres doctor`. "
    "Until it is mended, use --backend cpu.";
static const char GPU_LOST[] =
    "The GPU cannot be used again until the program is restarted. If it recurs, look for Xid "
    "lines in `dmesg`, use --backend cpu, and report it with the output of `superres doctor`.";
static const char CLOSE_PROGRAMS[] =
    "Close other programs that use the GPU (nvidia-smi lists them), choose another with --device, "
    "or use --backend cpu.";
static const char WSL_REMEDY[] =
    "Under WSL2 the driver comes from Windows: update it there, and install no Linux driver.";

static const sr_plain_diagnosis PLAIN_DIAGNOSES[] = {
    {CUDA_ERROR_NOT_INITIALIZED, "the NVIDIA driver could not start in this process",
     "A process forked from one that had used CUDA cannot use it: start a fresh one. Otherwise "
     "see whether nvidia-smi works, and reboot if it does not."},
    {CUDA_ERROR_DEINITIALIZED, "the NVIDIA driver is shutting down",
     "Destroy superres contexts before the process begins to exit."},
    {CUDA_ERROR_INVALID_DEVICE, "the driver does not know the GPU that was asked for",
     "Check --device and CUDA_VISIBLE_DEVICES against the list of `superres doctor`."},
    {CUDA_ERROR_DEVICE_NOT_LICENSED, "the virtual GPU (vGPU) has no licence",
     "Start the nvidia-gridd service, and check that it reaches its licence server."},
    {CUDA_ERROR_ECC_UNCORRECTABLE, "the GPU's memory has an uncorrectable ECC error",
     "Reboot. If it recurs the card is failing: choose another with --device."},
    {CUDA_ERROR_JIT_COMPILER_NOT_FOUND,
     "the driver's PTX compiler, libnvidia-ptxjitcompiler.so.1, is missing",
     "It is part of the NVIDIA driver: complete or repeat the driver's installation."},
    {CUDA_ERROR_JIT_COMPILATION_DISABLED, "the driver's PTX compiler is switched off",
     "Unset CUDA_DISABLE_PTX_JIT (and CUDA_DISABLE_JIT)."},
    {CUDA_ERROR_OPERATING_SYSTEM, "the operating system refused a call of the NVIDIA driver",
     "A sandbox or a limit is in the way: allow access to /dev/nvidia*, and lift `ulimit -v`."},
    {CUDA_ERROR_SYSTEM_NOT_READY, "a service that the NVIDIA driver needs is not running",
     "Start nvidia-fabricmanager, in the same version as the driver."},
    {CUDA_ERROR_MPS_CONNECTION_FAILED, "the CUDA multi-process service (MPS) cannot be reached",
     "Start nvidia-cuda-mps-control, or unset CUDA_MPS_PIPE_DIRECTORY."},
    {CUDA_ERROR_LAUNCH_TIMEOUT, "the display watchdog stopped the GPU's work",
     "Close other programs that load the GPU and run again, choose a GPU without a display with "
     "--device, or use --backend cpu."},
    {CUDA_ERROR_ILLEGAL_ADDRESS, "the GPU faulted on an illegal address", GPU_LOST},
    {CUDA_ERROR_ILLEGAL_INSTRUCTION, "the GPU faulted on an illegal instruction", GPU_LOST},
    {CUDA_ERROR_MISALIGNED_ADDRESS, "the GPU faulted on a misaligned address", GPU_LOST},
    {CUDA_ERROR_LAUNCH_FAILED, "the GPU faulted in a kernel", GPU_LOST},
    {CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, "a kernel's block or arguments do not fit this GPU",
     OUR_FAULT},
    {CUDA_ERROR_INVALID_VALUE, "the driver refused an argument", OUR_FAULT},
    {CUDA_ERROR_INVALID_CONTEXT, "the thread has no CUDA context", OUR_FAULT},
    {CUDA_ERROR_INVALID_HANDLE, "a CUDA handle is dead or belongs to another context", OUR_FAULT},
    {CUDA_ERROR_CONTEXT_IS_DESTROYED, "the CUDA context was destroyed while in use", OUR_FAULT},
    {CUDA_ERROR_NOT_FOUND, "the embedded PTX lacks a kernel", OUR_FAULT}};

/* The version is the first word of the form 580.65 or 580.65.06. */
static void read_module_version(char *version, size_t size)
{
    char line[256];
    sr_read_first_line("/proc/driver/nvidia/version", line, sizeof line);
    const char *word = strchr(line, ' ');
    while (word && !isdigit((unsigned char)word[1]))
        word = strchr(word + 1, ' ');
    word = word ? word + 1 : "";
    snprintf(version, size, "%.*s", (int)strspn(word, "0123456789."), word);
}

static sr_node_state probe_node(const char *path)
{
    if (!sr_path_exists(path))
        return SR_NODE_MISSING;
    return sr_path_is_writable(path) ? SR_NODE_WRITABLE : SR_NODE_DENIED;
}

sr_system_facts sr_gather_system_facts(void)
{
    sr_system_facts system = {.is_windows = sr_is_windows,
                              .visible_devices = getenv("CUDA_VISIBLE_DEVICES"),
                              .control_node = probe_node("/dev/nvidiactl"),
                              .uvm_node = probe_node("/dev/nvidia-uvm"),
                              .is_wsl = sr_path_exists("/dev/dxg")};
    read_module_version(system.module_version, sizeof system.module_version);
    return system;
}

void sr_diagnose_missing_driver(const sr_system_facts *system, const char *loader_message,
                                const char *other_path, superres_error *error)
{
    sr_describe_failure(error, SUPERRES_ERROR_DEVICE, "no NVIDIA driver was found (%s)",
                        loader_message);
    if (system->is_windows) {
        sr_add_line(error, "%s", sr_missing_driver_on_windows);
        return;
    }
    sr_add_line(error, "%s",
                system->is_wsl ? WSL_REMEDY
                               : "If this machine has an NVIDIA GPU, install its driver; the CUDA "
                                 "toolkit is not one. Start a container with --gpus all.");
    sr_add_line(error,
                "libcuda.so.1 was sought on LD_LIBRARY_PATH, in the system's library folders and, "
                "for WSL2, as %s.",
                other_path);
}

typedef struct {
    const sr_system_facts *system;
    const sr_cuda_failure *failure;
    superres_error *error;
} patient;

/* Writes the first line: the cause, then where it was met. */
SR_PRINTF(2) static void state_cause(const patient *p, const char *format, ...)
{
    const sr_cuda_failure *failure = p->failure;
    char cause[sizeof p->error->message], call[160] = "";
    va_list args;
    va_start(args, format);
    vsnprintf(cause, sizeof cause, format, args);
    va_end(args);
    if (failure->call)
        snprintf(call, sizeof call, " (CUDA error %d from %s%s%s)", failure->result, failure->call,
                 failure->kernel ? " for " : "", failure->kernel ? failure->kernel : "");
    sr_describe_failure(p->error, SUPERRES_ERROR_DEVICE, "%s%s%s%s", cause,
                        failure->stage ? ", during " : "", failure->stage ? failure->stage : "",
                        call);
}

static void explain_no_device(const patient *p)
{
    const sr_system_facts *system = p->system;
    if (system->visible_devices) {
        state_cause(p, "CUDA_VISIBLE_DEVICES=\"%s\" leaves no GPU visible",
                    system->visible_devices);
        sr_add_line(p->error, "Unset it. An empty value hides every GPU, and an entry that names "
                              "no GPU hides all that follow it.");
    } else if (system->is_wsl) {
        state_cause(p, "no NVIDIA GPU is visible to WSL2");
        sr_add_line(p->error, "%s", WSL_REMEDY);
    } else if (system->control_node == SR_NODE_DENIED) {
        state_cause(p, "no GPU can be used: this user may not open /dev/nvidiactl");
        sr_add_line(p->error, "Join the group that owns /dev/nvidia*, often `video`, and log in "
                              "again.");
    } else if (system->control_node == SR_NODE_WRITABLE) {
        state_cause(p, "the NVIDIA driver is running, but has no GPU");
        sr_add_line(p->error, "See whether nvidia-smi lists one. A container or a cluster job must "
                              "be given a GPU.");
    } else if (system->module_version[0]) {
        state_cause(p, "no GPU can be used: /dev/nvidiactl is missing");
        sr_add_line(p->error, "Run nvidia-modprobe -c 0 -u. Start a container with --gpus all.");
    } else {
        state_cause(p, "no GPU was found: the nvidia kernel module is not loaded");
        sr_add_line(p->error, "If this machine has an NVIDIA GPU, run `sudo modprobe nvidia`; "
                              "Secure Boot refuses an unsigned module.");
    }
}

static void explain_unknown_at_start(const patient *p)
{
    if (p->system->is_wsl) {
        state_cause(p, "the NVIDIA driver could not start under WSL2");
        sr_add_line(p->error, "%s", WSL_REMEDY);
        return;
    }
    state_cause(p, "the nvidia_uvm kernel module is %s",
                p->system->uvm_node == SR_NODE_MISSING ? "not loaded"
                                                       : "not working, as happens after a suspend");
    sr_add_line(p->error,
                "Run `sudo modprobe -r nvidia_uvm; sudo modprobe nvidia_uvm`, or reboot.");
}

static void explain_mismatch(const patient *p)
{
    const char *version = p->system->module_version;
    state_cause(p, "the driver library %s does not match the kernel module, whose version is %s",
                p->failure->driver->path, version[0] ? version : "unknown");
    sr_add_line(p->error, "After a driver upgrade, reboot. Otherwise remove that stray library, or "
                          "take its folder off LD_LIBRARY_PATH.");
}

static void explain_unavailable(const patient *p)
{
    const sr_gpu *gpu = p->failure->gpu;
    if (gpu && gpu->compute_mode == CU_COMPUTEMODE_PROHIBITED) {
        state_cause(p, "the compute mode of %s is prohibited", gpu->name);
        sr_add_line(p->error, "Choose another GPU with --device, or ask the administrator to run "
                              "`nvidia-smi -c DEFAULT`.");
        return;
    }
    if (gpu && gpu->compute_mode == CU_COMPUTEMODE_EXCLUSIVE_PROCESS)
        state_cause(p, "%s is in exclusive compute mode, and another process has it", gpu->name);
    else
        state_cause(p, "%s is busy or unavailable", gpu ? gpu->name : "the GPU");
    sr_add_line(p->error, "Wait for the other process (nvidia-smi lists it), choose another GPU "
                          "with --device, or ask the administrator about its compute mode.");
}

static void explain_old_driver(const patient *p)
{
    const sr_ptx_needs needs = sr_ptx_read_needs(sr_ptx);
    const int has = p->failure->driver->version;
    state_cause(p,
                "the NVIDIA driver is too old for the kernels: it runs CUDA %d.%d, and PTX %d.%d "
                "needs CUDA %d.%d",
                has / 1000, has % 1000 / 10, needs.version / 10, needs.version % 10,
                needs.cuda_version / 1000, needs.cuda_version % 1000 / 10);
    sr_add_line(p->error, "Upgrade the driver to %d or later; a newer toolkit does not help.",
                needs.driver_branch);
}

static void explain_refused_ptx(const patient *p)
{
    const sr_ptx_needs needs = sr_ptx_read_needs(sr_ptx);
    const sr_gpu *gpu = p->failure->gpu;
    const int has = gpu->capability;
    if (has < needs.target) {
        state_cause(p, "%s is too old: it has compute capability %d.%d, and the kernels need %d.%d",
                    gpu->name, has / 10, has % 10, needs.target / 10, needs.target % 10);
        sr_add_line(p->error, "Use --backend cpu, or choose a newer GPU with --device.");
        return;
    }
    state_cause(p,
                "the driver could not compile the kernels, PTX %d.%d for compute capability %d.%d, "
                "for %s, which has %d.%d",
                needs.version / 10, needs.version % 10, needs.target / 10, needs.target % 10,
                gpu->name, has / 10, has % 10);
    sr_add_line(p->error, "Upgrade the driver, and reinstall superres in case it is damaged. "
                          "Until then, use --backend cpu.");
}

static void explain_no_memory(const patient *p)
{
    const sr_gpu *gpu = p->failure->gpu;
    if (!gpu) {
        state_cause(p, "the NVIDIA driver ran out of memory or address space as it started");
        sr_add_line(p->error, "Lift `ulimit -v`: the driver reserves many gigabytes of addresses. "
                              "Under AddressSanitizer, set ASAN_OPTIONS=protect_shadow_gap=0.");
        return;
    }
    state_cause(p, "%s is out of memory: too little of its %zu MB is free for the driver's own use",
                gpu->name, gpu->total_memory / 1000000);
    sr_add_line(p->error, "%s",
                p->failure->stage ? "Leave the driver more room with a smaller --memory."
                                  : "A context needs some 100 to 600 MB, by the size of the GPU.");
    sr_add_line(p->error, "%s", CLOSE_PROGRAMS);
}

static void tell(const patient *p, const sr_plain_diagnosis *diagnosis)
{
    state_cause(p, "%s", diagnosis->cause);
    sr_add_line(p->error, "%s", diagnosis->remedy);
}

static void explain_plainly(const patient *p)
{
    const sr_cuda_failure *failure = p->failure;
    for (size_t i = 0; i < sizeof PLAIN_DIAGNOSES / sizeof *PLAIN_DIAGNOSES; i++) {
        if (PLAIN_DIAGNOSES[i].result == failure->result) {
            tell(p, &PLAIN_DIAGNOSES[i]);
            return;
        }
    }
    const char *text = NULL;
    if (failure->driver->cuGetErrorString)
        failure->driver->cuGetErrorString(failure->result, &text);
    state_cause(p, "the NVIDIA driver failed: %s", text ? text : "it gives no reason");
    sr_add_line(p->error, "See whether nvidia-smi works, and reboot or reinstall the driver if it "
                          "does not. Until then, use --backend cpu.");
}

static void explain(const patient *p)
{
    const sr_cuda_failure *failure = p->failure;
    const int result = failure->result;
    const bool ptx_refused = result == CUDA_ERROR_INVALID_PTX ||
                             result == CUDA_ERROR_NO_BINARY_FOR_GPU ||
                             result == CUDA_ERROR_INVALID_IMAGE;
    /* Old drivers call a GPU that is taken invalid. */
    const bool taken = result == CUDA_ERROR_INVALID_DEVICE && failure->gpu &&
                       failure->gpu->compute_mode == CU_COMPUTEMODE_EXCLUSIVE_PROCESS;
    const sr_plain_diagnosis *on_windows =
        p->system->is_windows ? sr_diagnosis_on_windows(p->system, failure) : NULL;
    if (on_windows) {
        tell(p, on_windows);
    } else if (result == CUDA_ERROR_STUB_LIBRARY) {
        state_cause(p, "%s is the CUDA toolkit's stub, not a driver", failure->driver->path);
        sr_add_line(p->error, "Take the `stubs` folder off LD_LIBRARY_PATH, and install the NVIDIA "
                              "driver if there is none.");
    } else if (result == CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE) {
        state_cause(p, "the forward-compatibility library %s does not cover this GPU",
                    failure->driver->path);
        sr_add_line(p->error, "Take the `compat` folder off the library path, or upgrade the "
                              "host's driver.");
    } else if (result == CUDA_ERROR_NO_DEVICE) {
        explain_no_device(p);
    } else if (result == CUDA_ERROR_UNKNOWN && !failure->gpu) {
        explain_unknown_at_start(p);
    } else if (result == CUDA_ERROR_SYSTEM_DRIVER_MISMATCH) {
        explain_mismatch(p);
    } else if (result == CUDA_ERROR_DEVICE_UNAVAILABLE || taken) {
        explain_unavailable(p);
    } else if (result == CUDA_ERROR_UNSUPPORTED_PTX_VERSION) {
        explain_old_driver(p);
    } else if (ptx_refused && failure->gpu) {
        explain_refused_ptx(p);
    } else if (result == CUDA_ERROR_OUT_OF_MEMORY) {
        explain_no_memory(p);
    } else {
        explain_plainly(p);
    }
}

static void add_jit_log(const char *log, superres_error *error)
{
    sr_add_line(error, "The JIT log:");
    while (*log) {
        const size_t length = strcspn(log, "\n");
        sr_add_line(error, "  %.*s", (int)length, log);
        log += length + strspn(log + length, "\n");
    }
}

superres_status sr_diagnose_on(const sr_system_facts *system, const sr_cuda_failure *failure,
                               superres_error *error)
{
    explain(&(patient){system, failure, error});
    if (failure->jit_log && failure->jit_log[0])
        add_jit_log(failure->jit_log, error);
    const superres_status status =
        failure->result == CUDA_ERROR_OUT_OF_MEMORY ? SUPERRES_ERROR_MEMORY : SUPERRES_ERROR_DEVICE;
    if (error)
        error->status = status;
    return status;
}

superres_status sr_diagnose(const sr_cuda_failure *failure, superres_error *error)
{
    const sr_system_facts system = sr_gather_system_facts();
    return sr_diagnose_on(&system, failure, error);
}

#include "api/choice.h"

#include "api/trial.h"
#include "backend/cuda/driver.h"
#include "base/status.h"

/* CUDA, else a GPU through OpenCL. `refusal` has the causes of both. */
static bool start_any_gpu(const superres_context_options *options, const sr_opencl_choice *choice,
                          sr_backend **backend, superres_error *refusal)
{
    superres_error cuda, opencl;
    if (sr_cuda_create(options, backend, &cuda) == SUPERRES_OK)
        return true;
    sr_driver nvidia;
    const bool has_nvidia = sr_driver_open(&nvidia, NULL) == SUPERRES_OK;
    if (has_nvidia && choice->device >= 0) { /* the number is CUDA's */
        sr_describe_failure(refusal, cuda.status, "%.*s", sr_cause_length(&cuda), cuda.message);
        return false;
    }
    if (sr_opencl_create(choice, backend, &opencl) != SUPERRES_OK) {
        sr_describe_failure(refusal, cuda.status, "%.*s; %.*s", sr_cause_length(&cuda),
                            cuda.message, sr_cause_length(&opencl), opencl.message);
        return false;
    }
    if (has_nvidia)
        sr_tell(choice->listener, SUPERRES_NOTE, "Using OpenCL: %.*s", sr_cause_length(&cuda),
                cuda.message);
    return true;
}

superres_status sr_choose_backend(const superres_context_options *options, sr_backend **backend,
                                  superres_error *fallback, superres_error *error)
{
    const sr_opencl_choice choice = {.device = options->use_device ? options->device : -1,
                                     .is_automatic = options->backend == SUPERRES_BACKEND_AUTO,
                                     .trial = sr_try_against_cpu,
                                     .listener = &options->listener};
    if (options->backend == SUPERRES_BACKEND_CUDA)
        return sr_cuda_create(options, backend, error);
    if (options->backend == SUPERRES_BACKEND_OPENCL)
        return sr_opencl_create(&choice, backend, error);
    if (choice.is_automatic && start_any_gpu(options, &choice, backend, fallback))
        return SUPERRES_OK;
    return sr_cpu_create(options->cpu_level, backend, error);
}

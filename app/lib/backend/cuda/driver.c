#include "backend/cuda/driver.h"

#include <stdio.h>

#include "backend/cuda/diagnosis.h"
#include "backend/cuda/places.h"
#include "base/status.h"
#include "os/library.h"

static superres_status find_library(void **library, superres_error *error)
{
    const sr_places *places = sr_nvidia_places();
    const char *reason;
    *library = sr_library_open(places->driver, &reason);
    if (*library)
        return SUPERRES_OK;
    char first_reason[512];
    snprintf(first_reason, sizeof first_reason, "%s", reason);
    *library = places->other_driver ? sr_library_open(places->other_driver, &reason) : NULL;
    if (*library)
        return SUPERRES_OK;
    const sr_system_facts system = sr_gather_system_facts();
    sr_diagnose_missing_driver(&system, first_reason, places->other_driver, error);
    return SUPERRES_ERROR_DEVICE;
}

/* Gives a name that the library lacks, or NULL. */
static const char *bind_calls(sr_driver *driver, void *library)
{
    static const struct {
        const char *name;
        size_t offset;
    } calls[] = {
#define CALL(symbol, parameters) {#symbol, offsetof(sr_driver, symbol)},
        SR_CUDA_CALLS(CALL)
#undef CALL
    };
    const char *missing = NULL;
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
        if (!sr_library_bind(library, calls[i].name, (char *)driver + calls[i].offset) && !missing)
            missing = calls[i].name;
#define BIND(symbol, parameters) sr_library_bind(library, #symbol, (void *)&driver->symbol);
    SR_CUDA_NEWER_CALLS(BIND)
#undef BIND
    return missing;
}

superres_status sr_driver_open(sr_driver *driver, superres_error *error)
{
    *driver = (sr_driver){0};
    void *library;
    SR_TRY(find_library(&library, error));
    sr_library_path(library, driver->path, sizeof driver->path);
    const char *missing = bind_calls(driver, library);

    /* What cuInit says comes first: it knows a stub for what it is. */
    sr_cuda_failure failure = {.driver = driver, .call = "cuInit"};
    if (driver->cuInit)
        failure.result = driver->cuInit(0);
    const int told = driver->cuDriverGetVersion ? driver->cuDriverGetVersion(&driver->version) : 0;
    if (failure.result != CUDA_SUCCESS)
        return sr_diagnose(&failure, error);
    if (missing) {
        sr_describe_failure(error, SUPERRES_ERROR_DEVICE,
                            "the NVIDIA driver is too old or incomplete: %s lacks %s", driver->path,
                            missing);
        sr_add_line(error, "Install a current NVIDIA driver.");
        return SUPERRES_ERROR_DEVICE;
    }
    failure = (sr_cuda_failure){.driver = driver, .call = "cuDriverGetVersion", .result = told};
    if (failure.result != CUDA_SUCCESS)
        return sr_diagnose(&failure, error);

    failure.call = "cuDeviceGetCount";
    failure.result = driver->cuDeviceGetCount(&driver->gpu_count);
    if (failure.result == CUDA_SUCCESS && driver->gpu_count < 1)
        failure.result = CUDA_ERROR_NO_DEVICE;
    return failure.result == CUDA_SUCCESS ? SUPERRES_OK : sr_diagnose(&failure, error);
}

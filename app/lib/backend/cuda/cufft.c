#include "backend/cuda/cufft.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/status.h"
#include "os/library.h"

typedef struct {
    const char *soname;
    int toolkit; /* the major CUDA release that ships it, which the driver must run */
    /* Compute capabilities. For a GPU newer than itself, cuFFT would compile for minutes. */
    int oldest_gpu, newest_gpu;
} release;

static const release RELEASES[] = {{"libcufft.so.12", 13, 75, INT_MAX},
                                   {"libcufft.so.11", 12, 50, 129},
                                   {"libcufft.so.10", 11, 35, 90}};
enum { RELEASE_COUNT = sizeof RELEASES / sizeof *RELEASES };

static const char ON_CPU[] = "so the small FFTs run on the CPU";

static bool suits(const release *candidate, const sr_driver *driver, const sr_gpu *gpu)
{
    return driver->version >= 1000 * candidate->toolkit &&
           gpu->capability >= candidate->oldest_gpu && gpu->capability <= candidate->newest_gpu;
}

/* Ends `problem` with the remedy. */
static void name_suitable(superres_cufft_info *info, const sr_driver *driver, const sr_gpu *gpu)
{
    const release *best = RELEASES;
    while (best < RELEASES + RELEASE_COUNT && !suits(best, driver, gpu))
        best++;
    const size_t used = strlen(info->problem);
    if (best < RELEASES + RELEASE_COUNT)
        snprintf(info->problem + used, sizeof info->problem - used,
                 "\nThe picture is the same. %s, of CUDA %d, suits this GPU and driver.",
                 best->soname, best->toolkit);
    else
        snprintf(info->problem + used, sizeof info->problem - used,
                 "\nThe picture is the same. To use cuFFT, upgrade the driver.");
}

static bool bind_calls(sr_cufft *cufft, void *library)
{
    bool whole = true;
#define BIND(symbol, parameters) whole &= sr_library_bind(library, #symbol, (void *)&cufft->symbol);
    SR_CUFFT_CALLS(BIND)
#undef BIND
    return whole;
}

static bool try_path(sr_cufft *cufft, const char *path)
{
    superres_cufft_info *info = &cufft->info;
    const char *reason;
    void *library = sr_library_open(path, &reason);
    int version = 0;
    const bool usable = library && bind_calls(cufft, library) &&
                        cufft->cufftGetVersion(&version) == CUFFT_SUCCESS && version > 0;
    if (usable) {
        info->version = version;
        sr_library_path(library, info->path, sizeof info->path);
    } else if (library) {
        reason = "not a working cuFFT";
    } else if (strstr(reason, path) == reason && strstr(reason, "No such file")) {
        reason = "not found";
    }
    const size_t used = strlen(info->sought);
    snprintf(info->sought + used, sizeof info->sought - used, "%s%s%s: %s", used ? "\n" : "", path,
             strchr(path, '/') ? "" : " on the library path", usable ? "loaded" : reason);
    return usable;
}

static bool try_release(sr_cufft *cufft, const char *soname)
{
    if (try_path(cufft, soname))
        return true;
    /* A toolkit that the user has named stands in place of the usual ones. */
    const char *named = getenv("CUDA_HOME") ? getenv("CUDA_HOME") : getenv("CUDA_PATH");
    const char *const toolkits[] = {named ? named : "/usr/local/cuda", named ? NULL : "/opt/cuda"};
    for (size_t i = 0; i < sizeof toolkits / sizeof *toolkits && toolkits[i]; i++) {
        char path[512];
        snprintf(path, sizeof path, "%s/lib64/%s", toolkits[i], soname);
        if (try_path(cufft, path))
            return true;
    }
    return false;
}

void sr_cufft_open(sr_cufft *cufft, const sr_driver *driver, const sr_gpu *gpu)
{
    *cufft = (sr_cufft){.info.size = sizeof cufft->info};
    superres_cufft_info *info = &cufft->info;
    const char *off = getenv("SUPERRES_NO_CUFFT");
    if (off && off[0] && strcmp(off, "0") != 0) {
        snprintf(info->problem, sizeof info->problem, "SUPERRES_NO_CUFFT is set, %s", ON_CPU);
        return;
    }
    for (int i = 0; i < RELEASE_COUNT; i++)
        if (suits(&RELEASES[i], driver, gpu) && try_release(cufft, RELEASES[i].soname))
            return;
    snprintf(info->problem, sizeof info->problem, "no suitable cuFFT was found, %s", ON_CPU);
    name_suitable(info, driver, gpu);
}

static const char *meaning(int result)
{
    enum { EXEC_FAILED = 6, SETUP_FAILED = 7, MISSING_DEPENDENCY = 17, NVJITLINK_FAILURE = 19 };
    if (result == CUFFT_ALLOC_FAILED)
        return "ran out of GPU memory";
    if (result >= MISSING_DEPENDENCY && result <= NVJITLINK_FAILURE)
        return "cannot use libnvJitLink or libnvrtc of its toolkit";
    if (result == CUFFT_INTERNAL_ERROR || result == EXEC_FAILED || result == SETUP_FAILED)
        return "does not work with this GPU or driver";
    return "refused a transform";
}

void sr_cufft_abandon(sr_cufft *cufft, const sr_driver *driver, const sr_gpu *gpu, const char *call,
                      int result)
{
    superres_cufft_info *info = &cufft->info;
    char path[sizeof info->path];
    memcpy(path, info->path, sizeof path);
    snprintf(info->problem, sizeof info->problem,
             "cuFFT %d.%d %s, %s (cuFFT error %d from %s in %s)", info->version / 1000,
             info->version % 1000 / 100, meaning(result), ON_CPU, result, call, path);
    name_suitable(info, driver, gpu);
    info->version = 0;
}

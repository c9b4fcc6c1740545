#include "backend/cuda/cufft.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/cuda/places.h"
#include "base/status.h"
#include "os/library.h"
#include "os/path.h"

typedef struct {
    int major;
    int toolkit;    /* the major CUDA release that ships it, which the driver must run */
    int oldest_gpu; /* compute capability */
} release;

static const release RELEASES[] = {{12, 13, 75}, {11, 12, 50}, {10, 11, 35}};
enum { RELEASE_COUNT = sizeof RELEASES / sizeof *RELEASES, NAME_SIZE = 32 };

static const char ON_CPU[] = "so the small FFTs run on the CPU";

/* The first cuFFT with code for this GPU. An older one would have the driver compile for minutes.
 */
static int least_version(const sr_gpu *gpu)
{
    switch (gpu->capability / 10) {
    case 9:
        return 10900; /* CUDA 11.8 */
    case 10:
    case 12:
        return 11303; /* CUDA 12.8 */
    case 11:
        return 12000; /* CUDA 13.0 */
    default:
        return gpu->capability < 90 ? 1 : INT_MAX;
    }
}

static bool suits(const release *candidate, const sr_driver *driver, const sr_gpu *gpu)
{
    return driver->version >= 1000 * candidate->toolkit &&
           gpu->capability >= candidate->oldest_gpu &&
           candidate->major >= least_version(gpu) / 1000;
}

static const char *name_of(const release *library, char name[NAME_SIZE])
{
    const sr_places *places = sr_nvidia_places();
    snprintf(name, NAME_SIZE, "%s%d%s", places->cufft_head, library->major, places->cufft_tail);
    return name;
}

/* Ends `problem` with the remedy. */
static void name_suitable(superres_cufft_info *info, const sr_driver *driver, const sr_gpu *gpu)
{
    const release *best = RELEASES;
    while (best < RELEASES + RELEASE_COUNT && !suits(best, driver, gpu))
        best++;
    const size_t used = strlen(info->problem);
    char name[NAME_SIZE];
    if (best < RELEASES + RELEASE_COUNT)
        snprintf(info->problem + used, sizeof info->problem - used,
                 "\nThe picture is the same. The latest %s, of CUDA %d, suits this GPU and driver.",
                 name_of(best, name), best->toolkit);
    else
        snprintf(info->problem + used, sizeof info->problem - used,
                 "\nThe picture is the same. To use cuFFT, upgrade %s.",
                 least_version(gpu) == INT_MAX ? "superres" : "the driver");
}

static bool bind_calls(sr_cufft *cufft, void *library)
{
    bool whole = true;
#define BIND(symbol, parameters) whole &= sr_library_bind(library, #symbol, (void *)&cufft->symbol);
    SR_CUFFT_CALLS(BIND)
#undef BIND
    return whole;
}

static bool try_path(sr_cufft *cufft, const char *path, const sr_gpu *gpu)
{
    superres_cufft_info *info = &cufft->info;
    const char *reason;
    void *library = sr_library_open(path, &reason);
    int version = 0;
    const bool works = library && bind_calls(cufft, library) &&
                       cufft->cufftGetVersion(&version) == CUFFT_SUCCESS && version > 0;
    const bool usable = works && version >= least_version(gpu);
    if (usable) {
        info->version = version;
        sr_library_path(library, info->path, sizeof info->path);
    } else if (library) {
        reason = works ? "older than this GPU" : "not a working cuFFT";
    } else if (strstr(reason, path) == reason && strstr(reason, "No such file")) {
        reason = "not found";
    }
    const size_t used = strlen(info->sought);
    snprintf(info->sought + used, sizeof info->sought - used, "%s%s%s: %s", used ? "\n" : "", path,
             sr_path_name(path) != path ? "" : " on the library path", usable ? "loaded" : reason);
    return usable;
}

static bool try_toolkit(sr_cufft *cufft, const char *toolkit, const char *name, const sr_gpu *gpu)
{
    for (const char *const *folder = sr_nvidia_places()->library_folders; *folder; folder++) {
        char path[512];
        snprintf(path, sizeof path, "%s%c%s%c%s", toolkit, *sr_separators, *folder, *sr_separators,
                 name);
        if (try_path(cufft, path, gpu))
            return true;
    }
    return false;
}

static bool try_release(sr_cufft *cufft, const release *library, const sr_gpu *gpu)
{
    char name[NAME_SIZE];
    if (try_path(cufft, name_of(library, name), gpu))
        return true;
    /* A toolkit that the user has named stands in place of the usual ones. */
    const char *named = getenv("CUDA_HOME") ? getenv("CUDA_HOME") : getenv("CUDA_PATH");
    if (named)
        return try_toolkit(cufft, named, name, gpu);
    for (const char *const *toolkit = sr_nvidia_places()->toolkits; *toolkit; toolkit++)
        if (try_toolkit(cufft, *toolkit, name, gpu))
            return true;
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
        if (suits(&RELEASES[i], driver, gpu) && try_release(cufft, &RELEASES[i], gpu))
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

#include "backend/cuda/places.h"

#include "os/system.h"

/* The bare `libcuda.so` is a development name, and may be the toolkit's stub. */
static const sr_places ON_LINUX = {.driver = "libcuda.so.1",
                                   .other_driver = "/usr/lib/wsl/lib/libcuda.so.1",
                                   .cufft_head = "libcufft.so.",
                                   .cufft_tail = "",
                                   .toolkits = {"/usr/local/cuda", "/opt/cuda"},
                                   .library_folders = {"lib64"},
                                   .cache_variable = "HOME",
                                   .cache = "/.nv/ComputeCache",
                                   .cache_in_words = "~/.nv/ComputeCache"};

/* The toolkit's installer sets CUDA_PATH. */
static const sr_places ON_WINDOWS = {.driver = "nvcuda.dll",
                                     .cufft_head = "cufft64_",
                                     .cufft_tail = ".dll",
                                     .library_folders = {"bin", "bin\\x64"},
                                     .cache_variable = "APPDATA",
                                     .cache = "\\NVIDIA\\ComputeCache",
                                     .cache_in_words = "%APPDATA%\\NVIDIA\\ComputeCache"};

const sr_places *sr_nvidia_places(void)
{
    return sr_is_windows ? &ON_WINDOWS : &ON_LINUX;
}

#include "os/memory.h"

#include "os/windows/win32.h"

static MEMORYSTATUSEX memory_status(void)
{
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    GlobalMemoryStatusEx(&status);
    return status;
}

uint64_t sr_host_memory_installed(void)
{
    return memory_status().ullTotalPhys;
}

/* The second figure is what this process may still commit, under the limit of its job too. */
uint64_t sr_host_memory_free(void)
{
    const MEMORYSTATUSEX status = memory_status();
    return min(status.ullAvailPhys, status.ullAvailPageFile);
}

void *sr_large_alloc(size_t bytes)
{
    return VirtualAlloc(NULL, max(bytes, 1), MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void sr_large_free(void *memory)
{
    if (memory)
        VirtualFree(memory, 0, MEM_RELEASE);
}

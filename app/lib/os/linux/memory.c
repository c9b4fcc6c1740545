#include "os/memory.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "os/parallel.h"

#if defined(__SANITIZE_ADDRESS__)
#define WATCHED_HEAP
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define WATCHED_HEAP
#endif
#endif

/* Address space that malloc reserves for each thread that calls it. */
static const uint64_t ARENA_BYTES = 64 << 20;

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t remainder_of(uint64_t total, uint64_t used)
{
    return total - least(total, used);
}

static FILE *open_in(const char *folder, const char *name)
{
    char path[PATH_MAX];
    const int length = snprintf(path, sizeof path, "%s/%s", folder, name);
    return length < (int)sizeof path ? fopen(path, "re") : NULL;
}

/* The number after `key` at the start of a line; `otherwise` if there is none, as for "max". */
static uint64_t read_number(const char *folder, const char *name, const char *key,
                            uint64_t otherwise)
{
    FILE *file = open_in(folder, name);
    if (!file)
        return otherwise;
    uint64_t number = otherwise;
    for (char line[256]; fgets(line, sizeof line, file);) {
        if (strncmp(line, key, strlen(key)) != 0)
            continue;
        char *digits = line + strlen(key), *end;
        const uint64_t value = strtoull(digits, &end, 10);
        if (end != digits)
            number = value;
        break;
    }
    fclose(file);
    return number;
}

typedef struct {
    const char *tag; /* in /proc/self/cgroup, before the group's path */
    const char *mount, *limit, *usage, *cache[2];
} cgroup_layout;

static const cgroup_layout CGROUP_LAYOUTS[] = {
    {"0::", "sys/fs/cgroup", "memory.max", "memory.current", {"inactive_file ", "active_file "}},
    {":memory:",
     "sys/fs/cgroup/memory",
     "memory.limit_in_bytes",
     "memory.usage_in_bytes",
     {"total_inactive_file ", "total_active_file "}}};

/* Cached files count as usage, but give way. */
static uint64_t room_in_group(const char *folder, const cgroup_layout *layout)
{
    const uint64_t limit = read_number(folder, layout->limit, "", UINT64_MAX);
    if (limit > INT64_MAX / 2)
        return UINT64_MAX;
    uint64_t used = read_number(folder, layout->usage, "", 0);
    for (int i = 0; i < 2; i++)
        used = remainder_of(used, read_number(folder, "memory.stat", layout->cache[i], 0));
    return remainder_of(limit, used);
}

/* Every ancestor's limit binds too. A container may see only its own group, mounted as the top. */
static uint64_t room_in_lineage(const char *root, const cgroup_layout *layout, const char *group)
{
    char folder[PATH_MAX];
    const size_t top = strlen(root) + 1 + strlen(layout->mount);
    snprintf(folder, sizeof folder, "%s/%s%.*s", root, layout->mount, (int)strcspn(group, "\n"),
             group);
    uint64_t room = room_in_group(folder, layout);
    while (strlen(folder) > top) {
        char *slash = strrchr(folder + top, '/');
        *(slash ? slash : folder + top) = '\0';
        room = least(room, room_in_group(folder, layout));
    }
    return room;
}

static uint64_t room_in_cgroups(const char *root)
{
    FILE *file = open_in(root, "proc/self/cgroup");
    if (!file)
        return UINT64_MAX;
    uint64_t room = UINT64_MAX;
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
        for (size_t i = 0; i < sizeof CGROUP_LAYOUTS / sizeof *CGROUP_LAYOUTS; i++) {
            const cgroup_layout *layout = &CGROUP_LAYOUTS[i];
            const char *tag = strstr(line, layout->tag);
            if (tag)
                room = least(room, room_in_lineage(root, layout, tag + strlen(layout->tag)));
        }
    }
    fclose(file);
    return room;
}

static uint64_t room_under_rlimit(const char *root, int resource, const char *usage_key)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return UINT64_MAX;
    /* This starts the threads, so that the usage includes their stacks. */
    const uint64_t arenas = (uint64_t)sr_thread_count() * ARENA_BYTES;
    const uint64_t used = read_number(root, "proc/self/status", usage_key, 0) << 10;
    const uint64_t room = remainder_of(limit.rlim_cur, used);
    return resource == RLIMIT_AS ? room - least(arenas, room / 2) : room;
}

uint64_t sr_host_memory_installed(void)
{
    return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
}

uint64_t sr_host_memory_free_under(const char *root)
{
    const uint64_t installed = sr_host_memory_installed();
    uint64_t room = read_number(root, "proc/meminfo", "MemAvailable:", installed >> 11) << 10;
    room = least(room, room_in_cgroups(root));
    room = least(room, room_under_rlimit(root, RLIMIT_AS, "VmSize:"));
    return least(room, room_under_rlimit(root, RLIMIT_DATA, "VmData:"));
}

uint64_t sr_host_memory_free(void)
{
    return sr_host_memory_free_under("");
}

#ifdef WATCHED_HEAP

/* AddressSanitizer sees overruns and leaks only on the heap. */
void *sr_large_alloc(size_t bytes)
{
    void *memory;
    if (posix_memalign(&memory, (size_t)sysconf(_SC_PAGESIZE), bytes) != 0)
        return NULL;
    return memset(memory, 0, bytes);
}

void sr_large_free(void *memory)
{
    free(memory);
}

#else

enum { HUGE_PAGE_BYTES = 2 << 20 };

/* Lies just before the block. */
typedef struct {
    void *start;
    size_t length;
} mapping;

void *sr_large_alloc(size_t bytes)
{
    const size_t alignment =
        bytes >= HUGE_PAGE_BYTES ? HUGE_PAGE_BYTES : (size_t)sysconf(_SC_PAGESIZE);
    const size_t length = bytes + alignment;
    if (length < bytes)
        return NULL;
    char *start = mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    void *block = start + alignment - (uintptr_t)start % alignment;
    ((mapping *)block)[-1] = (mapping){start, length};
    if (alignment == HUGE_PAGE_BYTES)
        madvise(block, bytes, MADV_HUGEPAGE);
    return block;
}

void sr_large_free(void *memory)
{
    if (!memory)
        return;
    const mapping whole = ((const mapping *)memory)[-1];
    munmap(whole.start, whole.length);
}

#endif

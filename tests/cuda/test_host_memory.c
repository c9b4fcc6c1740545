/* How much host memory is free, by made-up /proc and /sys folders, and the budget that follows. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "os/memory.h"

static char root[32];

static void put(const char *name, const char *text)
{
    char path[256];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static int make_root(void **state)
{
    (void)state;
    snprintf(root, sizeof root, "machine-XXXXXX");
    if (!mkdtemp(root))
        return -1;
    put("proc/meminfo", "MemTotal:  16000000 kB\nMemFree:  100 kB\nMemAvailable:  1000000 kB\n");
    return 0;
}

static int remove_entry(const char *path, const struct stat *file, int type, struct FTW *walk)
{
    (void)file, (void)type, (void)walk;
    return remove(path);
}

static int remove_root(void **state)
{
    (void)state;
    return nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void a_version_2_group_is_bound_by_its_ancestors(void **state)
{
    (void)state;
    put("proc/self/cgroup", "0::/jobs/mine\n");
    put("sys/fs/cgroup/jobs/mine/memory.max", "max\n");
    assert_int_equal(sr_host_memory_free_under(root), 1024000000);
    put("sys/fs/cgroup/jobs/memory.max", "900000000\n");
    put("sys/fs/cgroup/jobs/memory.current", "800000000\n");
    assert_int_equal(sr_host_memory_free_under(root), 100000000);
    put("sys/fs/cgroup/jobs/memory.stat", "anon 1\ninactive_file 400000000\nactive_file 2000\n");
    assert_int_equal(sr_host_memory_free_under(root), 500002000);
    put("sys/fs/cgroup/jobs/memory.current", "1500000000\n");
    assert_int_equal(sr_host_memory_free_under(root), 0);
}

static void a_version_1_container_sees_its_group_at_the_top(void **state)
{
    (void)state;
    put("proc/self/cgroup", "5:cpu,cpuacct:/docker/abc\n4:memory:/docker/abc\n0::/\n");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    put("sys/fs/cgroup/memory/memory.usage_in_bytes", "300000000\n");
    put("sys/fs/cgroup/memory/memory.stat", "inactive_file 5\ntotal_inactive_file 100000000\n");
    assert_int_equal(sr_host_memory_free_under(root), 1024000000);
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "600000000\n");
    assert_int_equal(sr_host_memory_free_under(root), 400000000);
}

static void an_address_limit_counts_what_is_mapped(void **state)
{
    (void)state;
    /* So high that it binds only by the made-up usage, which leaves 512 MiB. */
    const rlim_t ceiling = (rlim_t)1 << 50;
    char status[64];
    snprintf(status, sizeof status, "VmSize:\t%llu kB\n", (1ULL << 40) - (1ULL << 19));
    put("proc/self/status", status);
    struct rlimit before;
    getrlimit(RLIMIT_AS, &before);
    if (setrlimit(RLIMIT_AS, &(struct rlimit){ceiling, before.rlim_max}) != 0)
        skip();
    const uint64_t free_bytes = sr_host_memory_free_under(root);
    setrlimit(RLIMIT_AS, &before);
    assert_in_range(free_bytes, 256 << 20, 448 << 20);
}

static void the_budget_leaves_room_for_the_program(void **state)
{
    (void)state;
    const uint64_t mb = 1000000;
    assert_int_equal(sr_host_budget_within(0, 64000 * mb), 2350 * mb);
    assert_int_equal(sr_host_budget_within(0, 1000 * mb), 850 * mb);
    assert_int_equal(sr_host_budget_within(0, 100 * mb), 75 * mb);
    assert_int_equal(sr_host_budget_within(500 * mb, 64000 * mb), 500 * mb);
    assert_int_equal(sr_host_budget_within(20000 * mb, 64000 * mb), 20000 * mb);
    assert_int_equal(sr_host_budget_within(20000 * mb, 4000 * mb), 3850 * mb);
}

static void large_blocks_are_zeroed_and_aligned(void **state)
{
    (void)state;
    for (size_t bytes = 1; bytes < 20000000; bytes = bytes * 8 + 1) {
        char *block = sr_large_alloc(bytes);
        assert_non_null(block);
        assert_int_equal((uintptr_t)block % 4096, 0);
        assert_int_equal(block[0] | block[bytes - 1], 0);
        block[0] = block[bytes - 1] = 1;
        sr_large_free(block);
    }
    sr_large_free(NULL);
}

#define WITH_ROOT(test) cmocka_unit_test_setup_teardown(test, make_root, remove_root)

int main(void)
{
    const struct CMUnitTest tests[] = {WITH_ROOT(a_version_2_group_is_bound_by_its_ancestors),
                                       WITH_ROOT(a_version_1_container_sees_its_group_at_the_top),
                                       WITH_ROOT(an_address_limit_counts_what_is_mapped),
                                       cmocka_unit_test(the_budget_leaves_room_for_the_program),
                                       cmocka_unit_test(large_blocks_are_zeroed_and_aligned)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

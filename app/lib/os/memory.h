/* Host memory: how much may be used, and large blocks of it. */
#ifndef SR_OS_MEMORY_H
#define SR_OS_MEMORY_H

#include <stddef.h>
#include <stdint.h>

uint64_t sr_host_memory_installed(void);

/* Bytes that can be had now: the least of free RAM, the container's limit and the process's. */
uint64_t sr_host_memory_free(void);
/* On Linux, the same by the `proc` and `sys` folders of `root`. */
uint64_t sr_host_memory_free_under(const char *root);

/* Bytes of host memory to plan for, given the user's limit or 0. */
uint64_t sr_host_budget(uint64_t limit);
uint64_t sr_host_budget_within(uint64_t limit, uint64_t free_bytes);

/* Zeroed and page-aligned, in huge pages where the system has them; NULL on failure. */
void *sr_large_alloc(size_t bytes);
void sr_large_free(void *memory);

#endif

#include "os/memory.h"

static const uint64_t DEFAULT_CEILING = 2500000000;
/* Code, libraries, stacks and small allocations, which no plan counts. */
static const uint64_t PROGRAM_BYTES = 150000000;

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

uint64_t sr_host_budget_within(uint64_t limit, uint64_t free_bytes)
{
    const uint64_t usable = free_bytes - least(PROGRAM_BYTES, free_bytes / 4);
    return least(limit ? limit : DEFAULT_CEILING - PROGRAM_BYTES, usable);
}

uint64_t sr_host_budget(uint64_t limit)
{
    return sr_host_budget_within(limit, sr_host_memory_free());
}

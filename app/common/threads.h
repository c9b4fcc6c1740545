/* Threads for the programs. The library's own pool is not part of its public API. */
#ifndef SR_COMMON_THREADS_H
#define SR_COMMON_THREADS_H

#include <stdint.h>

/* Calls task(user, i) for each i from `begin` up to `end`, on at most `threads` threads, of which
 * the caller's is one. */
void sr_for_each(int32_t begin, int32_t end, int32_t threads,
                 void (*task)(void *user, int32_t index), void *user);

/* The same from 0, on all cores, for tasks so small that a thread needs several to be worth it. */
void sr_for_rows(int32_t count, void (*task)(void *user, int32_t index), void *user);

/* The cores that this process may use. */
int32_t sr_core_count(void);

#endif

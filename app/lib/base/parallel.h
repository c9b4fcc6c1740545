/* One pool of threads for the whole process, started on first use. */
#ifndef SR_BASE_PARALLEL_H
#define SR_BASE_PARALLEL_H

#include <stddef.h>

/* The cores that this process may use; SUPERRES_THREADS overrides. */
int sr_thread_count(void);

/* Calls task(user, i) for each i below `count`, in rising order of start, and returns when all have
 * returned. The caller works too. May be nested, and called from several threads at once. */
void sr_parallel_for(int count, void (*task)(void *user, int index), void *user);

/* Copies `rows` rows of `row_bytes` on all cores. Strides are in bytes. */
void sr_parallel_copy(void *to, size_t to_stride, const void *from, size_t from_stride,
                      size_t row_bytes, int rows);

#endif

/* Parallel loops, on one pool of threads for the whole process, started on first use. */
#ifndef SR_OS_PARALLEL_H
#define SR_OS_PARALLEL_H

#include <stdbool.h>
#include <stddef.h>

typedef void sr_task(void *user, int index);

/* The cores that this process may use; SUPERRES_THREADS overrides. */
int sr_thread_count(void);

/* Calls task(user, i) for each i below `count`, in rising order of start, and returns when all have
 * returned. The caller works too. May be nested, and called from several threads at once. */
void sr_parallel_for(int count, sr_task *task, void *user);

/* The same for each i from `begin` up to `end`, on at most `threads` threads at once. */
void sr_parallel_range(int begin, int end, int threads, sr_task *task, void *user);

/* sr_parallel_for with tasks that take up to half of SR_STACK_BYTES of stack, as kernels do. A
 * caller that has less waits while a thread of the pool stands in. False if none can be started. */
bool sr_parallel_for_deep(int count, sr_task *task, void *user);

/* For a few tasks that wait on each other or on devices: each has a thread of its own, or runs
 * after the others if that cannot be started. */
void sr_side_by_side(int count, sr_task *task, void *user);

/* Copies `rows` rows of `row_bytes` on all cores. Strides are in bytes. */
void sr_parallel_copy(void *to, size_t to_stride, const void *from, size_t from_stride,
                      size_t row_bytes, int rows);

#endif

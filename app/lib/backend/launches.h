/* How a kernel's range becomes grids of thread blocks, on any GPU. */
#ifndef SR_BACKEND_LAUNCHES_H
#define SR_BACKEND_LAUNCHES_H

#include "backend/backend.h"

typedef struct {
    const char *entry;
    size_t args_bytes;
    int threads_x, threads_y, points_x, points_y;
} sr_kernel_shape;

extern const sr_kernel_shape sr_kernel_shapes[SR_KERNEL_COUNT];

enum { SR_MOST_ARGS_BYTES = 4096 - sizeof(sr_range) };

typedef struct {
    int multiprocessors;
    int blocks_at_once; /* of this kernel, on one of them */
    bool has_watchdog;
} sr_capacity;

/* One launch. It has a block for each z of its range. */
typedef struct {
    sr_range range;
    unsigned blocks_x, blocks_y;
    int64_t work; /* points or threads, whichever are more */
} sr_band;

/* Cuts the next band off the top of `rest`. False when nothing is left. */
bool sr_next_band(sr_kernel kernel, sr_capacity capacity, sr_range *rest, sr_band *band);

/* The work after which a display watchdog needs a pause. */
int64_t sr_most_work(sr_capacity capacity);

#endif

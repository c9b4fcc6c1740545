/* How long a merge takes, from decoded frames in memory to an RGB16 picture in memory. */
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include "bench/dataset.h"

/* Warm runs: each is a new burst on a context that has merged before. Milliseconds. */
typedef struct bench_series {
    double median, least, most;
    superres_costs costs; /* of the median run */
} bench_series;

typedef struct bench_times {
    int32_t output_width, output_height;
    double first_ms;
    int repeats;
    bool has_pinned; /* on a GPU */
    bench_series ordinary, pinned;
} bench_times;

/* `context` should be new, for the first run to be one. Fails as a render does. */
superres_status bench_take_times(const bench_dataset *dataset, superres_context *context,
                                 const superres_settings *settings, int repeats, bench_times *times,
                                 superres_error *error);

#endif

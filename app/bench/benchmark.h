/* `superres bench`: every dataset on every back end. */
#ifndef BENCH_BENCHMARK_H
#define BENCH_BENCHMARK_H

#include "bench/results.h"

/* Adds the results to `document`, as bench_add_result does. Those that were complete before a
 * failure stay. */
superres_status bench_run(const sr_options *options, const json_t *earlier, json_t *document,
                          superres_error *error);

#endif

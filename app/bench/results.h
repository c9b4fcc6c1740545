/* The benchmark's results as the JSON of docs/benchmark.md, from which the tables are printed too.
 */
#ifndef BENCH_RESULTS_H
#define BENCH_RESULTS_H

#include "bench/scoring.h"
#include "bench/timing.h"
#include "common/json.h"

/* One dataset on one back end. */
typedef struct bench_result {
    const char *name;
    const bench_dataset *dataset;
    const superres_settings *settings;
    superres_context_info device;
    double start_ms;  /* to create the context */
    double bandwidth; /* bytes a second */
    bench_times times;
    bench_scores scores;
} bench_result;

/* With the machine described and no results yet. NULL without memory. */
json_t *bench_new_document(void);

/* Appends the result, with the matching entry of `earlier` (may be NULL) as its `previous`. Fails
 * with MEMORY. */
superres_status bench_add_result(json_t *document, const bench_result *result,
                                 const json_t *earlier, superres_error *error);

/* Reads what an earlier run printed. The caller releases it, also after a failure. Fails with
 * INPUT. */
superres_status bench_load_document(const char *path, json_t **document, superres_error *error);

/* With `comparing`, adds the table of changes. */
void bench_print_tables(FILE *stream, const json_t *document, bool comparing);

#endif

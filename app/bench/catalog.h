/* The built-in datasets: the files of assets/scenes, which the build embeds. */
#ifndef BENCH_CATALOG_H
#define BENCH_CATALOG_H

#include "bench/simulator/photograph.h"
#include "bench/simulator/simulator.h"

enum { BENCH_MAX_DATASETS = 16, BENCH_NAME_SIZE = 32 };

typedef struct bench_extent {
    int width, height, frames;
} bench_extent;

/* Reads --size and --frames, which are NULL and 0 when not given. Fails with ARGUMENT. */
superres_status bench_parse_extent(const char *size, int frames, bench_extent *extent,
                                   superres_error *error);

/* Gives their number. The first is the sample. */
int bench_list_datasets(char names[BENCH_MAX_DATASETS][BENCH_NAME_SIZE]);

/* The name of a picture file gives the sample's camera, aimed at the middle of that picture; the
 * caller releases the scene's photograph. Fails with ARGUMENT, listing the names that exist, or as
 * sim_read_photograph does. */
superres_status bench_find_recipe(const char *name, bench_extent extent, sim_recipe *recipe,
                                  superres_error *error);

#endif

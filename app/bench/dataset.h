/* A burst in ordinary memory, with its truth if that is known. */
#ifndef BENCH_DATASET_H
#define BENCH_DATASET_H

#include "bench/catalog.h"
#include "common/options.h"

typedef struct bench_dataset {
    int frame_count;
    superres_frame_info *infos;
    uint16_t *samples;    /* frame after frame, without padding */
    superres_image truth; /* RGB8 of the first frame's view, upright; no pixels if unknown */
    double truth_scale;
    sim_burst *camera; /* that shot it, to draw other frames' truths; may be NULL */
    bool has_star;
    float star_x, star_y; /* the centre of the chart's star, sensor pixels */
} bench_dataset;

/* Both calls fill a zeroed dataset, which the caller releases also after a failure. */

/* A `truth_scale` of 0 asks for no truth. Fails with MEMORY. */
superres_status bench_shoot_dataset(const sim_recipe *recipe, double truth_scale,
                                    bench_dataset *dataset, superres_error *error);

/* Decodes a folder and, with `want_truth`, reads the truth beside it if there is one. Fails with
 * INPUT, UNSUPPORTED, MEMORY or CANCELLED. */
superres_status bench_read_dataset(const char *folder, bool want_truth, bench_dataset *dataset,
                                   superres_error *error);

void bench_release_dataset(bench_dataset *dataset);

size_t bench_row_bytes(const bench_dataset *dataset);
size_t bench_frame_bytes(const bench_dataset *dataset);

/* The samples of one frame within `samples`, which are the dataset's or a copy of them. */
uint16_t *bench_frame(const bench_dataset *dataset, uint16_t *samples, int index);

/* A burst with the frame list that it borrows. */
typedef struct bench_merge {
    superres_frames *frames;
    superres_burst *burst;
} bench_merge;

/* Starts a merge of `samples`, as above. Close it also after a failure. */
superres_status bench_open_merge(const bench_dataset *dataset, uint16_t *samples,
                                 superres_context *context, const superres_settings *settings,
                                 bench_merge *merge, superres_error *error);
void bench_close_merge(bench_merge *merge);

#endif

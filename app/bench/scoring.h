/* How good a dataset's merge is: against its truth, or else against a frame left out. */
#ifndef BENCH_SCORING_H
#define BENCH_SCORING_H

#include "bench/dataset.h"
#include "bench/left_out.h"

/* Whatever was not measured is NaN. */
typedef struct bench_scores {
    double scale;
    double psnr[BENCH_METHOD_COUNT], ssim[BENCH_METHOD_COUNT];
    double line_pairs[BENCH_METHOD_COUNT]; /* in the picture's height */
    double automatic_psnr; /* of the merge onto the reference that superres chooses */
    int left_out_frame;    /* its index, or -1 */
    bench_prediction_errors left_out;
} bench_scores;

bench_scores bench_no_scores(void);

/* Merges in camera colour at the quality of `settings`. Unless `crops` is NULL it receives the
 * sheet of bench_draw_crops. Fails as a render does. */
superres_status bench_score(const bench_dataset *dataset, superres_context *context,
                            const superres_settings *settings, bench_scores *scores,
                            superres_image *crops, superres_error *error);

#endif

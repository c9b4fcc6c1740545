/* The one score that needs no truth: how well a picture predicts a frame that had no part in it. */
#ifndef BENCH_LEFT_OUT_H
#define BENCH_LEFT_OUT_H

#include "bench/renders.h"

#include <superres/frames.h>

/* Pictures must have two pixels to the sensor's one, so that a sample's area can be summed. */
enum { BENCH_LEFT_OUT_SCALE = 2 };

typedef struct bench_held_frame {
    const superres_frame_info *info;
    const uint16_t *samples; /* without padding */
    float exposure;          /* over the reference's */
    superres_image flow;     /* its SUPERRES_LAYER_FLOW over the region */
} bench_held_frame;

/* Root mean squares, in shares of the reference's white. NaN where no sample counts. */
typedef struct bench_prediction_errors {
    double edges[BENCH_METHOD_COUNT]; /* the tenth of the samples with the steepest slope */
    double flat[BENCH_METHOD_COUNT];  /* the half with the least */
} bench_prediction_errors;

/* Predicts the frame's unclipped samples from camera-colour renders of `region`. Fails with
 * MEMORY. */
superres_status bench_predict_frame(const bench_held_frame *frame, const bench_renders *renders,
                                    superres_rect region, bench_prediction_errors *errors,
                                    superres_error *error);

#endif

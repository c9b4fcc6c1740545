/* Fits the motion of a batch of grey pictures against a reference. It knows nothing of frames. */
#ifndef SR_ANALYSIS_FIT_H
#define SR_ANALYSIS_FIT_H

#include "analysis/motion/pyramid.h"

typedef struct {
    const sr_mosaic *mosaic;
    sr_flow flow;          /* takes the results */
    const float *sides;    /* as in sr_drift; NULL where all of the picture counts */
    int capacity, count;   /* of pictures */
    int indices[SR_BATCH]; /* where each one's flow goes */
    bool is_stiff;         /* the flow bends only on the scale of the whole picture */
    sr_pyramid reference, frames;
    sr_motion *motions;
    sr_departure *departures[2]; /* of even and odd levels */
    sr_equation *equations, *across;
    sr_tally *tallies;
    sr_row_sums *rows;
    sr_departure *knots;
    float *steps;
    sr_complex *turned, *thumbs, *products;
    sr_peak *peaks;
    sr_contrast *contrasts;
} sr_batch;

sr_batch sr_lay_out_batch(const sr_mosaic *mosaic, sr_flow flow, sr_arena *arena, int capacity);

/* From nothing: by FFT, then down the pyramids. Of the frames only level 0 need be filled. */
void sr_fit_motion(sr_device *device, const sr_batch *batch, int fine_steps);

/* How a layer moved in the frame before. */
typedef struct {
    const float *sides; /* [node], on the device: above 0 where the layer is */
    int before;         /* whose flow that is */
    sr_motion motion;
    float pace; /* by which that is multiplied, to start from */
} sr_drift;

/* The smooth motion of that layer alone, in the batch's one picture. Needs the whole pyramids. */
void sr_fit_drift(sr_device *device, const sr_batch *batch, const sr_drift *drift, float gain);

/* The flow of a frame that does not move. */
void sr_fix_no_motion(sr_device *device, const sr_batch *batch, int index);

#endif

/* Fits the motion of a batch of grey pictures against a reference. It knows nothing of frames. */
#ifndef SR_ANALYSIS_FIT_H
#define SR_ANALYSIS_FIT_H

#include "analysis/motion/pyramid.h"

typedef struct {
    const sr_mosaic *mosaic;
    sr_flow flow; /* takes the results */
    sr_layer_mask mask;
    int capacity, count;   /* of pictures */
    int indices[SR_BATCH]; /* where each one's flow goes */
    bool is_stiff;         /* the flow bends only on the scale of the whole picture */
    bool is_hurried;       /* it takes one step on level 0, not two */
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
void sr_fit_motion(sr_device *device, const sr_batch *batch);

/* What is expected of a layer: an affine motion, and `pace` times the bends of another flow. */
typedef struct {
    sr_motion motion;
    int slot;     /* of that flow */
    sr_pose pose; /* from which it bends */
    float pace;
    bool is_final; /* only its gain and its tally are found */
} sr_layer_start;

/* The smooth motion of the masked layer alone, in the batch's one picture. Needs whole pyramids. */
void sr_fit_layer(sr_device *device, const sr_batch *batch, const sr_layer_start *start);

/* The flow of a frame that does not move. */
void sr_fix_no_motion(sr_device *device, const sr_batch *batch, int index);

#endif

/* The flow of every frame against the reference. */
#ifndef SR_ANALYSIS_ALIGN_H
#define SR_ANALYSIS_ALIGN_H

#include "analysis/findings.h"

/* Scratch memory for aligning `batch` frames at a time. */
size_t sr_align_bytes(const sr_mosaic *mosaic, int batch);

/* Fills `flow` and its copy on the host, sets each frame's `motion` and `unrelated`, and
 * corrects its `exposure`. */
superres_status sr_align_frames(sr_engine *engine, sr_analysis *analysis, sr_request request,
                                superres_error *error);

/* Where the reference is mostly noise: the same again, against the mean of
 * the aligned frames. */
superres_status sr_realign_frames(sr_engine *engine, sr_analysis *analysis, sr_request request,
                                  superres_error *error);

/* Copies the flows from `first` on to the host, and notes how restless their frames are. */
superres_status sr_read_back_flow(sr_engine *engine, sr_analysis *analysis, int first, int count,
                                  superres_error *error);

#endif

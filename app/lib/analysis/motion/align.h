/* The flow of every frame against the reference. */
#ifndef SR_ANALYSIS_ALIGN_H
#define SR_ANALYSIS_ALIGN_H

#include "analysis/findings.h"

/* Scratch memory for aligning `batch` frames at a time. */
size_t sr_align_bytes(const sr_mosaic *mosaic, int batch);

/* Fills the flow and its copy on the host. `frames` get their `motion`, `unrelated` and `restless`,
 * and a better `exposure`. */
superres_status sr_align_frames(sr_engine *engine, const sr_analysis *analysis, sr_request request,
                                sr_frame_state *frames, superres_error *error);

/* Where the reference is mostly noise: the same again, against the mean of the aligned frames. */
superres_status sr_realign_frames(sr_engine *engine, const sr_analysis *analysis,
                                  sr_request request, sr_frame_state *frames,
                                  superres_error *error);

/* Copies the flow to the host. `frames` get their `restless`. */
superres_status sr_read_back_flow(sr_engine *engine, const sr_analysis *analysis,
                                  sr_frame_state *frames, superres_error *error);

#endif

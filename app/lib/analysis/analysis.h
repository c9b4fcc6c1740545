/* Pass 1: all that is decided once for the whole burst. */
#ifndef SR_ANALYSIS_ANALYSIS_H
#define SR_ANALYSIS_ANALYSIS_H

#include "analysis/findings.h"

/* Places the lasting buffers on the device. `host_bytes` is what their copies on the host take. */
sr_places sr_lay_out_analysis(const sr_mosaic *mosaic, int frames, sr_arena *arena,
                              size_t *host_bytes);

/* For aligning `batch` of the frames at a time. */
size_t sr_analysis_scratch_bytes(const sr_mosaic *mosaic, int frames, int batch);

/* Readies an analysis that is all zero. It must be closed even if this fails. */
superres_status sr_analysis_open(sr_engine *engine, sr_analysis *analysis, sr_arena *lasting,
                                 superres_error *error);
void sr_analysis_close(sr_analysis *analysis);

/* Finds those of the `topics` that are not known yet. A reference that is named is known without
 * looking at any pixels. After a failure nothing is known. */
superres_status sr_analyze(sr_engine *engine, sr_analysis *analysis, sr_request request,
                           unsigned topics, superres_error *error);

void sr_forget_analysis(sr_engine *engine, sr_analysis *analysis);

/* Forgets the motion only if that may change the reference. The findings depend on the request and
 * on which frames are enabled, never on what was asked before. */
void sr_enable_frame(sr_engine *engine, sr_analysis *analysis, sr_request request, int index,
                     bool enabled);

#endif

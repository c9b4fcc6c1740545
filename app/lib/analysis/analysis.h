/* Pass 1: all that is decided once for the whole burst. */
#ifndef SR_ANALYSIS_ANALYSIS_H
#define SR_ANALYSIS_ANALYSIS_H

#include "analysis/findings.h"
#include <superres/settings.h>

/* The settings that the analysis follows, besides which frames are enabled. */
typedef struct {
    int reference; /* or SUPERRES_AUTO */
    superres_quality quality;
    superres_mode mode;
} sr_request;

/* Places the lasting buffers on the device. Returns the bytes of their copies on the host. */
size_t sr_lay_out_analysis(sr_analysis *analysis, const sr_mosaic *mosaic, int frames,
                           sr_arena *arena);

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

/* Forgets the motion only if that changes the reference, or brings in another exposure. */
void sr_enable_frame(sr_engine *engine, sr_analysis *analysis, sr_request request, int index,
                     bool enabled);

#endif

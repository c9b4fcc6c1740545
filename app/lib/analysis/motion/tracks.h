/* Follows what the smooth flow does not: near things, swaying things and things that move. */
#ifndef SR_ANALYSIS_TRACKS_H
#define SR_ANALYSIS_TRACKS_H

#include "analysis/findings.h"

size_t sr_tracks_scratch_bytes(const sr_mosaic *mosaic, int batch);

/* Fills the tracks of the frames that are restless. Needs the flow, the noise and any sky. */
superres_status sr_track_frames(sr_engine *engine, const sr_analysis *analysis,
                                superres_error *error);

#endif

/* Follows what the smooth flow does not: near things, swaying things and things that move. */
#ifndef SR_ANALYSIS_TRACKS_H
#define SR_ANALYSIS_TRACKS_H

#include "analysis/findings.h"

size_t sr_tracks_scratch_bytes(const sr_mosaic *mosaic);

/* Sets each frame's `restless`, and fills the tracks of those that are. Needs the flow and the
 * noise. */
superres_status sr_track_frames(sr_engine *engine, sr_analysis *analysis, superres_error *error);

#endif

/* A camera's tone curve is not the one that its JPEGs state, so frames of unlike exposure are not
 * proportional. This measures how they do relate. */
#ifndef SR_ANALYSIS_RESPONSE_H
#define SR_ANALYSIS_RESPONSE_H

#include "analysis/findings.h"

/* Whether the frames are developed pictures of more than one exposure. */
bool sr_needs_response(const sr_engine *engine, const sr_analysis *analysis);

/* Sets the frames' levels in the store, their `white` and their `exposure`, so that each brightness
 * looks in all of them as in the frames that show it in their midtones. */
superres_status sr_measure_response(sr_engine *engine, const sr_analysis *analysis, bool aligned,
                                    sr_frame_state *frames, superres_error *error);

#endif

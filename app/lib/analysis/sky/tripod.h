/* A long exposure is aligned on the ground, even where a turning sky or a river fills most of the
 * picture. On a tripod that means no motion at all. */
#ifndef SR_ANALYSIS_TRIPOD_H
#define SR_ANALYSIS_TRIPOD_H

#include "analysis/findings.h"

/* After alignment: whether the camera stood still. False for the modes that freeze the scene. */
superres_status sr_find_tripod(sr_engine *engine, const sr_analysis *analysis, superres_mode mode,
                               bool *found, superres_error *error);

/* Takes the motion out of `frames`, `host_flow` and the flow on the device. */
void sr_hold_still(sr_engine *engine, const sr_analysis *analysis, superres_mode mode,
                   sr_frame_state *frames, sr_flow host_flow);

/* Whether some ground stays put in most frames. Takes the scratch. */
superres_status sr_find_still_ground(sr_engine *engine, const sr_analysis *analysis, bool *found,
                                     superres_error *error);

#endif

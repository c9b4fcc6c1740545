/* A long exposure is aligned on the ground, even where a turning sky or a river fills most of the
 * picture. On a tripod that means no motion at all. */
#ifndef SR_ANALYSIS_TRIPOD_H
#define SR_ANALYSIS_TRIPOD_H

#include "analysis/findings.h"

/* After alignment: if the camera stood still, sets `on_tripod` and takes the motion out of the
 * flow. Does nothing for the modes that freeze the scene. */
superres_status sr_find_tripod(sr_engine *engine, sr_analysis *analysis, superres_mode mode,
                               superres_error *error);

/* Whether some ground stays put in most frames. Takes the scratch. */
superres_status sr_find_still_ground(sr_engine *engine, const sr_analysis *analysis, bool *found,
                                     superres_error *error);

#endif

/* Sorts frames into groups of about one exposure, by their tags where the pictures bear those out.
 */
#ifndef SR_ANALYSIS_EXPOSURE_H
#define SR_ANALYSIS_EXPOSURE_H

#include "analysis/light/probes.h"

/* Sets `groups`, and each frame's `group`, `exposure`, `level`, `blown` and `seems_dark`. */
superres_status sr_group_exposures(const sr_engine *engine, sr_frame_state *frames, int *groups,
                                   const sr_probes *probes, bool trusts_tags,
                                   superres_error *error);

#endif

/* Where the frames clip. */
#ifndef SR_ANALYSIS_CLIPPING_H
#define SR_ANALYSIS_CLIPPING_H

#include "analysis/findings.h"

/* Sets `clips_early`: whether the reference was clipped after white balancing, so that
 * red or blue jump from the balanced white straight to their own. Such a jump is no detail, and
 * would speckle the picture, so it is taken out before demosaicing and put back at the end. */
superres_status sr_find_early_clipping(sr_engine *engine, sr_analysis *analysis,
                                       superres_error *error);

#endif

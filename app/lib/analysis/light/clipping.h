/* Where the frames clip. */
#ifndef SR_ANALYSIS_CLIPPING_H
#define SR_ANALYSIS_CLIPPING_H

#include "analysis/light/probes.h"

/* Share of white above which a JPEG's shoulder tells nothing of the light: 234 of 255. */
#define SR_HIGHEST_TONED 0.82f

/* Fills the probes' `limits`. Many sensors clip under the white that their files state, and some at
 * another level in each colour. */
void sr_find_limits(const sr_engine *engine, const sr_probes *probes);

/* Once the exposures are known: sets each frame's `white`, and its levels in the store. */
void sr_adopt_limits(sr_engine *engine, sr_frame_state *frames, const sr_probes *probes);

/* Whether the reference was clipped after white balancing, so that
 * red or blue jump from the balanced white straight to their own. Such a jump is no detail, and
 * would speckle the picture, so it is taken out before demosaicing and put back at the end. */
superres_status sr_find_early_clipping(sr_engine *engine, const sr_analysis *analysis, bool *clips,
                                       superres_error *error);

#endif

/* What can be told of the frames before they are aligned. */
#ifndef SR_ANALYSIS_SURVEY_H
#define SR_ANALYSIS_SURVEY_H

#include "analysis/findings.h"

size_t sr_survey_bytes(const sr_mosaic *mosaic, int frames);

/* Gives all that a frame's state holds before alignment, and the number of groups. Exposures are
 * right against each other. `trusts_tags` is for light that comes and goes, as with fireworks. */
superres_status sr_survey_frames(sr_engine *engine, bool trusts_tags, sr_frame_state *frames,
                                 int *groups, superres_error *error);

#endif

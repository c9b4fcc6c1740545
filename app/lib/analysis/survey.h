/* What can be told of the frames before they are aligned. */
#ifndef SR_ANALYSIS_SURVEY_H
#define SR_ANALYSIS_SURVEY_H

#include "analysis/findings.h"

size_t sr_survey_bytes(const sr_mosaic *mosaic, int frames);

/* Sets each frame's group, level and sharpness, and its exposure over that of the darkest. */
superres_status sr_survey_frames(sr_engine *engine, sr_analysis *analysis, superres_error *error);

#endif

/* What can be told of the frames before they are aligned. */
#ifndef SR_PIPELINE_SURVEY_H
#define SR_PIPELINE_SURVEY_H

#include "pipeline/merge.h"

size_t sr_survey_bytes(const sr_mosaic *mosaic, int frames);

/* Sets each frame's group, level and sharpness, and its exposure over that of the darkest. */
superres_status sr_survey_frames(sr_merge *merge, superres_error *error);

/* Fills the defect map, and mends the frames in the store. */
superres_status sr_map_defects(sr_merge *merge, superres_error *error);

/* Sets `merge->outline`. */
superres_status sr_outline_reference(sr_merge *merge, superres_error *error);

#endif

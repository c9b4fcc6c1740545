/* What can be told of the frames before they are aligned. */
#ifndef SR_PIPELINE_SURVEY_H
#define SR_PIPELINE_SURVEY_H

#include "pipeline/merge.h"

size_t sr_survey_bytes(const sr_mosaic *mosaic, int frames);

/* Sets each frame's group, level and sharpness, and its exposure over that of the darkest. */
superres_status sr_survey_frames(sr_merge *merge, superres_error *error);

/* Fills the defect map, and mends the frames in the store. */
superres_status sr_map_defects(sr_merge *merge, superres_error *error);

/* Sets `merge->clips_early`, once: whether the reference was clipped after white balancing, so that
 * red or blue jump from the balanced white straight to their own. Such a jump is no detail, and
 * would speckle the picture, so it is taken out before demosaicing and put back at the end. */
superres_status sr_find_early_clipping(sr_merge *merge, superres_error *error);

/* Sets `merge->outline`. */
superres_status sr_outline_reference(sr_merge *merge, superres_error *error);

#endif

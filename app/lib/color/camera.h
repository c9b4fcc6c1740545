/* The colour model of the DNG specification, chapter 6. A neutral is the camera RGB of something
 * grey: positive, its largest value being 1. */
#ifndef SR_COLOR_CAMERA_H
#define SR_COLOR_CAMERA_H

#include "base/frame.h"
#include "color/spaces.h"

/* `tags` without what is unusable and with what is missing filled in: at least one illuminant, each
 * with an invertible matrix and calibration, and forward matrices for all or (as zeros) none. */
sr_color_tags sr_usable_color_tags(const sr_color_tags *tags);

/* Any camera RGB as a neutral. */
sr_vec3 sr_as_neutral(sr_vec3 camera);

sr_vec3 sr_neutral_as_shot(const sr_frame *frame);
sr_vec3 sr_neutral_of_white(const sr_color_tags *tags, sr_chromaticity white);
sr_chromaticity sr_white_of_neutral(const sr_color_tags *tags, sr_vec3 neutral);

/* From camera RGB divided by `neutral` to XYZ; (1, 1, 1) becomes D50. */
sr_mat3 sr_balanced_to_d50(const sr_color_tags *tags, sr_vec3 neutral);

#endif

#ifndef SR_PIPELINE_RECOLOR_H
#define SR_PIPELINE_RECOLOR_H

#include "pipeline/merge.h"

/* Runs the develop kernel alone, from the caller's camera RGB floats to the caller's image. */
superres_status sr_recolor(sr_merge *merge, const sr_color_transform *color,
                           const superres_image *camera, const superres_image *image,
                           superres_error *error);

#endif

/* The lens's blur and colour fringes, measured on the reference. */
#ifndef SR_PIPELINE_LENS_H
#define SR_PIPELINE_LENS_H

#include "pipeline/merge.h"

/* Sets `merge->lens` and the fringes' flows, unless that is done. Needs the analysis. */
superres_status sr_measure_lens(sr_merge *merge, superres_error *error);

/* On `points` of a picture with `density` points a pixel; `amount` 1 is the automatic one. */
void sr_undo_blur(sr_merge *merge, sr_planes from, sr_planes to, superres_rect points, int density,
                  float amount);

#endif

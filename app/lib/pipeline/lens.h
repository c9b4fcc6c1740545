/* The lens's blur and colour fringes, measured on the reference. */
#ifndef SR_PIPELINE_LENS_H
#define SR_PIPELINE_LENS_H

#include "pipeline/merge.h"

/* Sets `merge->lens.blur`. Needs the noise. */
superres_status sr_measure_blur(sr_merge *merge, superres_error *error);

/* The blur over that of an ordinary lens. */
float sr_softness(const sr_merge *merge);

/* Fills the fringes' flows and sets `merge->lens.has_fringes`, once. Needs the analysis. */
superres_status sr_measure_fringes(sr_merge *merge, superres_error *error);

/* On `points` of a picture with `density` points a pixel; `amount` 1 is the automatic one. */
void sr_undo_blur(sr_merge *merge, sr_planes from, sr_planes to, superres_rect points, int density,
                  float amount);

#endif

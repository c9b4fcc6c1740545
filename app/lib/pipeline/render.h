/* Pass 2: cuts the output into bands and tiles that fit the plan, and delivers them. */
#ifndef SR_PIPELINE_RENDER_H
#define SR_PIPELINE_RENDER_H

#include "pipeline/paint.h"

/* Paints the part of the output whose corner is (x, y) into `image`. */
superres_status sr_render_image(sr_merge *merge, const sr_painting *painting, int x, int y,
                                const superres_image *image, superres_error *error);

superres_status sr_render_bands(sr_merge *merge, const sr_painting *painting,
                                superres_band_sink sink, void *user, superres_error *error);

#endif

#ifndef SR_RENDER_RECOLOR_H
#define SR_RENDER_RECOLOR_H

#include "engine/engine.h"

/* Runs the develop kernel alone, from the caller's camera RGB floats to the caller's image. */
superres_status sr_recolor(sr_engine *engine, const sr_color_transform *color, sr_tone_map tone,
                           const superres_image *camera, const superres_image *image,
                           superres_error *error);

#endif

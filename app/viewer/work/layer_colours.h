/* The colours that lay a layer over the picture. */
#ifndef SR_VIEWER_LAYER_COLOURS_H
#define SR_VIEWER_LAYER_COLOURS_H

#include "viewer/work/studio.h"

/* Three values a pixel become premultiplied RGBA. Flow and steering, which are drawn as shapes,
 * only dim the picture. */
void sr_colour_layer(const sr_studio *studio, sr_subject_kind layer, const float *values,
                     uint8_t *rgba, size_t pixels);

#endif

/* White balance and exposure from the picture's content. */
#ifndef SR_COLOR_AUTOMATIC_H
#define SR_COLOR_AUTOMATIC_H

#include "color/matrix.h"
#include "color/transform.h"

/* The neutral that the scene suggests; `otherwise` if it is all black or all clipped. */
sr_vec3 sr_estimate_neutral(const sr_scene *scene, sr_vec3 otherwise);

/* The gain that brings the scene's middle, after `wish`, to `key`, or less where that would burn
 * out much that lies below `white`; 0 for a black scene. */
double sr_estimate_gain(const sr_scene *scene, sr_vec3 neutral, const sr_tone_wish *wish,
                        double key, double white);

#endif

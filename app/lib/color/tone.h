/* The tone fields of sr_color_transform. */
#ifndef SR_COLOR_TONE_H
#define SR_COLOR_TONE_H

#include <superres/settings.h>

#include "kernels/color.h"

/* `white` is the linear value that is to reach the display's white. `to_working` must be set. */
void sr_set_default_tone(sr_color_transform *transform, double white);
void sr_set_user_tone(sr_color_transform *transform, double white,
                      const superres_curve_point *points, int count);

#endif

/* The tone fields of sr_color_transform. */
#ifndef SR_COLOR_TONE_H
#define SR_COLOR_TONE_H

#include <superres/settings.h>

#include "kernels/color.h"

/* `white` is the linear value that is to reach the display's white. `to_working` must be set. */
void sr_set_default_tone(sr_color_transform *transform, double white);

/* The logarithmic curve that starts with `slope` and takes `white` to 1. */
void sr_set_squeeze(sr_color_transform *transform, double white, double slope);

void sr_set_user_tone(sr_color_transform *transform, const superres_curve_point *points, int count);

/* How much each area is to be brightened, by its own brightness. */
typedef struct {
    float white; /* stops: where the merge clips, in the working space */
    float range; /* stops between a bracket's shortest and longest exposures */
    float highlights, shadows, clarity;
    float knee; /* stops below white from which a bracket is lifted */
} sr_tone_wish;

static inline bool sr_wishes_gain(const sr_tone_wish *wish)
{
    return wish->range > 0 || wish->highlights != 0 || wish->shadows != 0 || wish->clarity != 0;
}

/* In stops, both. */
float sr_wished_gain(const sr_tone_wish *wish, float brightness);

#endif

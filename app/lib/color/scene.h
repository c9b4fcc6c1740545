/* What colour and tone know of the picture's content. */
#ifndef SR_COLOR_SCENE_H
#define SR_COLOR_SCENE_H

#include "kernels/color.h"

/* How a scene is finished; the user's settings add to it. All zero leaves it as shot. */
typedef struct {
    sr_rgb veil;    /* camera RGB that lies over the blacks: flare, or a black level set too low */
    float exposure; /* EV */
    float white;    /* the exposed value that is to reach the display's white; 0 for the sensor's */
    float clarity;  /* stops gained for each stop that a thing stands out of its surroundings */
    float shadows, contrast, blacks, saturation;
} sr_look;

/* The scene in outline, as camera RGB with the reference's white at 1. */
typedef struct {
    const sr_rgb *pixels; /* of the whole sensor, row by row; none unless sr_color_needs_scene */
    int columns, rows;
    float headroom;    /* where the merge clips: about 1, or more for a bracket */
    float range;       /* stops between a bracket's shortest and longest exposures */
    bool is_developed; /* from JPEGs or the like */
    sr_look look;
} sr_scene;

#endif

/* White balance and exposure from the picture's content. */
#ifndef SR_COLOR_AUTOMATIC_H
#define SR_COLOR_AUTOMATIC_H

#include "color/matrix.h"
#include "color/temperature.h"
#include "color/transform.h"

typedef struct {
    sr_vec3 neutral;
    double support; /* the share of the scene that has about this colour */
} sr_grey_guess;

/* The neutral that the scene suggests under its veil; `otherwise` if it is all black or all
 * clipped. */
sr_grey_guess sr_estimate_neutral(const sr_scene *scene, sr_rgb veil, sr_vec3 otherwise);

/* A scene's own colours mislead that guess, so this weighs it against the lights that are common,
 * and against the camera's choice. */
sr_temperature sr_likeliest_light(sr_temperature guess, double support, sr_temperature shot);

/* The gain that brings the scene's middle, after `wish`, to `key`, or less where that would burn
 * out much that lies below `white`; 0 for a black scene. */
double sr_estimate_gain(const sr_scene *scene, sr_vec3 neutral, const sr_tone_wish *wish,
                        double key, double white);

#endif

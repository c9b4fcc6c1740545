/* Judges a scene: for the automatic look, and for a bracket, which is grey without one. */
#ifndef SR_COLOR_LOOK_H
#define SR_COLOR_LOOK_H

#include "color/matrix.h"
#include "color/transform.h"

/* No setting of exposure, balance or strength sways it, so that those act from a fixed start. */
sr_look sr_judge_look(const sr_frame *frame, const superres_settings *settings,
                      const sr_scene *scene);

/* The colour of the scene's darkest things, as far as that can be a veil. */
sr_rgb sr_estimate_veil(const sr_scene *scene, sr_vec3 neutral);

/* Camera green of what this share of the scene is darker than. */
float sr_scene_level(const sr_scene *scene, float share);

#endif

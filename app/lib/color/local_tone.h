/* The curves of kernels/local_tone.h: for a bracket's range, and the user's highlights and shadows.
 */
#ifndef SR_COLOR_LOCAL_TONE_H
#define SR_COLOR_LOCAL_TONE_H

#include "color/transform.h"
#include "kernels/local_tone.h"

enum { SR_TONE_NODES = 17 }; /* along the picture's longer side */

typedef struct {
    float stops[SR_TONE_NODES * SR_TONE_NODES * SR_TONE_LEVELS];
} sr_tone_curves;

/* Fills `curves`, and returns a map of them whose corner nodes lie on the scene's corners; the
 * caller places its pixels. The map has no stops where none are needed. For a scene without pixels
 * there is one node, which takes each pixel for part of a wide area. */
sr_tone_map sr_make_local_tone(const sr_color_transform *color, const superres_settings *settings,
                               const sr_scene *scene, sr_tone_curves *curves);

#endif

/* Turns a frame's colour tags and the user's settings into the numbers of the develop kernel. */
#ifndef SR_COLOR_TRANSFORM_H
#define SR_COLOR_TRANSFORM_H

#include <superres/settings.h>

#include "base/frame.h"
#include "color/scene.h"
#include "color/tone.h"

/* Whether a tone curve, ours or the camera's, stands between the scene and the output. */
bool sr_is_toned(const superres_settings *settings);

/* From the scene's values to the working space, before any exposure is added. */
float sr_plain_gain(const sr_frame *frame, const superres_settings *settings,
                    const sr_scene *scene);

/* Whether the settings depend on the picture's content, for a scene of this range. */
bool sr_color_needs_scene(const superres_settings *settings, float range);

sr_color_transform sr_color_transform_for(const sr_frame *frame, const superres_settings *settings,
                                          const sr_scene *scene);

/* `gain` takes the scene's values to the working space. The first has only a bracket's lift. */
sr_tone_wish sr_bracket_wish(const superres_settings *settings, const sr_scene *scene, float gain);
sr_tone_wish sr_tone_wish_for(const superres_settings *settings, const sr_scene *scene, float gain);

/* The white balance and exposure that the settings come to for this picture. */
typedef struct {
    float neutral[3];
    float exposure; /* EV, without the frame's baseline exposure */
} sr_color_choice;

sr_color_choice sr_choose_color(const sr_frame *frame, const superres_settings *settings,
                                const sr_scene *scene);

/* Camera RGB of grey as shot, its largest value being 1. Always positive and finite. */
void sr_shot_neutral(const sr_frame *frame, float neutral[3]);

void sr_neutral_to_kelvin(const sr_frame *frame, const float neutral[3], float *kelvin,
                          float *tint);

#endif

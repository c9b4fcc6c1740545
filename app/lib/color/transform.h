/* Turns a frame's colour tags and the user's settings into the numbers of the develop kernel. */
#ifndef SR_COLOR_TRANSFORM_H
#define SR_COLOR_TRANSFORM_H

#include <superres/settings.h>

#include "base/frame.h"
#include "color/tone.h"

/* The scene in outline, as camera RGB with the reference's white at 1. */
typedef struct {
    const sr_rgb *pixels; /* of the whole sensor, row by row; none unless sr_color_needs_scene */
    int columns, rows;
    float headroom;    /* where the merge clips: about 1, or more for a bracket */
    float range;       /* stops between a bracket's shortest and longest exposures */
    bool is_developed; /* from JPEGs or the like */
} sr_scene;

/* Whether the settings depend on the picture's content, for a scene of this range. */
bool sr_color_needs_scene(const superres_settings *settings, float range);

sr_color_transform sr_color_transform_for(const sr_frame *frame, const superres_settings *settings,
                                          const sr_scene *scene);

/* `gain` takes the scene's values to the working space. */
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

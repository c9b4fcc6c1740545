/* What library.py calls. A process has one burst at a time. */
#ifndef TRAINING_LESSONS_H
#define TRAINING_LESSONS_H

#include "bench/simulator/simulator.h"

enum { LESSON_LAYERS = 3, LESSON_COVER_DENSITY = 4 };

typedef struct {
    int32_t side, margin; /* of the sensor, and of the scene around it; pixels */
    int32_t density;      /* of the scene's pictures, points to a pixel */
    int32_t mosaic, seed;
    int32_t frames,
        earlier;    /* shot 0 is the reference, and the `earlier` next were taken before it */
    int32_t layers; /* in front of the backdrop */
    float nearness[LESSON_LAYERS], sway[LESSON_LAYERS];
    float turn, pole[2];
    float blur, true_blur, distortion, fringe;
    float noise_scale, noise_offset, stated_noise, defects;
    float neutral[3];
} lesson_setup;

/* `pictures` has the backdrop and then the layers, in camera RGB, and `covers` is 0 in the layers'
 * gaps. Fills `samples` with the frames in the order taken, and `truth` with camera RGB at scale 2.
 * False without memory. */
SUPERRES_API bool lesson_shoot(const lesson_setup *setup, sim_color *pictures,
                               const uint8_t *covers, const sim_shot *shots, uint16_t *samples,
                               float *truth);

/* Adds the frames of the last burst, in the order taken. */
superres_status lesson_add_frames(superres_frames *frames);

/* All planes have `side` pixels each way: the sensor's, and a rim that is alike on all sides. */
typedef struct {
    int32_t side;
    float *features, *scales, *roots;
    float facts[16];
    float balance[3], headroom, pedestal;
} lesson;

/* Merges the files of `folder`, or the last burst if that is NULL, up to where a network would run.
 * False if the merge fails or has no use for one. */
SUPERRES_API bool lesson_merge(const char *folder, int32_t reference, int32_t quality,
                               float sharpen, lesson *made);

#endif

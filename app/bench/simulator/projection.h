/* From positions in one frame to positions on the scene's backdrop and layers. */
#ifndef SIM_PROJECTION_H
#define SIM_PROJECTION_H

#include "bench/simulator/simulator.h"

typedef struct sim_point {
    double x, y;
} sim_point;

typedef struct sim_projection {
    const sim_scene *scene; /* borrowed from the recipe, like the shot */
    const sim_shot *shot;
    int time;
    sim_point centre, aim;   /* the same point in the frame and in the scene */
    sim_point roll, turn;    /* cosine and sine, of the camera and of the backdrop */
    double distortion;       /* per square pixel of distance from the centre */
    double magnification[3]; /* of the scene's share that each colour sees */
} sim_projection;

/* The camera as in shot `index`, and the scene as in frame `time`. */
sim_projection sim_projection_of(const sim_recipe *recipe, const sim_lens *lens, int index,
                                 int time);

/* Plate 0 is the backdrop; the layers follow. */
sim_point sim_project(const sim_projection *view, int plate, int channel, sim_point pixel);

#endif

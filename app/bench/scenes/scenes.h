/* The built-in scenes. Their detail has a fixed size in sensor pixels, so a larger frame sees more
 * of them and is as hard to resolve. Each is composed for a frame of SCENE_WIDTH x SCENE_HEIGHT. */
#ifndef SCENES_H
#define SCENES_H

#include "bench/simulator/scene.h"

enum { SCENE_WIDTH = 960, SCENE_HEIGHT = 640 };

/* Painted houses, shop signs, trees and sailing boats along a quay. */
sim_color scene_harbour(float x, float y);

/* A Siemens star, with lettering, colour patches and rings around it. */
sim_color scene_chart(float x, float y);

/* The chart's star: grey that varies as cos(STAR_CYCLES * angle) about the composition's centre. */
enum { STAR_CYCLES = 180, STAR_RADIUS = 200 };
#define STAR_MEAN 0.4F
#define STAR_AMPLITUDE 0.34F

#endif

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

/* Stars of many colours, most of them faint, on a dark sky. */
sim_color scene_stars(float x, float y);

/* Layers. */

/* Bare trees 240 pixels apart, whose boughs fork down to twigs a pixel wide. */
bool layer_branches(float x, float y, sim_color *color);

/* Sunlit clumps of leaves, which hide about half of what is behind them. */
bool layer_leaves(float x, float y, sim_color *color);

/* Painted posts, 26 pixels wide and 150 apart, with a rail at y = 410. */
bool layer_fence(float x, float y, sim_color *color);

/* Moonlit rock below about y = RIDGE_LINE, and bare trees that stand on it. */
bool layer_ridge(float x, float y, sim_color *color);
enum { RIDGE_LINE = 440 };

/* The chart's star: grey that varies as cos(STAR_CYCLES * angle) about the composition's centre. */
enum { STAR_CYCLES = 180, STAR_RADIUS = 200 };
#define STAR_MEAN 0.4F
#define STAR_AMPLITUDE 0.34F

#endif

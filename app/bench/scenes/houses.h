/* The harbour's row of houses. */
#ifndef SCENE_HOUSES_H
#define SCENE_HOUSES_H

#include "bench/simulator/scene.h"

#include <stdbool.h>

/* Whether a house of the street `key` stands at `x` and `up` pixels above the pavement. */
bool scene_houses(unsigned key, float x, float up, sim_color *color);

#endif

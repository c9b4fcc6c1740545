/* A picture file as the simulated camera's scene. */
#ifndef SIM_PHOTOGRAPH_H
#define SIM_PHOTOGRAPH_H

#include "bench/simulator/scene.h"

#include <superres/frames.h>

/* Reads any file that can be a frame, as stored (not turned upright), white-balanced. Each period
 * of a mosaic becomes one pixel. The density is 2. Fails with INPUT, UNSUPPORTED or MEMORY. */
superres_status sim_read_photograph(const char *path, sim_photograph *photograph,
                                    superres_error *error);

/* For one that was read, or is zeroed. */
void sim_release_photograph(sim_photograph *photograph);

#endif

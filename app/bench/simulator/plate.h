/* A scene, painted once on a grid finer than the sensor's and then read through lens and pixel. */
#ifndef SIM_PLATE_H
#define SIM_PLATE_H

#include "bench/simulator/scene.h"

typedef struct sim_box {
    float left, top, right, bottom; /* scene positions */
} sim_box;

typedef struct sim_plate {
    const sim_scene *scene; /* borrowed */
    const sim_layer *layer; /* one of the scene's, or NULL for its backdrop */
    float left, top;        /* the scene position of the first cell's corner */
    int density;            /* cells a sensor pixel, each way */
    int width, height;      /* cells */
    int time;               /* the frame whose movers are painted */
    float *cells;           /* a plane each of red, green, blue and, for a layer, SIM_COVER */
} sim_plate;

/* The channel that says how much a layer hides. Its colours are already weighed by that. */
enum { SIM_COVER = 3 };

enum { SIM_FILTER_PHASES = 128, SIM_FILTER_MAX_TAPS = 64 };

/* A Gaussian lens and a box-shaped pixel along one axis, tabulated by position within a cell. */
typedef struct sim_filter {
    int taps; /* a multiple of four */
    float weights[SIM_FILTER_PHASES][SIM_FILTER_MAX_TAPS];
} sim_filter;

/* Paints frame 0 over `seen` and as far around it as filters reach. False without memory. */
bool sim_plate_init(sim_plate *plate, const sim_scene *scene, const sim_layer *layer, sim_box seen,
                    int density);
void sim_plate_release(sim_plate *plate);

/* Puts the movers where they are in frame `time`. */
void sim_plate_set_time(sim_plate *plate, int time);

/* Both sizes are in sensor pixels. The blur is at least half a cell, which hides the grid. */
void sim_filter_init(sim_filter *filter, const sim_plate *plate, float blur, float aperture);

/* The light of one channel around a position within the box that was seen. */
float sim_plate_read(const sim_plate *plate, int channel, const sim_filter *across,
                     const sim_filter *down, double x, double y);

#endif

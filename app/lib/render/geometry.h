/* Where the output's pixels lie on the sensor: crop, scale, rotation, orientation and the lens's
 * warp. */
#ifndef SR_RENDER_GEOMETRY_H
#define SR_RENDER_GEOMETRY_H

#include <superres/settings.h>

#include "base/frame.h"
#include "engine/rect.h"

/* The "grid" is the output before it is turned upright. */
typedef struct {
    superres_rect crop; /* on the sensor */
    double scale;
    int grid_width, grid_height;
    int width, height;               /* of the output */
    bool transposed, flip_x, flip_y; /* the flips are of the grid's axes */
    /* Straightening moves a position by this, times its offset from the pivot as a complex number.
     * Both are 0 without any. */
    double turn_real, turn_imaginary;
    double pivot_x, pivot_y;
    sr_lens_warp warp;
    int rim; /* pixels of the grid that developing reads around those that it makes */
} sr_geometry;

/* Without `upright` the output stays in sensor orientation. Fails for a crop outside the picture.
 */
superres_status sr_geometry_for(const sr_frame *frame, const superres_settings *settings,
                                bool upright, sr_geometry *geometry, superres_error *error);

superres_rect sr_to_grid(const sr_geometry *geometry, superres_rect output);

typedef struct {
    double x, y;
} sr_position;

/* Where a pixel of the grid lies on the sensor, before the lens's warp. */
sr_position sr_grid_on_sensor(const sr_geometry *geometry, double x, double y);

/* For a grid whose corner nodes lie on the corner pixels of the sensor, and an image whose corner
 * is (x, y) of the output and whose pixels span `step` of the output's. */
void sr_place_on_sensor(const sr_geometry *geometry, const sr_mosaic *mosaic, double x, double y,
                        double step, sr_placement *placement);

/* The sensor's pixels under a part of the grid with its rim, and `reach` more. */
superres_rect sr_under_grid(const sr_geometry *geometry, superres_rect grid, int reach);

#endif

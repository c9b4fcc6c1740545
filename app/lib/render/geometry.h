/* Where the output's pixels lie on the sensor: crop, scale, orientation and the lens's warp. */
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
    sr_lens_warp warp;
} sr_geometry;

/* Without `upright` the output stays in sensor orientation. Fails for a crop outside the picture.
 */
superres_status sr_geometry_for(const sr_frame *frame, const superres_settings *settings,
                                bool upright, sr_geometry *geometry, superres_error *error);

superres_rect sr_to_grid(const sr_geometry *geometry, superres_rect output);

/* The sensor position of the grid's pixel 0, along an axis whose crop starts at `crop_start`. */
double sr_grid_origin(const sr_geometry *geometry, int crop_start);

/* The sensor's pixels under a part of the grid, and `reach` more. */
superres_rect sr_under_grid(const sr_geometry *geometry, superres_rect grid, int reach);

#endif

/* Dragging the crop. All boxes are in units of the picture. */
#ifndef SR_VIEWER_CROP_H
#define SR_VIEWER_CROP_H

#include <superres/types.h>

#include "viewer/state/geometry.h"

/* The edges that a drag holds: all four to move the crop, none to draw a new one. */
enum { SR_EDGE_LEFT = 1, SR_EDGE_RIGHT = 2, SR_EDGE_TOP = 4, SR_EDGE_BOTTOM = 8, SR_EDGE_ALL = 15 };

/* The part of `whole` that the setting keeps. */
sr_box sr_crop_box(superres_rect crop, sr_box whole);

/* The edges within `reach` of a point. */
unsigned sr_crop_grip(sr_box crop, sr_box whole, sr_point point, double reach);

/* The setting after a drag that began on `crop`: whole pixels, inside the picture, never tiny.
 * `ratio` is the width over the height that it is held to, or 0. */
superres_rect sr_crop_drag(sr_box crop, sr_box whole, double ratio, unsigned edges, sr_point from,
                           sr_point to);

/* The setting of that ratio which is nearest to `crop` in place and size. */
superres_rect sr_crop_shape(sr_box crop, sr_box whole, double ratio);

#endif

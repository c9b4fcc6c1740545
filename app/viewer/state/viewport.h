/* Which part of the picture is on screen, and how large. A zoom of 1 is 100%: one pixel of the
 * result on one pixel of the display. */
#ifndef SR_VIEWER_VIEWPORT_H
#define SR_VIEWER_VIEWPORT_H

#include "viewer/state/geometry.h"

typedef struct {
    sr_box pane;    /* on screen */
    sr_box bounds;  /* the part of the picture that can be looked at */
    double density; /* display pixels a point */
    double scale;   /* of the result */

    bool fitted; /* follows the pane and the bounds */
    sr_point centre;
    double magnification; /* points for each unit of the picture */
} sr_viewport;

/* Makes the view valid again after a change of pane, bounds, density or scale. */
void sr_viewport_settle(sr_viewport *view);

double sr_viewport_zoom(const sr_viewport *view);
void sr_viewport_fit(sr_viewport *view);

/* Both keep the picture still under `anchor`. Three steps double the zoom. */
void sr_viewport_zoom_to(sr_viewport *view, double zoom, sr_point anchor);
void sr_viewport_zoom_by(sr_viewport *view, int steps, sr_point anchor);

/* Moves the picture by so many points. */
void sr_viewport_pan(sr_viewport *view, sr_point by);

sr_point sr_viewport_to_screen(const sr_viewport *view, sr_point picture);
sr_point sr_viewport_to_picture(const sr_viewport *view, sr_point screen);
sr_box sr_viewport_box_to_screen(const sr_viewport *view, sr_box picture);

/* What shows of the picture in this part of the pane. */
sr_box sr_viewport_seen_in(const sr_viewport *view, sr_box screen);

#endif

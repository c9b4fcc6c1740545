#include "viewer/state/viewport.h"

enum { MAX_ZOOM = 32, STEPS_TO_DOUBLE = 3, FIT_MARGIN = 12 };

static double magnification_at(const sr_viewport *view, double zoom)
{
    return zoom * view->scale / view->density;
}

static double fitting_magnification(const sr_viewport *view)
{
    const sr_box room = sr_box_inset(view->pane, FIT_MARGIN, FIT_MARGIN);
    const double fit = fmin(room.width / view->bounds.width, room.height / view->bounds.height);
    return fmin(fit, magnification_at(view, MAX_ZOOM));
}

/* A picture smaller than the pane may still be seen at 100%. */
static double allowed_magnification(const sr_viewport *view, double wanted)
{
    const double least = fmin(fitting_magnification(view), magnification_at(view, 1));
    return sr_within(wanted, least, magnification_at(view, MAX_ZOOM));
}

static double keep_inside(double centre, double seen, double start, double length)
{
    if (seen >= length)
        return start + length / 2;
    return sr_within(centre, start + seen / 2, start + length - seen / 2);
}

void sr_viewport_settle(sr_viewport *view)
{
    const sr_box bounds = view->bounds;
    view->magnification = view->fitted ? fitting_magnification(view)
                                       : allowed_magnification(view, view->magnification);
    view->centre.x =
        keep_inside(view->centre.x, view->pane.width / view->magnification, bounds.x, bounds.width);
    view->centre.y = keep_inside(view->centre.y, view->pane.height / view->magnification, bounds.y,
                                 bounds.height);
}

double sr_viewport_zoom(const sr_viewport *view)
{
    return view->magnification / magnification_at(view, 1);
}

void sr_viewport_fit(sr_viewport *view)
{
    view->fitted = true;
    sr_viewport_settle(view);
}

void sr_viewport_zoom_to(sr_viewport *view, double zoom, sr_point anchor)
{
    const double before = view->magnification;
    const double after = allowed_magnification(view, magnification_at(view, zoom));
    const sr_point middle = sr_box_centre(view->pane);
    view->centre.x += (anchor.x - middle.x) * (1 / before - 1 / after);
    view->centre.y += (anchor.y - middle.y) * (1 / before - 1 / after);
    view->magnification = after;
    view->fitted = after == fitting_magnification(view);
    sr_viewport_settle(view);
}

void sr_viewport_zoom_by(sr_viewport *view, int steps, sr_point anchor)
{
    const double rung = round(log2(sr_viewport_zoom(view)) * STEPS_TO_DOUBLE) + steps;
    sr_viewport_zoom_to(view, exp2(rung / STEPS_TO_DOUBLE), anchor);
}

void sr_viewport_pan(sr_viewport *view, sr_point by)
{
    view->centre.x -= by.x / view->magnification;
    view->centre.y -= by.y / view->magnification;
    sr_viewport_settle(view);
}

/* The picture's corner lies on a whole display pixel, so that 100% needs no filtering. */
static sr_point origin(const sr_viewport *view)
{
    const sr_point middle = sr_box_centre(view->pane);
    const double x = middle.x - view->centre.x * view->magnification;
    const double y = middle.y - view->centre.y * view->magnification;
    return (sr_point){round(x * view->density) / view->density,
                      round(y * view->density) / view->density};
}

sr_point sr_viewport_to_screen(const sr_viewport *view, sr_point picture)
{
    const sr_point corner = origin(view);
    return (sr_point){corner.x + picture.x * view->magnification,
                      corner.y + picture.y * view->magnification};
}

sr_point sr_viewport_to_picture(const sr_viewport *view, sr_point screen)
{
    const sr_point corner = origin(view);
    return (sr_point){(screen.x - corner.x) / view->magnification,
                      (screen.y - corner.y) / view->magnification};
}

sr_box sr_viewport_box_to_screen(const sr_viewport *view, sr_box picture)
{
    return sr_box_between(sr_viewport_to_screen(view, sr_box_at(picture, 0, 0)),
                          sr_viewport_to_screen(view, sr_box_at(picture, 1, 1)));
}

sr_box sr_viewport_seen_in(const sr_viewport *view, sr_box screen)
{
    const sr_box seen = sr_box_between(sr_viewport_to_picture(view, sr_box_at(screen, 0, 0)),
                                       sr_viewport_to_picture(view, sr_box_at(screen, 1, 1)));
    return sr_box_overlap(seen, view->bounds);
}

/* What drawing reads, and never changes. */
#ifndef SR_VIEWER_DRAW_VIEW_H
#define SR_VIEWER_DRAW_VIEW_H

#include "viewer/draw/text.h"
#include "viewer/layout/layout.h"
#include "viewer/work/covers.h"

typedef struct {
    const sr_state *state;
    const sr_layout *layout;
    sr_gallery *gallery;
    sr_covers *covers; /* NULL without a card */
} sr_view;

/* Pixels of the display for each unit of the picture. */
static inline double sr_view_density(const sr_view *view)
{
    return view->state->viewport.magnification * view->state->viewport.density;
}

#endif

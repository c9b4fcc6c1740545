/* Paints the window. Drawing only reads: the state, its layout and the gallery. */
#ifndef SR_VIEWER_DRAW_H
#define SR_VIEWER_DRAW_H

#include "viewer/draw/text.h"
#include "viewer/layout/layout.h"

typedef struct {
    const sr_state *state;
    const sr_layout *layout;
    const sr_gallery *gallery; /* locked by the caller */
} sr_view;

void sr_draw_window(const sr_painter *painter, const sr_view *view);

/* Its parts. */
void sr_draw_canvas(const sr_painter *painter, const sr_view *view);
void sr_draw_layer_shapes(const sr_painter *painter, const sr_view *view, const sr_pane *pane);
void sr_draw_widget(const sr_painter *painter, const sr_view *view, const sr_widget *widget);
void sr_draw_histogram(const sr_painter *painter, const sr_view *view, sr_box box);
void sr_draw_curve(const sr_painter *painter, const sr_view *view, const sr_widget *widget);
void sr_draw_frame_cell(const sr_painter *painter, const sr_view *view, const sr_widget *widget);
void sr_draw_frame_switch(const sr_painter *painter, const sr_view *view, const sr_widget *widget);
void sr_draw_status_bar(const sr_painter *painter, const sr_view *view);

/* A word or two on a dark lozenge, at the top of `room`. */
void sr_draw_badge(const sr_painter *painter, sr_box room, sr_align align, const char *text);

/* Pixels of the display for each unit of the picture. */
static inline double sr_view_density(const sr_view *view)
{
    return view->state->viewport.magnification * view->state->viewport.density;
}

#endif

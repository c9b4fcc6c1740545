/* Where everything is in the window, in points. Derived from the state after each change; input
 * looks things up in it and drawing paints it. */
#ifndef SR_VIEWER_LAYOUT_H
#define SR_VIEWER_LAYOUT_H

#include "viewer/state/actions.h"

/* The least window that holds everything. A smaller one is drawn at a lower density. */
enum { SR_LEAST_WIDTH = 1120, SR_LEAST_HEIGHT = 700 };

typedef enum {
    /* To look at */
    SR_WIDGET_HEADING,
    SR_WIDGET_LABEL,
    SR_WIDGET_HISTOGRAM,
    /* To click */
    SR_WIDGET_BUTTON,
    SR_WIDGET_DEFAULT_BUTTON, /* the one that Enter presses */
    SR_WIDGET_OPTION,
    SR_WIDGET_SLIDER,
    SR_WIDGET_TIME_LINE,
    SR_WIDGET_VALUE, /* of a slider */
    SR_WIDGET_CURVE,
    SR_WIDGET_TEXT_FIELD,
    SR_WIDGET_SCROLL_BAR,
    SR_WIDGET_PLACE,
    SR_WIDGET_PRESET,
    SR_WIDGET_ENTRY,       /* of a folder */
    SR_WIDGET_GROUP,       /* of the card */
    SR_WIDGET_SHOT,        /* of the group at its cursor */
    SR_WIDGET_SHOT_SWITCH, /* each switch follows its cell */
    SR_WIDGET_FRAME,
    SR_WIDGET_FRAME_SWITCH
} sr_widget_kind;

typedef struct {
    sr_widget_kind kind;
    sr_box box;
    const char *label; /* static, or the state's */
    sr_action action;
    sr_control control;
    int index; /* of the option, the frame or the item */
} sr_widget;

/* One view of the picture. Comparing shows two. */
typedef struct {
    sr_box box;
    sr_viewport viewport;
    sr_subject subject, layer;
} sr_pane;

enum { SR_MAX_WIDGETS = 512 };

typedef struct {
    sr_box toolbar, canvas, panel, clip_bar, filmstrip, status_bar;
    sr_box strip_summary, status_text, progress;
    sr_box bursts_heading, singles_heading; /* of the card, where they are in sight */
    sr_box invitation;                      /* where there is nothing to show yet */
    sr_box panel_subject;                   /* on the card: says whose settings these are */
    sr_box banner;                          /* the room for it, of which it may need less */
    sr_box dialog, dialog_text, dialog_list;

    sr_pane panes[2]; /* from left to right */
    int pane_count;
    sr_box divider; /* the part of the split that can be grabbed */

    sr_widget widgets[SR_MAX_WIDGETS]; /* later ones lie on top */
    int widget_count;
    int first_of_dialog;
} sr_layout;

/* Display pixels a point for a window of so many pixels, given what the display would like. */
double sr_layout_density(int width, int height, double preferred);

void sr_layout_resize(sr_state *state, int width, int height, double density);

/* Also fits the state's viewport and filmstrip to the room that they get. */
void sr_layout_build(sr_state *state, sr_layout *layout);

/* What a click there would hit; NULL if nothing. A dialog shuts out all else. */
const sr_widget *sr_layout_widget_at(const sr_layout *layout, sr_point point);
const sr_pane *sr_layout_pane_at(const sr_layout *layout, sr_point point);

/* The part of a slider that its knob travels, or of the curve that its points do. */
sr_box sr_layout_track(const sr_widget *widget);

/* The shot whose thumbnail the widget shows; NULL if there is none. */
const sr_shot *sr_layout_shot_of(const sr_state *state, const sr_widget *widget);

/* What the worker must do for this layout to be filled. */
void sr_layout_orders(const sr_state *state, const sr_layout *layout, sr_orders *orders);

#endif

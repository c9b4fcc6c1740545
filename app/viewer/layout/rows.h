/* Building blocks of the layout. */
#ifndef SR_VIEWER_ROWS_H
#define SR_VIEWER_ROWS_H

#include "viewer/layout/layout.h"

enum { SR_GAP = 6, SR_MARGIN = 12, SR_ROW_HEIGHT = 26, SR_BUTTON_HEIGHT = 22 };

void sr_add_widget(sr_layout *layout, sr_widget widget);

/* These take their room from the left of `row`, or from the right. */
void sr_add_label(sr_layout *layout, sr_box *row, const char *label);
void sr_add_button(sr_layout *layout, sr_box *row, const char *label, sr_action action);
void sr_add_button_at_end(sr_layout *layout, sr_box *row, const char *label, sr_action action);
void sr_add_choice(sr_layout *layout, const sr_state *state, sr_box *row, sr_control control);

/* A labelled slider, choice or field that fills `row`. */
void sr_add_control_row(sr_layout *layout, const sr_state *state, sr_box row, sr_control control);

void sr_layout_panel(const sr_state *state, sr_layout *layout);
void sr_layout_dialog(const sr_state *state, sr_layout *layout);

#endif

/* Building blocks of the layout. */
#ifndef SR_VIEWER_ROWS_H
#define SR_VIEWER_ROWS_H

#include "viewer/layout/layout.h"

enum {
    SR_GAP = 6,
    SR_MARGIN = 12,
    SR_ROW_HEIGHT = 25,
    SR_LABEL_WIDTH = 72,
    SR_BUTTON_HEIGHT = 22,
    SR_SCROLL_BAR_WIDTH = 20
};

void sr_add_widget(sr_layout *layout, sr_widget widget);

/* These take their room from the left of `row`, or from the right. */
void sr_add_button(sr_layout *layout, sr_box *row, const char *label, sr_action action);
void sr_add_button_at_end(sr_layout *layout, sr_box *row, const char *label, sr_action action);
void sr_add_choice(sr_layout *layout, const sr_state *state, sr_box *row, sr_control control);

/* A labelled slider, choice or field that fills `row`. */
void sr_add_control_row(sr_layout *layout, const sr_state *state, sr_box row, sr_control control);

/* The options of a choice under each other, from the top of `rest`. */
void sr_add_option_list(sr_layout *layout, const sr_state *state, sr_box *rest, sr_control control);

/* Those of a choice side by side, filling `room`. */
void sr_add_options(sr_layout *layout, const sr_state *state, sr_box room, sr_control control);

/* Only if the list has more rows than room. */
void sr_add_scroll_bar(sr_layout *layout, const sr_list *list, sr_box box);

#endif

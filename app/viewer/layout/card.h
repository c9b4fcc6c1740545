/* The card: its toolbar, and its groups in rows on the canvas. */
#ifndef SR_VIEWER_LAYOUT_CARD_H
#define SR_VIEWER_LAYOUT_CARD_H

#include "viewer/layout/layout.h"

void sr_layout_card_buttons(sr_layout *layout, sr_box row);
void sr_layout_card(sr_state *state, sr_layout *layout);

#endif

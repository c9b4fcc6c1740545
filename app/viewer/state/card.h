/* Going between a card and its bursts, and following its scan and its merges. */
#ifndef SR_VIEWER_STATE_CARD_H
#define SR_VIEWER_STATE_CARD_H

#include "viewer/state/state.h"

/* Leaves the burst, if one is open. */
void sr_card_show(sr_state *state);

/* The group at the cursor. */
void sr_card_open_burst(sr_state *state);

/* Forgets the card, whose threads have ended. */
void sr_card_forget(sr_state *state);

void sr_card_begin_merging(sr_state *state);
bool sr_card_is_busy(const sr_state *state);

void sr_card_hear(sr_state *state, sr_news *news);

#endif

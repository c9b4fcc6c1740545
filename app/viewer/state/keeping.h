/* Edits belong to their bursts: keeps the state's edit and the catalog in step. A change is made to
 * the open burst or, on the card, to all that are chosen; the panel shows one of those. */
#ifndef SR_VIEWER_STATE_KEEPING_H
#define SR_VIEWER_STATE_KEEPING_H

#include "viewer/state/state.h"

/* The state's edit is what the command line asks for. With `is_exact`, the first burst gets that
 * alone, whatever was kept for it. */
void sr_keeping_start(sr_state *state, bool is_exact);

/* These give the state the edit of the roll that has just opened, or of the card's choice. */
void sr_keeping_follow_roll(sr_state *state);
void sr_keeping_follow_card(sr_state *state);

/* Brings the card's notes up to date: of one group, or of all after they may have changed. */
void sr_keeping_note_group(sr_state *state, const sr_group *group);
void sr_keeping_note_card(sr_state *state);

/* Makes a step of what has changed in the state's edit. */
void sr_keeping_record(sr_state *state);

/* Makes a step of `changes`, and takes them over. */
void sr_keeping_apply(sr_state *state, json_t *changes);

/* `direction` is -1 to undo and 1 to redo. */
void sr_keeping_move(sr_state *state, int direction);

/* The one that is selected on the card. */
void sr_keeping_switch_shot(sr_state *state);

#endif

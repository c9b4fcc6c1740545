/* The thread that merges a card's bursts, as batch does. */
#ifndef SR_VIEWER_WORK_CARD_MERGE_H
#define SR_VIEWER_WORK_CARD_MERGE_H

#include "viewer/work/mailbox.h"

typedef struct sr_card_merger sr_card_merger;

/* Merges the bursts that the state has waiting, each with its own edit. `launched` gives the
 * rest of the options, and `card` is the folder. NULL if there is no memory or thread. */
sr_card_merger *sr_card_merger_start(const sr_state *state, const sr_options *launched,
                                     const char *card, sr_mailbox *mailbox);

void sr_card_merger_cancel(sr_card_merger *merger);

/* Cancels it, and waits for it. Accepts NULL. */
void sr_card_merger_end(sr_card_merger *merger);

#endif

/* The threads that serve one open card. No call here but the last waits for their work. */
#ifndef SR_VIEWER_WORK_CARD_WORKER_H
#define SR_VIEWER_WORK_CARD_WORKER_H

#include "viewer/layout/layout.h"
#include "viewer/work/card_merge.h"
#include "viewer/work/card_scan.h"
#include "viewer/work/covers.h"

typedef struct {
    sr_mailbox mailbox; /* for their news */
    sr_card_scanner scanner;
    sr_covers covers;
    sr_card_merger *merger; /* of the latest merges */
} sr_card_worker;

/* Begins to scan. `wake` is as for sr_worker_start. NULL if there is no memory or thread. */
sr_card_worker *sr_card_worker_start(const sr_options *options, const char *folder,
                                     void (*wake)(void *user), void *user);

/* Asks for the thumbnails that the layout shows. */
void sr_card_worker_order(sr_card_worker *worker, const sr_state *state, const sr_layout *layout);

void sr_card_worker_merge(sr_card_worker *worker, const sr_state *state);

/* The merges if the state has any under way, else the scan. */
void sr_card_worker_cancel(sr_card_worker *worker, const sr_state *state);

/* Accepts NULL. The state's shots are gone after it. */
void sr_card_worker_stop(sr_card_worker *worker);

#endif

/* The thread that calls the library. No call here waits for its work. */
#ifndef SR_VIEWER_WORKER_H
#define SR_VIEWER_WORKER_H

#include "common/options.h"
#include "viewer/state/state.h"
#include "viewer/work/gallery.h"

typedef struct sr_worker sr_worker;

/* `wake` is called on the worker's thread when there is news. NULL if no thread can be had. */
sr_worker *sr_worker_start(const sr_options *options, void (*wake)(void *user), void *user);

/* Cancels whatever is under way, a save too. */
void sr_worker_stop(sr_worker *worker);

sr_gallery *sr_worker_gallery(sr_worker *worker);

/* Orders equal to the last are ignored. */
void sr_worker_order(sr_worker *worker, const sr_orders *orders);

/* Whether all that the last orders wish for is in the gallery. */
bool sr_worker_is_settled(sr_worker *worker);

/* Takes the paths over, and leaves the list empty. */
void sr_worker_open(sr_worker *worker, sr_listing *paths);

/* Lets go of the burst and the device. */
void sr_worker_close(sr_worker *worker);

/* Saves the edit of the last orders. */
void sr_worker_save(sr_worker *worker, const sr_save_target *target);
void sr_worker_cancel_save(sr_worker *worker);

void sr_worker_find_grey(sr_worker *worker, const float camera_rgb[3]);

/* Tells the state all news, in order. */
void sr_worker_deliver(sr_worker *worker, sr_state *state);

#endif

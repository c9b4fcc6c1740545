/* The state, its layout and the worker, kept in step. It needs no window. */
#ifndef SR_VIEWER_SESSION_H
#define SR_VIEWER_SESSION_H

#include "viewer/layout/layout.h"
#include "viewer/work/card_worker.h"
#include "viewer/work/worker.h"

typedef struct {
    sr_options options;
    sr_state state;
    sr_layout layout;
    sr_worker *worker;
    sr_card_worker *card; /* NULL unless a folder is open */
    bool has_told_of_store;
    void (*wake)(void *user);
    void *user;
} sr_session;

/* Begins to open `options->paths`. Edits are kept in `data_folder` or, if that is NULL, until the
 * end. `wake` is as for sr_worker_start. NULL when memory runs out. */
sr_session *sr_session_start(const sr_options *options, const char *data_folder,
                             void (*wake)(void *user), void *user);
void sr_session_end(sr_session *session);

/* Call it after the state has changed or the worker has woken: hears the news, lays out the window,
 * and gives the worker its orders. Returns the state's request, having done the worker's part of
 * it. */
sr_request sr_session_update(sr_session *session);

/* While playing, moves on to the next frame if that is ready. */
void sr_session_play_on(sr_session *session);

#endif

/* What passes between the window's thread and the worker's, under one lock. */
#ifndef SR_VIEWER_MAILBOX_H
#define SR_VIEWER_MAILBOX_H

#include "os/thread.h"
#include "viewer/state/state.h"

/* All that the window has asked for and not yet got. */
typedef struct {
    unsigned serial; /* counts the changes */
    sr_orders orders;
    bool wants_stop;
    bool wants_close; /* before anything is opened */
    sr_listing to_open;
    bool wants_grey;
    float grey[3];
    bool wants_save, save_cancelled;
    sr_orders save_orders;
    sr_save_target target;
} sr_requests;

typedef struct {
    sr_mutex lock;
    sr_condition changed;
    sr_requests requests;
    unsigned settled_serial; /* of the requests whose wishes were last found fulfilled */
    sr_news *oldest, *newest;
    void (*wake)(void *user);
    void *user;
} sr_mailbox;

void sr_mailbox_open(sr_mailbox *mailbox, void (*wake)(void *user), void *user);
void sr_mailbox_close(sr_mailbox *mailbox);

/* The window changes the requests between these two. */
sr_requests *sr_mailbox_begin(sr_mailbox *mailbox);
void sr_mailbox_send(sr_mailbox *mailbox);

/* Waits until the requests are no longer those of `serial`, but at most `seconds` if that is
 * positive. */
void sr_mailbox_wait(sr_mailbox *mailbox, unsigned serial, double seconds);

/* Takes over what the news owns. */
void sr_mailbox_post(sr_mailbox *mailbox, sr_news *news);
void sr_mailbox_post_text(sr_mailbox *mailbox, sr_news_kind kind, const char *text);
void sr_mailbox_post_progress(sr_mailbox *mailbox, sr_news_kind kind, const char *activity,
                              double fraction);

/* Tells the state all news, in order; without a state they are dropped. */
void sr_mailbox_deliver(sr_mailbox *mailbox, sr_state *state);

/* Frees what the news owns. */
void sr_news_clear(sr_news *news);

#endif

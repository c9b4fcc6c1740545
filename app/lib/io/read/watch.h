/* Progress and cancellation for work that many threads share. Any of them may ask whether to go
 * on; only the one that started the watch ever calls the listener. */
#ifndef SR_READ_WATCH_H
#define SR_READ_WATCH_H

#include <stdatomic.h>

#include <superres/types.h>

typedef struct {
    const superres_listener *listener;
    const char *activity; /* "decoding" at first */
    const void *owner;    /* stands for the thread */
    double last_report_ms;
    int total;
    atomic_int done;
    atomic_bool stopped;
} sr_watch;

void sr_watch_start(sr_watch *watch, const superres_listener *listener, int total);

/* Gives SUPERRES_CANCELLED once stopped. Cheap enough to ask for every row. */
superres_status sr_watch_poll(sr_watch *watch, superres_error *error);

typedef superres_status sr_fallible_task(void *user, int index, superres_error *error);

/* sr_parallel_for on at most `lanes` threads at once. Starts nothing after a failure, and gives
 * that of the lowest index. */
superres_status sr_parallel_try(int count, int lanes, sr_fallible_task *task, void *user,
                                superres_error *error);

#endif

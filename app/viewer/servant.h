/* A thread that waits for work, which it finds under the lock. All zero, there is only the lock. */
#ifndef SR_VIEWER_SERVANT_H
#define SR_VIEWER_SERVANT_H

#include "os/thread.h"

typedef struct {
    sr_mutex lock;
    sr_condition changed;
    bool wants_stop;
    sr_os_thread *thread;
    void (*wake)(void *user); /* how the thread tells the window of news */
    void *user;
} sr_servant;

/* These two take and leave the lock held. */
static inline void sr_servant_wait(sr_servant *servant)
{
    sr_condition_wait(&servant->changed, &servant->lock);
}

static inline void sr_servant_call(sr_servant *servant)
{
    sr_condition_wake_all(&servant->changed);
}

/* Sets `wants_stop`, and waits for the thread's end. */
static inline void sr_servant_stop(sr_servant *servant)
{
    sr_lock(&servant->lock);
    servant->wants_stop = true;
    sr_servant_call(servant);
    sr_unlock(&servant->lock);
    if (servant->thread)
        sr_thread_join(servant->thread);
}

#endif

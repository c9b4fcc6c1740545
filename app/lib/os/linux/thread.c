#include "os/thread.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>

/* The initialisers of both are all zeros in glibc. */
_Static_assert(sizeof(sr_mutex) >= sizeof(pthread_mutex_t), "room for a mutex");
_Static_assert(sizeof(sr_condition) >= sizeof(pthread_cond_t), "room for a condition");

/* Locks are held for less time than sleeping takes, and a pool's threads all come at once. */
void sr_lock(sr_mutex *mutex)
{
    enum { TRIES = 2000 };
    for (int tried = 0; tried < TRIES; tried++)
        if (pthread_mutex_trylock((pthread_mutex_t *)mutex) == 0)
            return;
    pthread_mutex_lock((pthread_mutex_t *)mutex);
}

void sr_unlock(sr_mutex *mutex)
{
    pthread_mutex_unlock((pthread_mutex_t *)mutex);
}

void sr_condition_wait(sr_condition *condition, sr_mutex *mutex)
{
    // NOLINTNEXTLINE(bugprone-spuriously-wake-up-functions,cert-con36-c,cert-con54-cpp)
    pthread_cond_wait((pthread_cond_t *)condition, (pthread_mutex_t *)mutex);
}

bool sr_condition_wait_until(sr_condition *condition, sr_mutex *mutex, double deadline_ms)
{
    const int64_t ns = (int64_t)(deadline_ms * 1e6);
    const struct timespec until = {ns / 1000000000, ns % 1000000000};
    return pthread_cond_clockwait((pthread_cond_t *)condition, (pthread_mutex_t *)mutex,
                                  CLOCK_MONOTONIC, &until) == 0;
}

void sr_condition_wake_all(sr_condition *condition)
{
    pthread_cond_broadcast((pthread_cond_t *)condition);
}

struct sr_os_thread {
    pthread_t handle;
};

typedef struct {
    void (*run)(void *user);
    void *user;
} errand;

static void *enter(void *argument)
{
    const errand work = *(errand *)argument;
    free(argument);
    work.run(work.user);
    return NULL;
}

static bool create(pthread_t *handle, errand *work)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, SR_STACK_BYTES);
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const bool created = pthread_create(handle, &attributes, enter, work) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return created;
}

sr_os_thread *sr_thread_start(void (*run)(void *user), void *user)
{
    sr_os_thread *thread = malloc(sizeof *thread);
    errand *work = malloc(sizeof *work);
    if (thread && work) {
        *work = (errand){run, user};
        if (create(&thread->handle, work))
            return thread;
    }
    free(work);
    free(thread);
    return NULL;
}

void sr_thread_join(sr_os_thread *thread)
{
    pthread_join(thread->handle, NULL);
    free(thread);
}

void sr_thread_yield(void)
{
    sched_yield();
}

void sr_thread_detach(sr_os_thread *thread)
{
    pthread_detach(thread->handle);
    free(thread);
}

size_t sr_stack_room(void)
{
    /* Asked once, since for the main thread glibc reads /proc. */
    static _Thread_local bool asked;
    static _Thread_local void *lowest;
    static _Thread_local size_t size;
    pthread_attr_t attributes;
    if (!asked && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &lowest, &size);
        pthread_attr_destroy(&attributes);
    }
    asked = true;
    const size_t room = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)lowest;
    return room < size ? room : 0;
}

int sr_core_count(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

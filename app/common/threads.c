#include "common/threads.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { MAX_THREADS = 64 };

typedef struct {
    atomic_int next;
    int32_t end;
    void (*task)(void *user, int32_t index);
    void *user;
} shared_loop;

static void *take_turns(void *argument)
{
    shared_loop *loop = argument;
    for (int32_t index = loop->next++; index < loop->end; index = loop->next++)
        loop->task(loop->user, index);
    return NULL;
}

void sr_for_each(int32_t begin, int32_t end, int32_t threads,
                 void (*task)(void *user, int32_t index), void *user)
{
    shared_loop loop = {begin, end, task, user};
    pthread_t helpers[MAX_THREADS];
    int32_t started = 0;
    while (started + 1 < threads && started + 1 < end - begin && started < MAX_THREADS &&
           pthread_create(&helpers[started], NULL, take_turns, &loop) == 0)
        started++;
    take_turns(&loop);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
}

int32_t sr_core_count(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void sr_for_rows(int32_t count, void (*task)(void *user, int32_t index), void *user)
{
    enum { ROWS_PER_THREAD = 16 };
    const int32_t worthwhile = (count + ROWS_PER_THREAD - 1) / ROWS_PER_THREAD;
    const int32_t cores = sr_core_count();
    sr_for_each(0, count, worthwhile < cores ? worthwhile : cores, task, user);
}

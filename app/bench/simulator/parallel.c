#include "bench/simulator/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { MAX_HELPERS = 63, INDICES_PER_THREAD = 16 };

typedef struct {
    void (*task)(void *user, int index);
    void *user;
    int count;
    atomic_int next;
} loop;

int sim_core_count(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

static void *take_turns(void *shared)
{
    loop *work = shared;
    for (int i = atomic_fetch_add(&work->next, 1); i < work->count;
         i = atomic_fetch_add(&work->next, 1))
        work->task(work->user, i);
    return NULL;
}

void sim_parallel_for(int count, void (*task)(void *user, int index), void *user)
{
    loop work = {.task = task, .user = user, .count = count};
    pthread_t helpers[MAX_HELPERS];
    const int cores = sim_core_count();
    int started = 0;
    while (started < MAX_HELPERS && started + 1 < cores &&
           (started + 1) * INDICES_PER_THREAD < count &&
           pthread_create(&helpers[started], NULL, take_turns, &work) == 0)
        started++;
    take_turns(&work);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
}

/* Threads for drawing and scoring. The library's own pool is not part of its public API. */
#ifndef SIM_PARALLEL_H
#define SIM_PARALLEL_H

int sim_core_count(void);

/* Calls task(user, i) for each i below `count`, on all cores, and returns when all are done. */
void sim_parallel_for(int count, void (*task)(void *user, int index), void *user);

#endif

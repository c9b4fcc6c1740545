/* Threads, locks and conditions. For loops, see parallel.h. */
#ifndef SR_OS_THREAD_H
#define SR_OS_THREAD_H

#include <stdbool.h>
#include <stddef.h>

/* Both are ready for use when zeroed, and need no clearing away. */
typedef struct {
    void *native[6];
} sr_mutex;

typedef struct {
    void *native[6];
} sr_condition;

void sr_lock(sr_mutex *mutex);
void sr_unlock(sr_mutex *mutex);

/* These let go of `mutex` while they wait, and may return without cause. The second gives false
 * once sr_now_ms() has reached the deadline. */
void sr_condition_wait(sr_condition *condition, sr_mutex *mutex);
bool sr_condition_wait_until(sr_condition *condition, sr_mutex *mutex, double deadline_ms);
void sr_condition_wake_all(sr_condition *condition);

typedef struct sr_os_thread sr_os_thread;

enum { SR_STACK_BYTES = 8 << 20 };

/* The thread has a stack of SR_STACK_BYTES, and takes no signals. NULL on failure. */
sr_os_thread *sr_thread_start(void (*run)(void *user), void *user);

/* Each frees `thread`; the first waits for its end. */
void sr_thread_join(sr_os_thread *thread);
void sr_thread_detach(sr_os_thread *thread);

/* Lets any thread that waits for this core have it. */
void sr_thread_yield(void);

/* Bytes left on the caller's stack; 0 if that cannot be told, as in a coroutine. */
size_t sr_stack_room(void);

/* The cores that this process may use. */
int sr_core_count(void);

#endif

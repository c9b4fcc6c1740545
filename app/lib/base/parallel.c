#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_THREADS = 256,
    /* Waking a thread takes longer than many a kernel runs, so idle threads poll briefly first. */
    POLLS_BEFORE_SLEEP = 20000,
    COPY_CHUNK_BYTES = 256 << 10
};

typedef struct job {
    void (*task)(void *user, int index);
    void *user;
    int count;
    atomic_int next;
    atomic_int helpers; /* pool threads that hold a pointer to this job */
    struct job *older;
} job;

static struct {
    pthread_once_t started;
    pthread_mutex_t lock;
    pthread_cond_t posted, left;
    job *newest;
    atomic_uint generation; /* counts posted jobs */
    int threads;
} pool = {.started = PTHREAD_ONCE_INIT,
          .lock = PTHREAD_MUTEX_INITIALIZER,
          .posted = PTHREAD_COND_INITIALIZER,
          .left = PTHREAD_COND_INITIALIZER};

static void drain(job *work)
{
    for (int i; (i = atomic_fetch_add(&work->next, 1)) < work->count;)
        work->task(work->user, i);
}

static job *unfinished_job(void)
{
    job *work = pool.newest;
    while (work && atomic_load(&work->next) >= work->count)
        work = work->older;
    return work;
}

/* Called, and returns, with the lock held. */
static void await_job(void)
{
    const unsigned seen = atomic_load(&pool.generation);
    pthread_mutex_unlock(&pool.lock);
    for (int poll = 0; poll < POLLS_BEFORE_SLEEP && atomic_load(&pool.generation) == seen; poll++)
        continue;
    pthread_mutex_lock(&pool.lock);
    while (atomic_load(&pool.generation) == seen)
        pthread_cond_wait(&pool.posted, &pool.lock);
}

static void *serve(void *unused)
{
    pthread_mutex_lock(&pool.lock);
    while (true) {
        job *work = unfinished_job();
        if (!work) {
            await_job();
            continue;
        }
        atomic_fetch_add(&work->helpers, 1);
        pthread_mutex_unlock(&pool.lock);
        drain(work);
        pthread_mutex_lock(&pool.lock);
        if (atomic_fetch_sub(&work->helpers, 1) == 1)
            pthread_cond_broadcast(&pool.left);
    }
    return unused;
}

static long wanted_threads(void)
{
    const char *text = getenv("SUPERRES_THREADS");
    const long asked = text ? strtol(text, NULL, 10) : 0;
    cpu_set_t cores;
    if (asked > 0)
        return asked;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

static void start_pool(void)
{
    /* Signals are the business of the caller's threads. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const long wanted = wanted_threads();
    for (pool.threads = 1; pool.threads < wanted && pool.threads < MAX_THREADS; pool.threads++) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, serve, NULL) != 0)
            break;
        pthread_detach(thread);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

int sr_thread_count(void)
{
    pthread_once(&pool.started, start_pool);
    return pool.threads;
}

void sr_parallel_for(int count, void (*task)(void *user, int index), void *user)
{
    job work = {.task = task, .user = user, .count = count};
    if (count < 2 || sr_thread_count() < 2) {
        drain(&work);
        return;
    }
    pthread_mutex_lock(&pool.lock);
    work.older = pool.newest;
    pool.newest = &work;
    atomic_fetch_add(&pool.generation, 1);
    pthread_cond_broadcast(&pool.posted);
    pthread_mutex_unlock(&pool.lock);

    drain(&work);

    for (int poll = 0; poll < POLLS_BEFORE_SLEEP && atomic_load(&work.helpers) > 0; poll++)
        continue;
    pthread_mutex_lock(&pool.lock);
    job **link = &pool.newest;
    while (*link != &work)
        link = &(*link)->older;
    *link = work.older;
    while (atomic_load(&work.helpers) > 0)
        pthread_cond_wait(&pool.left, &pool.lock);
    pthread_mutex_unlock(&pool.lock);
}

typedef struct {
    char *to;
    const char *from;
    size_t to_stride, from_stride, row_bytes;
    int rows, rows_per_chunk;
} copy_job;

static void copy_chunk(void *user, int chunk)
{
    const copy_job *copy = user;
    const int first = chunk * copy->rows_per_chunk;
    for (int y = first; y < first + copy->rows_per_chunk && y < copy->rows; y++)
        memcpy(copy->to + y * copy->to_stride, copy->from + y * copy->from_stride, copy->row_bytes);
}

void sr_parallel_copy(void *to, size_t to_stride, const void *from, size_t from_stride,
                      size_t row_bytes, int rows)
{
    const int per_chunk = (int)(COPY_CHUNK_BYTES / (row_bytes + 1)) + 1;
    copy_job copy = {to, from, to_stride, from_stride, row_bytes, rows, per_chunk};
    sr_parallel_for((rows + per_chunk - 1) / per_chunk, copy_chunk, &copy);
}

#include "os/parallel.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "os/clock.h"
#include "os/thread.h"

enum { MAX_THREADS = 256, COPY_CHUNK_BYTES = 256 << 10 };

/* Waking a thread takes longer than many a kernel or copy runs, so idle threads poll first: through
 * the gaps between kernels, and then, giving way to others, through those in which a GPU works. */
static const double POLLING_MS = 0.1, YIELDING_MS = 5;

typedef struct job {
    sr_task *task;
    void *user;
    atomic_int next;
    int end;
    int most_helpers;
    atomic_int helpers; /* pool threads that hold a pointer to this job */
    struct job *older;
} job;

static struct {
    sr_mutex lock;
    sr_condition posted, left;
    job *newest;
    atomic_uint generation; /* counts posted jobs */
    atomic_int threads;     /* a caller counts as one; 0 until the pool is started */
    atomic_bool has_spare;  /* one more, to stand in for callers with small stacks */
} pool;

static void drain(job *work)
{
    for (int i; (i = atomic_fetch_add(&work->next, 1)) < work->end;)
        work->task(work->user, i);
}

static job *job_wanting_help(void)
{
    job *work = pool.newest;
    while (work && (work->next >= work->end || work->helpers >= work->most_helpers))
        work = work->older;
    return work;
}

/* Called, and returns, with the lock held. */
static void await_job(void)
{
    const unsigned seen = pool.generation;
    sr_unlock(&pool.lock);
    const double start = sr_now_ms();
    double waited = 0;
    while (pool.generation == seen && waited < YIELDING_MS) {
        if (waited > POLLING_MS)
            sr_thread_yield();
        waited = sr_now_ms() - start;
    }
    sr_lock(&pool.lock);
    while (pool.generation == seen)
        sr_condition_wait(&pool.posted, &pool.lock);
}

static void serve(void *unused)
{
    (void)unused;
    sr_lock(&pool.lock);
    while (true) {
        job *work = job_wanting_help();
        if (!work) {
            await_job();
            continue;
        }
        work->helpers++;
        sr_unlock(&pool.lock);
        drain(work);
        sr_lock(&pool.lock);
        if (--work->helpers == 0)
            sr_condition_wake_all(&pool.left);
    }
}

static bool add_thread(void)
{
    sr_os_thread *thread = sr_thread_start(serve, NULL);
    if (thread)
        sr_thread_detach(thread);
    return thread != NULL;
}

static int start_pool(void)
{
    const char *text = getenv("SUPERRES_THREADS");
    const long asked = text ? strtol(text, NULL, 10) : 0;
    const long wanted = asked > 0 ? asked : sr_core_count();
    int threads = 1;
    while (threads < wanted && threads < MAX_THREADS && add_thread())
        threads++;
    return threads;
}

int sr_thread_count(void)
{
    if (!pool.threads) {
        sr_lock(&pool.lock);
        if (!pool.threads)
            pool.threads = start_pool();
        sr_unlock(&pool.lock);
    }
    return pool.threads;
}

static void post(job *work)
{
    sr_lock(&pool.lock);
    work->older = pool.newest;
    pool.newest = work;
    pool.generation++;
    sr_condition_wake_all(&pool.posted);
    sr_unlock(&pool.lock);
}

static void await_end(job *work)
{
    sr_lock(&pool.lock);
    while (work->next < work->end || work->helpers > 0)
        sr_condition_wait(&pool.left, &pool.lock);
    job **link = &pool.newest;
    while (*link != work)
        link = &(*link)->older;
    *link = work->older;
    sr_unlock(&pool.lock);
}

void sr_parallel_range(int begin, int end, int threads, sr_task *task, void *user)
{
    job work = {.task = task, .user = user, .next = begin, .end = end, .most_helpers = threads - 1};
    if (end - begin < 2 || threads < 2 || sr_thread_count() < 2) {
        drain(&work);
        return;
    }
    post(&work);
    drain(&work);
    for (const double until = sr_now_ms() + POLLING_MS; work.helpers > 0 && sr_now_ms() < until;)
        continue;
    await_end(&work);
}

void sr_parallel_for(int count, sr_task *task, void *user)
{
    sr_parallel_range(0, count, sr_thread_count(), task, user);
}

bool sr_parallel_for_deep(int count, sr_task *task, void *user)
{
    if (sr_stack_room() >= SR_STACK_BYTES / 2) {
        sr_parallel_for(count, task, user);
        return true;
    }
    const int threads = sr_thread_count();
    sr_lock(&pool.lock);
    pool.has_spare = pool.has_spare || add_thread();
    sr_unlock(&pool.lock);
    if (!pool.has_spare && threads < 2)
        return false;
    job work = {.task = task, .user = user, .end = count, .most_helpers = threads};
    post(&work);
    await_end(&work);
    return true;
}

static void take_turns(void *work)
{
    drain(work);
}

void sr_side_by_side(int count, sr_task *task, void *user)
{
    job work = {.task = task, .user = user, .end = count};
    sr_os_thread *helpers[MAX_THREADS];
    int started = 0;
    while (started + 1 < count && started < MAX_THREADS &&
           (helpers[started] = sr_thread_start(take_turns, &work)))
        started++;
    drain(&work);
    while (started > 0)
        sr_thread_join(helpers[--started]);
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

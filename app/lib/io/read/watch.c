#include "io/read/watch.h"

#include "base/status.h"
#include "os/clock.h"
#include "os/parallel.h"

enum { REPORT_INTERVAL_MS = 40 };

static _Thread_local char this_thread;

void sr_watch_start(sr_watch *watch, const superres_listener *listener, int total)
{
    *watch = (sr_watch){
        .listener = listener, .activity = "decoding", .owner = &this_thread, .total = total};
}

superres_status sr_watch_poll(sr_watch *watch, superres_error *error)
{
    if (watch->owner == &this_thread && watch->listener && !atomic_load(&watch->stopped)) {
        const double now = sr_now_ms();
        if (now - watch->last_report_ms >= REPORT_INTERVAL_MS) {
            watch->last_report_ms = now;
            const double fraction = (double)atomic_load(&watch->done) / watch->total;
            if (sr_progress(watch->listener, watch->activity, fraction, NULL) != SUPERRES_OK)
                atomic_store(&watch->stopped, true);
        }
    }
    if (atomic_load(&watch->stopped))
        return sr_fail(error, SUPERRES_CANCELLED, "cancelled while %s", watch->activity);
    return SUPERRES_OK;
}

typedef struct {
    sr_fallible_task *task;
    void *user;
    atomic_int next, first_failed; /* the latter starts at the count */
    atomic_flag recording;
    superres_status status;
    superres_error *error;
} attempt;

static void record_failure(attempt *work, int index, superres_status status,
                           const superres_error *error)
{
    while (atomic_flag_test_and_set(&work->recording))
        continue;
    if (index < atomic_load(&work->first_failed)) {
        atomic_store(&work->first_failed, index);
        work->status = status;
        if (work->error)
            *work->error = *error;
    }
    atomic_flag_clear(&work->recording);
}

static void run_lane(void *user, int lane)
{
    (void)lane;
    attempt *work = user;
    superres_error error;
    for (int i; (i = atomic_fetch_add(&work->next, 1)) < atomic_load(&work->first_failed);) {
        const superres_status status = work->task(work->user, i, &error);
        if (status != SUPERRES_OK)
            record_failure(work, i, status, &error);
    }
}

superres_status sr_parallel_try(int count, int lanes, sr_fallible_task *task, void *user,
                                superres_error *error)
{
    attempt work = {task, user, 0, count, ATOMIC_FLAG_INIT, SUPERRES_OK, error};
    sr_parallel_for(count < lanes ? count : lanes, run_lane, &work);
    return work.status;
}

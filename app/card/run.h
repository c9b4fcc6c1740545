/* Merging many bursts on every device at once. */
#ifndef SR_CARD_RUN_H
#define SR_CARD_RUN_H

#include "card/job.h"

/* Any callback may be NULL. All get `base.user`, and come on any thread, several at once. The
 * progress of `base` counts bursts, and cancels by giving false. */
typedef struct sr_run_listener {
    superres_listener base;
    /* Of one job, from when it begins. */
    void (*advanced)(void *user, const sr_job *job, const char *activity, double fraction);
    /* Lends the burst for a report, before its result takes its name. A failure is the job's. */
    superres_status (*merged)(void *user, const sr_job *job, const superres_context *context,
                              const superres_frames *frames, superres_burst *burst,
                              superres_error *error);
    /* The job is merged or has failed, or is skipped since another run has done it. */
    void (*finished)(void *user, const sr_job *job);
} sr_run_listener;

/* Does the jobs that are pending. Fails with DEVICE or MEMORY when no device is left to merge on,
 * and with CANCELLED; some jobs then stay pending. */
superres_status sr_run_jobs(const superres_context_options *devices, sr_job *jobs, int32_t count,
                            const sr_run_listener *listener, superres_error *error);

#endif

/* Merging many bursts on every device at once. */
#ifndef SR_CLI_BATCH_RUN_H
#define SR_CLI_BATCH_RUN_H

#include "cli/batch/card.h"
#include "common/json.h"

typedef enum sr_outcome { SR_PENDING, SR_MERGED, SR_SKIPPED, SR_FAILED, SR_OUTCOMES } sr_outcome;

typedef struct sr_job {
    const sr_group *group;
    char *output;
    sr_options options; /* of the merge command that would do the same */
    json_t *recipe;     /* for its record */
    sr_outcome outcome;
    json_t *report; /* the burst's, or `error` */
} sr_job;

/* Does the jobs that are pending, and prints the outcome of each. Fails with DEVICE or MEMORY when
 * no device is left to merge on, and with CANCELLED; some jobs then stay pending. */
superres_status sr_run_jobs(const sr_options *options, sr_job *jobs, int32_t count,
                            superres_error *error);

/* Makes a folder and those above it. Fails with OUTPUT. */
superres_status sr_make_folders(const char *path, size_t length, superres_error *error);

#endif

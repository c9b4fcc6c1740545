/* One group to be merged: where its result goes, and whether it is due. */
#ifndef SR_CARD_JOB_H
#define SR_CARD_JOB_H

#include "card/record.h"

typedef enum sr_outcome { SR_PENDING, SR_MERGED, SR_SKIPPED, SR_FAILED, SR_OUTCOMES } sr_outcome;

/* It borrows the card with its shots, and the strings of the options, but not the group, which may
 * be split or joined meanwhile. */
typedef struct sr_job {
    sr_group group;
    sr_options options; /* of the merge command that would do the same; `output` is the result */
    sr_outcome outcome;
    const char *why_kept; /* of one that is skipped though its result is not what was asked */
    superres_error error; /* why it failed */
    double seconds;

    const sr_card *card;
    const char *folder; /* of the results */
    bool is_forced;     /* `options` say so only where there is something to force */
    sr_maker maker;
    json_t *recipe;
    sr_finding found; /* at the result's name */
    json_t *stamp;    /* of the file that was there then; NULL for none */
    bool has_claim;
} sr_job;

/* Names the result within the folder `options->output` and looks at what is there, changing
 * nothing. The job is then pending or skipped. Free it whatever the result. Fails with MEMORY. */
superres_status sr_plan_job(const sr_card *card, const sr_group *group, const sr_options *options,
                            sr_maker maker, sr_job *job, superres_error *error);

/* Secures the name of a pending job against other runs. Where one was quicker, the job gets another
 * name or is skipped. Fails with OUTPUT or MEMORY. */
superres_status sr_job_claim(sr_job *job, superres_error *error);

/* Gives `file`, which it frees, the job's name and a record. The job is then merged, or skipped if
 * another run has done it meanwhile. Fails with OUTPUT. */
superres_status sr_job_commit(sr_job *job, superres_pending_file *file, superres_error *error);

/* Gives up the claim of a job that came to nothing. */
void sr_job_release(sr_job *job);

/* The FILE of a frame's name, which may be FILE#N; to be freed. */
char *sr_file_of_frame(const char *name);

void sr_job_free(sr_job *job);

#endif

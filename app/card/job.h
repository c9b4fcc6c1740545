/* One group to be merged: where its result goes, and whether it is due. */
#ifndef SR_CARD_JOB_H
#define SR_CARD_JOB_H

#include "card/card.h"
#include "common/json.h"

typedef enum sr_outcome { SR_PENDING, SR_MERGED, SR_SKIPPED, SR_FAILED, SR_OUTCOMES } sr_outcome;

/* It borrows the card's shots, but not the group, which may be split or joined meanwhile. */
typedef struct sr_job {
    sr_group group;
    sr_options options; /* of the merge command that would do the same; `output` is the result */
    json_t *record;
    sr_outcome outcome;
    superres_error error; /* why it failed */
    double seconds;
} sr_job;

/* Names the result within the folder `options->output` and looks at what is there, changing
 * nothing. The job is then pending, or skipped if its result is done or was edited since; the
 * latter is told to `listener`. Free the job whatever the result. Fails with MEMORY. */
superres_status sr_plan_job(const sr_card *card, const sr_group *group, const sr_options *options,
                            const superres_listener *listener, sr_job *job, superres_error *error);

/* The FILE of a frame's name, which may be FILE#N; to be freed. */
char *sr_file_of_frame(const char *name);

void sr_job_free(sr_job *job);

#endif

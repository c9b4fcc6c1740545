/* A hidden file beside each result holds its recipe and its digest, so that a rerun can skip it and
 * knows whether it could make it again. A record vouches only for the file with that digest, so
 * whatever runs race or are killed, none can lead to the loss of another.
 */
#ifndef SR_CARD_RECORD_H
#define SR_CARD_RECORD_H

#include "card/recipe.h"

/* What was chosen in the viewer cannot be told from a command line, and so is never undone. */
typedef enum sr_maker { SR_BY_BATCH, SR_BY_VIEWER } sr_maker;

/* How a name stands to a recipe, by rising right to it. From SR_RESULT_EARLIER on, the result there
 * is of the same burst. */
typedef enum sr_standing {
    SR_NAME_TAKEN, /* or claimed, for other frames */
    SR_NAME_FREE,
    SR_FILE_UNRECORDED,
    SR_RESULT_EARLIER, /* it cannot be made again, and the recipe asks for another */
    SR_RESULT_MISSING,
    SR_RESULT_DUE,  /* it can be made again, and is out of date */
    SR_RESULT_KEPT, /* it cannot be made again, and stands for what the recipe asks */
    SR_RESULT_CURRENT
} sr_standing;

typedef struct sr_finding {
    sr_standing standing;
    bool has_record;
    bool is_under_way; /* its run has not finished, or was killed */
    sr_maker maker;
    uint64_t replaces;    /* for superres_save_options */
    const char *why_kept; /* a phrase that follows the result's name */
} sr_finding;

/* Changes nothing. */
sr_finding sr_record_check(const char *result, const json_t *recipe);

/* Whether the file at `path` is the result of some batch. */
bool sr_record_exists(const char *path);

/* What a record says of its result. With neither digest, it only claims the name. */
typedef struct sr_voucher {
    sr_maker maker;
    uint64_t digest;
    uint64_t replaces; /* of the result that stands there until this one takes the name */
    bool is_done;      /* the result has its name */
} sr_voucher;

/* A claim is made only where there is no record, and so by one of several runs. Fails with OUTPUT.
 */
superres_status sr_record_write(const char *result, json_t *recipe, sr_voucher voucher,
                                superres_error *error);

void sr_record_remove(const char *result);

#endif

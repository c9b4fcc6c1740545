/* A hidden file beside each result says what it was made from, so that a rerun can skip it and
 * another card leaves it alone. It is written before the result takes its name and completed after,
 * so a kill costs one merge at most.
 */
#ifndef SR_CARD_RECORD_H
#define SR_CARD_RECORD_H

#include "card/card.h"
#include "common/json.h"

/* How what is at a path stands to a burst. From SR_RESULT_DUE on, the name is that burst's. */
typedef enum sr_standing {
    SR_RESULT_ABSENT,
    SR_RESULT_UNRECORDED,
    SR_RESULT_OF_OTHERS, /* made from none of its frames */
    SR_RESULT_DUE,       /* missing, or its settings or some frames have changed */
    SR_RESULT_SUSPECT,   /* likewise, but touched since, and too old to hold a digest */
    SR_RESULT_ALTERED,   /* made from the same, but changed since */
    SR_RESULT_CURRENT
} sr_standing;

/* All that decides the picture of the merge that `options` describe: the settings, and each frame's
 * name, size, time of change and fingerprint. NULL when memory runs out. */
json_t *sr_record_of(const sr_options *options, const sr_group *group);

sr_standing sr_record_check(const char *result, const json_t *record);

/* Whether the file at `path` is the result of some batch. */
bool sr_record_exists(const char *path);

/* Without `is_done`, it only claims the name. Fails with OUTPUT. */
superres_status sr_record_write(const char *result, json_t *record, bool is_done,
                                superres_error *error);

#endif

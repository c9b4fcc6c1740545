/* A hidden file beside each result says what it was made from, so that a rerun can skip it. It is
 * removed before the result is replaced and written after, so a kill costs one merge at most.
 */
#ifndef SR_CLI_BATCH_RECORD_H
#define SR_CLI_BATCH_RECORD_H

#include "common/json.h"
#include "common/options.h"

typedef enum sr_standing {
    SR_RESULT_DUE,     /* missing, or made from other frames or settings */
    SR_RESULT_CURRENT, /* as it was written */
    SR_RESULT_ALTERED  /* made from the same, but changed since */
} sr_standing;

/* All that decides the picture of the merge that `options` describe: the settings, and each frame's
 * name, size and time of change. */
json_t *sr_recipe_of(const sr_options *options);

sr_standing sr_record_check(const char *result, const json_t *recipe);

/* Whether the file at `path` is the result of some batch. */
bool sr_record_exists(const char *path);

void sr_record_remove(const char *result);

/* Fails with OUTPUT. */
superres_status sr_record_write(const char *result, json_t *recipe, superres_error *error);

#endif

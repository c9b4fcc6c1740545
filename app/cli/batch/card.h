/* The pictures below a folder, and the groups that they form. */
#ifndef SR_CLI_BATCH_CARD_H
#define SR_CLI_BATCH_CARD_H

#include "cli/batch/likeness.h"
#include "common/options.h"

/* How a shot differs from an earlier one, in the order in which that is looked at. */
typedef enum sr_difference {
    SR_NO_DIFFERENCE,
    SR_FIRST_IN_FOLDER,
    SR_OTHER_CAMERA,
    SR_OTHER_SIZE,
    SR_OTHER_FORMAT,
    SR_LATER,
    SR_OTHER_SCENE
} sr_difference;

typedef struct sr_shot {
    char *path;
    const char *relative, *name; /* ends of `path`: below the card's folder, and the last part */
    char *problem;               /* why it cannot be read; else NULL */
    bool shares_stem;            /* with another picture of its folder, as a.cr2 and a.dng do */
    superres_frame_info info;
    sr_thumbnail *thumbnail; /* only while grouping */

    int32_t first;            /* index of its group's first shot; -1 if that is not known */
    sr_difference difference; /* of a first shot, from the one before it */
    float likeness; /* to the shot that it follows in its group, or that it differs from */
} sr_shot;

/* A burst, a single shot or an unreadable file. */
typedef struct sr_group {
    const sr_shot *first;
    const char **paths; /* borrowed from the shots */
    int32_t count;
    char reason[512];
} sr_group;

typedef struct sr_card {
    sr_shot *shots; /* by folder, camera, size, format, time and name */
    int32_t shot_count;
    sr_group *groups;
    int32_t group_count;
} sr_card;

/* Reads the headers of the pictures in `folder` and below it, except in `output_folder`, which may
 * be NULL. Fails with INPUT or MEMORY. */
superres_status sr_card_scan(sr_card *card, const char *folder, const char *output_folder,
                             superres_error *error);

/* Finds the groups that begin in the shard's share of the shots, looking at few pictures beyond it.
 * Decodes several at once, within `memory_limit` if that is not 0. Fails with MEMORY. */
superres_status sr_card_group(sr_card *card, sr_shard shard, uint64_t memory_limit,
                              superres_error *error);

/* Accepts a card that is all zero, or whose scan failed. */
void sr_card_free(sr_card *card);

/* From the last dot of the shot's name on; empty without one. */
const char *sr_shot_ending(const sr_shot *shot);

/* Orders shots by their folders. */
int sr_compare_folders(const sr_shot *a, const sr_shot *b);

#endif

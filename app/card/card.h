/* The pictures below a folder, and the groups that they form. Nothing in this folder prints.
 *
 *     sr_card_scan, sr_card_group        then, at will, sr_card_split and sr_card_join
 *     sr_plan_job for each chosen group  (job.h)
 *     sr_run_jobs                        (run.h)
 */
#ifndef SR_CARD_CARD_H
#define SR_CARD_CARD_H

#include "card/likeness.h"
#include "common/options.h"

/* How a shot differs from an earlier one, in the order in which that is looked at. */
typedef enum sr_difference {
    SR_NO_DIFFERENCE,
    SR_FIRST_IN_FOLDER,
    SR_HOLDS_BURST, /* one of the two files has several frames */
    SR_OTHER_CAMERA,
    SR_OTHER_SIZE,
    SR_OTHER_FORMAT,
    SR_LATER,
    SR_OTHER_SCENE,
    SR_PANNED
} sr_difference;

/* One file. */
typedef struct sr_shot {
    char *path;
    const char *relative, *name; /* ends of `path`: below the card's folder, and the last part */
    char *problem;               /* why it cannot be read; else NULL */
    bool shares_stem;            /* with another picture of its folder, as a.cr2 and a.dng do */
    bool is_clip, is_film;       /* a film is a clip that stands for its photo */
    double seconds;              /* of a clip */
    int32_t frame_count;         /* of a clip: as many as it states, or else 2 */
    superres_frame_info info;    /* of its first frame */
    uint64_t fingerprint;        /* of that frame's samples; 0 if it has none */

    /* Grouping's own. A chain is the shots that follow one another; a pan is cut into groups. */
    sr_thumbnail *thumbnail;
    int32_t follows, chain; /* indices of the shot that it follows and of the first; -1: unknown */
    sr_difference difference; /* of a group's first shot, from the one before it */
    float likeness;           /* to the shot that it follows, or that it differs from */
} sr_shot;

/* A burst, a single shot or an unreadable file. */
typedef struct sr_group {
    const sr_shot **shots; /* the card's; the first names the result */
    int32_t count;
    char reason[512];
} sr_group;

typedef struct sr_card {
    sr_shot *shots; /* by folder, camera, size, format, time and name */
    int32_t shot_count;
    sr_group *groups; /* they stay where they are until one is split or joined */
    int32_t group_count;
} sr_card;

/* Any callback may be NULL. All get `base.user`, and all but `found` come on any thread, several at
 * once. A `progress` that gives false cancels. */
typedef struct sr_card_listener {
    superres_listener base;
    /* A group is final, as are its shots but for grouping's own fields. On the caller's thread. */
    void (*found)(void *user, const sr_group *group);
} sr_card_listener;

/* Fails with ARGUMENT if the two are one folder. */
superres_status sr_check_results_folder(const char *card, const char *results,
                                        superres_error *error);

/* Reads the headers of the pictures in `options->paths[0]` and below it, except in the folder
 * `options->output`, if that is given. `card` starts all zero. Fails with ARGUMENT if the two are
 * one folder, and with INPUT, MEMORY or CANCELLED. */
superres_status sr_card_scan(sr_card *card, const sr_options *options,
                             const sr_card_listener *listener, superres_error *error);

/* Finds the groups that begin in the share of --shard, looking at few pictures beyond it. Decodes
 * several at once, within --memory. Fails with MEMORY or CANCELLED; the groups found so far stay.
 */
superres_status sr_card_group(sr_card *card, const sr_options *options,
                              const sr_card_listener *listener, superres_error *error);

/* Makes the shots of a group from the one at `at` on a new group, just after it. False, with
 * nothing changed, if either part would be empty or memory runs out. */
bool sr_card_split(sr_card *card, int32_t group, int32_t at);

/* Moves the shots of the later group into the earlier one; the groups behind it move up. False,
 * with nothing changed, unless these are two groups of stills and there is memory. */
bool sr_card_join(sr_card *card, int32_t group, int32_t other);

/* Accepts a card that is all zero, or whose scan failed. */
void sr_card_free(sr_card *card);

/* More than `count` where a file holds several frames; 0 for an unreadable file. */
int32_t sr_group_frames(const sr_group *group);

#endif

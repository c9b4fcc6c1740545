/* A card as the window knows it: its groups in the order shown, and what was done with them. */
#ifndef SR_VIEWER_STATE_OVERVIEW_H
#define SR_VIEWER_STATE_OVERVIEW_H

#include "card/card.h"
#include "viewer/keep/catalog.h"
#include "viewer/state/list.h"

typedef enum {
    SR_FATE_NONE,
    SR_FATE_WAITING,
    SR_FATE_MERGING,
    SR_FATE_MERGED,
    SR_FATE_ADVISED, /* merged, with advice */
    SR_FATE_SKIPPED,
    SR_FATE_FAILED
} sr_fate;

/* What is known of a shot. From `fate` on, a group has that of its first. */
typedef struct {
    sr_burst_key key; /* that a burst has if this is its first frame; empty until it is needed */
    bool is_off, is_reference;
    json_t *step; /* owned. This and the next three are its group's */
    superres_settings settings;
    superres_clip_options clip;
    const sr_file_set *calibration[SR_CALIBRATIONS];
    sr_fate fate;
    double fraction; /* while it is merging */
    char *message;   /* owned: what came of it; NULL if nothing has */
} sr_shot_note;

typedef struct {
    char name[256];
    sr_card card;        /* the shots are the scan's; the groups are owned */
    sr_shot_note *notes; /* one for each shot */
    int *order;          /* the group that each item of the list is: bursts, then the rest */
    sr_list list;        /* its second part is the rest */
    int frame;           /* selected, in the group at the list's cursor */
} sr_overview;

/* Begins with no groups. False when memory runs out. */
bool sr_overview_start(sr_overview *overview, sr_shot *shots, int count);
void sr_overview_clear(sr_overview *overview);

/* Takes over the group's list of shots, unless memory runs out. */
void sr_overview_add(sr_overview *overview, sr_group *group);

/* NULL unless `item` is one of the list. */
const sr_group *sr_overview_group(const sr_overview *overview, int item);
sr_shot_note *sr_overview_note(const sr_overview *overview, const sr_shot *shot);

/* The item whose settings the panel shows: the cursor's, unless only others are chosen. */
int sr_overview_subject(const sr_overview *overview);

/* Groups that can be read. */
int sr_overview_readable_count(const sr_overview *overview);

/* Whether the item is a burst with a frame switched on and, if that is asked, chosen. */
bool sr_overview_may_merge(const sr_overview *overview, int item, bool only_chosen);
int sr_overview_merge_count(const sr_overview *overview, bool only_chosen);

/* Splits the group at the cursor before the selected frame; joins the chosen groups. */
void sr_overview_split(sr_overview *overview);
void sr_overview_join(sr_overview *overview);

#endif

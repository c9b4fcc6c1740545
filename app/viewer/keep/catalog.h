/* Each burst's history of edits, and the presets, in the user's data folder. */
#ifndef SR_VIEWER_KEEP_CATALOG_H
#define SR_VIEWER_KEEP_CATALOG_H

#include "viewer/keep/step.h"
#include "viewer/keep/store.h"

enum { SR_HISTORY_STEPS = 100 };

/* The name of a burst's file; empty for none. */
typedef struct {
    char text[32];
} sr_burst_key;

typedef struct {
    sr_burst_key key;
    json_t *steps; /* owned; the steps themselves are shared, and never change */
    int current;
} sr_history;

typedef struct {
    sr_store store;
    json_t *asked;   /* the changes that the command line makes to every burst */
    json_t *changed; /* the keys of the bursts that have since been edited, and so have those */
    sr_file_set *file_sets; /* all that any edit has named */
} sr_catalog;

void sr_catalog_clear(sr_catalog *catalog);

/* Of the burst whose first frame is this FILE or FILE#N. Files are renamed and cards are mounted
 * anywhere, so it goes by content and time; by name only where the time is 0, for unknown. */
sr_burst_key sr_burst_key_of(const char *frame, double capture_time);

/* Replaces `history` by the burst's, which has one step at least. */
void sr_history_load(sr_history *history, sr_catalog *catalog, sr_burst_key key);
void sr_history_store(const sr_history *history, sr_catalog *catalog);
void sr_history_clear(sr_history *history);

json_t *sr_history_step(const sr_history *history);
bool sr_history_is_changed_by(const sr_history *history, json_t *changes);

/* Adds a step. What was undone is dropped, as is the oldest step when there are too many. */
void sr_history_add(sr_history *history, json_t *changes);

/* Changes where the user starts from: a step to undo only if there are edits under it. */
void sr_history_begin_with(sr_history *history, json_t *changes);

/* `direction` is -1 to undo and 1 to redo. */
bool sr_history_can_move(const sr_history *history, int direction);

/* A new object of changes by name. */
json_t *sr_catalog_presets(sr_catalog *catalog);

/* Takes over `changes`; NULL removes the preset. */
void sr_catalog_set_preset(sr_catalog *catalog, const char *name, json_t *changes);

#endif

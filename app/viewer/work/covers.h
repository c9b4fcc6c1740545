/* Thumbnails of a card's shots. A thread makes those that are in sight, and a few hundred are kept.
 */
#ifndef SR_VIEWER_WORK_COVERS_H
#define SR_VIEWER_WORK_COVERS_H

#include "card/card.h"
#include "viewer/work/gallery.h"

enum { SR_MOST_WANTED_COVERS = 256, SR_KEPT_COVERS = 320 };

typedef struct {
    const sr_shot *shot;
    sr_plate plate; /* without pixels if the shot cannot be read */
} sr_cover;

typedef struct {
    sr_mutex lock; /* held to read the covers */
    sr_cover kept[SR_KEPT_COVERS];
    const sr_shot *wanted[SR_MOST_WANTED_COVERS];
    int wanted_count, next_to_go;
    bool wants_stop;
    sr_condition changed;
    sr_os_thread *thread;
    void (*wake)(void *user);
    void *user;
} sr_covers;

/* `wake` is called on that thread when a cover is ready. False if there can be no thread. */
bool sr_covers_start(sr_covers *covers, void (*wake)(void *user), void *user);
void sr_covers_stop(sr_covers *covers);

/* Replaces the shots that are wanted, the most urgent first. They must outlive the thread. */
void sr_covers_want(sr_covers *covers, const sr_shot *const *shots, int count);

/* NULL until it is ready. */
const sr_plate *sr_covers_find(const sr_covers *covers, const sr_shot *shot);

#endif

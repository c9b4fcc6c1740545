/* A thread makes the covers that are in sight, and a few hundred are kept. */
#ifndef SR_VIEWER_WORK_COVERS_H
#define SR_VIEWER_WORK_COVERS_H

#include "viewer/servant.h"
#include "viewer/work/cover.h"

enum { SR_MOST_WANTED_COVERS = 256, SR_KEPT_COVERS = 320 };

typedef struct {
    sr_servant servant; /* whose lock is held to read the covers */
    sr_cover kept[SR_KEPT_COVERS];
    sr_cover wanted[SR_MOST_WANTED_COVERS]; /* without plates */
    int wanted_count, next_to_go;
} sr_covers;

/* `wake` is called on that thread when a cover is ready. False if there can be no thread. */
bool sr_covers_start(sr_covers *covers, void (*wake)(void *user), void *user);
void sr_covers_stop(sr_covers *covers);

/* Replaces the covers that are wanted, the most urgent first. Their shots must outlive the thread.
 */
void sr_covers_want(sr_covers *covers, const sr_cover *wanted, int count);

/* NULL until one is ready; it may still have earlier settings. */
const sr_plate *sr_covers_find(const sr_covers *covers, sr_cover wanted);

#endif

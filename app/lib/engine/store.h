/* The frames on the device, with their defects mended: all of them if they fit, else windows of a
 * few at a time. */
#ifndef SR_ENGINE_STORE_H
#define SR_ENGINE_STORE_H

#include "base/source.h"
#include "engine/device.h"
#include "engine/workspace.h"

enum { SR_RING_SLOTS = 3 };

/* What a frame's samples were found to mean. All zero for what its file says. */
typedef struct {
    float white;   /* samples from this on are clipped */
    float stretch; /* the value of the file's white */
    bool is_recoded;
    sr_recoding recoding;
} sr_levels;

typedef struct {
    sr_device *device;
    sr_workspace *workspace;
    const sr_source *source;
    const sr_mosaic *mosaic;

    bool resident;
    bool *loaded;          /* [frame]: it is whole on the device */
    sr_levels *levels;     /* [frame] */
    sr_defect_map defects; /* no words: nothing is mended */
    char *memory;
    size_t bytes, used;
    sr_block ring; /* pinned staging for uploads */
    sr_mark ring_free[SR_RING_SLOTS];
    int ring_next;
} sr_store;

/* Bytes that a window of this size takes in the store. */
size_t sr_window_bytes(const sr_mosaic *mosaic, int width, int height);

/* Lets later windows take the place of those fetched so far. */
void sr_store_clear(sr_store *store);

bool sr_store_has_room(const sr_store *store, superres_rect rect);

/* The same, were the store cleared first. */
bool sr_store_could_hold(const sr_store *store, superres_rect rect);

/* The most rows of each of `frames` frames that can be fetched at once. */
int sr_store_rows(const sr_store *store, int frames);

/* Makes at least the part of `rect` that is within the frame readable by later launches. Its values
 * will be divided by `exposure`. Fails where the store has no room. */
superres_status sr_store_fetch(sr_store *store, int index, float exposure, superres_rect rect,
                               sr_raw *raw, superres_error *error);

/* Holds for all later fetches. */
void sr_store_set_levels(sr_store *store, int index, const sr_levels *levels);

/* Mends these sites from now on, also in the frames that are on the device already. A map without
 * words undoes that. */
void sr_store_mend(sr_store *store, sr_defect_map defects);

#endif

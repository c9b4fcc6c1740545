/* The inside of superres_frames. */
#ifndef SR_READ_LIST_H
#define SR_READ_LIST_H

#include "io/read/entry.h"

struct superres_frames {
    superres_listener listener;
    sr_entry *entries;
    int count, capacity;
    sr_file spill; /* its descriptor is negative until it is needed */
    uint64_t spill_bytes;
    struct sr_calibration *calibration; /* io/calibrate's; NULL for none */
    bool skips_repeats;
    bool knows_of_copy; /* and has told of it */
    bool has_sought_film;
};

/* Frees all but the calibration. */
void sr_frames_free(superres_frames *frames);

/* Takes over `entry`, also on failure. Tells of a frame that is there already. */
superres_status sr_frames_append(superres_frames *frames, sr_entry *entry, superres_error *error);
void sr_frames_remove(superres_frames *frames, int index);

/* Host memory that decoded samples take. */
uint64_t sr_frames_held_bytes(const superres_frames *frames);

/* Warns of the caveats of the frames from `first` on, once for each kind. */
void sr_frames_tell_caveats(const superres_frames *frames, int first);

/* Whether `skip_bad` covers this failure. */
static inline bool sr_is_fault_of_file(superres_status status)
{
    return status == SUPERRES_ERROR_INPUT || status == SUPERRES_ERROR_UNSUPPORTED;
}

void sr_tell_skipped(const superres_frames *frames, const superres_error *cause);
superres_status sr_check_index(const superres_frames *frames, int index, superres_error *error);

/* Whether the frames themselves form a burst. */
superres_status sr_check_burst(const superres_frames *frames, superres_error *error);

/* Refuses `entry`, which is a `role` to `model`, unless they agree as the frames of a burst do. */
superres_status sr_check_alike(const sr_entry *entry, const char *role, const sr_entry *model,
                               superres_error *error);

/* Decodes within `budget` bytes, of which `kept` may stay taken; the rest goes to the spill. */
superres_status sr_decode_within(superres_frames *frames, uint64_t budget, uint64_t kept,
                                 bool skip_bad, superres_error *error);

/* The frames that were there count as not decoded. */
void sr_frames_drop_spill(superres_frames *frames);

#endif

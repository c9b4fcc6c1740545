/* Everything that the user can change about the result, and the history of those changes. */
#ifndef SR_VIEWER_EDIT_H
#define SR_VIEWER_EDIT_H

#include "common/options.h"
#include "os/folder.h"

enum { SR_EDIT_MAX_FRAMES = 10000, SR_HISTORY_STEPS = 100, SR_CALIBRATIONS = SUPERRES_BIAS + 1 };

/* Up to SR_MOST_LISTED_PATHS files or folders. It never changes, and outlives every thread. */
typedef struct sr_file_set {
    sr_listing files;
    struct sr_file_set *older;
} sr_file_set;

typedef struct {
    superres_settings settings;
    const sr_file_set *calibration[SR_CALIBRATIONS]; /* by superres_calibration; NULL for none */
    uint8_t switched_off[SR_EDIT_MAX_FRAMES / 8];    /* a bit for each frame */
} sr_edit;

/* The earliest stage that differs between two edits; each one implies those before it here. */
typedef enum {
    SR_CHANGE_NONE,
    SR_CHANGE_FRAMING, /* scale and crop */
    SR_CHANGE_LOOK,    /* colour and tone */
    SR_CHANGE_MERGE,
    SR_CHANGE_ALIGNMENT,
    SR_CHANGE_CALIBRATION
} sr_change;

sr_change sr_edit_change(const sr_edit *a, const sr_edit *b);

/* Of denoising and sharpening. */
bool sr_edit_same_strengths(const sr_edit *a, const sr_edit *b);

/* All frames on, and none named as the reference. */
void sr_edit_forget_frames(sr_edit *edit);

/* Sets their settings and calibration frames. */
void sr_edit_into_options(const sr_edit *edit, sr_options *options);

bool sr_edit_frame_is_on(const sr_edit *edit, int frame);
void sr_edit_switch_frame(sr_edit *edit, int frame, bool on);

/* The amount of sharpening that applies, with SUPERRES_AUTO resolved. */
float sr_edit_sharpening(const sr_edit *edit);

typedef struct {
    sr_edit steps[SR_HISTORY_STEPS];
    int count, current;
} sr_history;

void sr_history_start(sr_history *history, const sr_edit *edit);

/* Adds a step unless nothing changed. What was undone is dropped, as is the oldest step when full.
 */
void sr_history_record(sr_history *history, const sr_edit *edit);

/* `direction` is -1 to undo and 1 to redo. */
bool sr_history_can_move(const sr_history *history, int direction);
void sr_history_move(sr_history *history, int direction, sr_edit *edit);

#endif

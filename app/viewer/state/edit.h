/* Everything that the user can change about the result. */
#ifndef SR_VIEWER_EDIT_H
#define SR_VIEWER_EDIT_H

#include "common/options.h"
#include "os/folder.h"

enum { SR_EDIT_MAX_FRAMES = 10000, SR_CALIBRATIONS = SUPERRES_BIAS + 1 };

/* Up to SR_MOST_LISTED_PATHS files or folders. It never changes, and outlives every thread. */
typedef struct sr_file_set {
    sr_listing files;
    struct sr_file_set *older;
} sr_file_set;

/* The set of these files among `*sets`, to which it is added if it is new. Empties `files`. NULL if
 * they are too many. */
const sr_file_set *sr_file_set_of(sr_file_set **sets, sr_listing *files);
void sr_file_sets_free(sr_file_set *sets);

typedef struct {
    superres_settings settings;
    superres_clip_options clip;                      /* only the moment and the number of frames */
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
    SR_CHANGE_CALIBRATION,
    SR_CHANGE_CLIP
} sr_change;

sr_edit sr_edit_default(superres_color color);

sr_change sr_edit_change(const sr_edit *a, const sr_edit *b);

/* Of what shapes any frame's camera colour: straightening, lens and look. */
bool sr_edit_same_geometry(const sr_edit *a, const sr_edit *b);

/* Of those, denoising and sharpening. */
bool sr_edit_same_strengths(const sr_edit *a, const sr_edit *b);

/* What decides which frames are taken of a clip. */
superres_clip_options sr_edit_stretch(const sr_edit *edit);
bool sr_edit_has_stretch(const sr_edit *edit, superres_clip_options stretch);

/* Sets their settings and calibration frames. */
void sr_edit_into_options(const sr_edit *edit, sr_options *options);

bool sr_edit_frame_is_on(const sr_edit *edit, int frame);
void sr_edit_switch_frame(sr_edit *edit, int frame, bool on);

/* Without the crop, and for sRGB. */
superres_settings sr_screen_settings(superres_settings settings);

/* The amount of sharpening that applies, with SUPERRES_AUTO resolved. */
float sr_edit_sharpening(const sr_edit *edit);

#endif

/* The dark, flat and bias frames of a list of frames, and what they do to its samples. */
#ifndef SR_CALIBRATE_CALIBRATION_H
#define SR_CALIBRATE_CALIBRATION_H

#include "io/calibrate/master.h"

enum { SR_CALIBRATION_KINDS = 3 };

/* Arrays go by superres_calibration. */
typedef struct sr_calibration {
    superres_frames *lists[SR_CALIBRATION_KINDS]; /* NULL where there are none */
    bool is_stacked;
    sr_master masters[SR_CALIBRATION_KINDS]; /* levels, but for the flat's gains */
    float dark_level, bias_level;            /* their means, in shares of white */
    sr_shading shading;
} sr_calibration;

/* The next three need frames that have a calibration. */

/* Refuses, by name, those that do not fit the frames. */
superres_status sr_check_calibration(const superres_frames *frames, superres_error *error);

/* Makes the masters of checked frames, once, and warns of those that fit badly. Masters stay in
 * memory if they take little of `budget` bytes. */
superres_status sr_stack_calibration(superres_frames *frames, uint64_t budget,
                                     superres_error *error);

/* Gives decoded frames the flat's shading and the dark's share and noise, once each. */
superres_status sr_adopt_calibration(superres_frames *frames, superres_error *error);

/* Both accept NULL. */
uint64_t sr_calibration_bytes(const sr_calibration *calibration);
void sr_calibration_free(sr_calibration *calibration);

/* Corrects a region of a frame in place. Its black and white stay, and clipped stays clipped. */
superres_status sr_apply_calibration(const superres_frames *frames, int index, superres_rect region,
                                     uint16_t *samples, size_t stride, superres_error *error);

#endif

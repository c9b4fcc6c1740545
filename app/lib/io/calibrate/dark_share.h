/* Dark current doubles with a few degrees, so darks of the burst's own time may still hold too much
 * or too little of it. The warm pixels of each frame tell. */
#ifndef SR_CALIBRATE_DARK_SHARE_H
#define SR_CALIBRATE_DARK_SHARE_H

#include "io/calibrate/calibration.h"

/* How many times the dark's excess over the bias a frame should hold, by its tags. */
float sr_stated_dark_share(const sr_calibration *calibration, const superres_frame_info *info);

/* The same by its samples; the stated share unless they clearly say otherwise. */
superres_status sr_measure_dark_share(const superres_frames *frames, int index, float *share,
                                      superres_error *error);

#endif

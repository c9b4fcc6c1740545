/* The list of frames, as the rest of the library sees it. */
#ifndef SR_IO_FRAMES_H
#define SR_IO_FRAMES_H

#include "base/source.h"

/* Valid until the list changes; its samples and levels only after superres_frames_decode. */
sr_source sr_frames_source(const superres_frames *frames);

/* The name of the frame or calibration frame that is this file; NULL if there is none. */
const char *sr_frames_input_at(const superres_frames *frames, const char *path);

#endif

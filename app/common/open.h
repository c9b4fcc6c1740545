/* From options to the library's objects, the same way for every command. */
#ifndef SR_COMMON_OPEN_H
#define SR_COMMON_OPEN_H

#include "common/options.h"

/* Reads the headers of `options->paths`, of --reference if it is not among them, and of the
 * calibration frames, and checks that they form a burst. `*frames` is the caller's to destroy, also
 * after a failure. */
superres_status sr_open_frames(const sr_options *options, const superres_listener *listener,
                               superres_frames **frames, superres_error *error);

/* Decodes them as --memory and --skip-bad say, and gives the settings with the index of
 * --reference, or else of --at. A bad reference fails with INPUT whatever may be skipped. */
superres_status sr_decode_frames(const sr_options *options, superres_frames *frames,
                                 superres_settings *settings, superres_error *error);

#endif

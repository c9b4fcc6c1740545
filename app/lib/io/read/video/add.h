/* Putting the frames of clips into a list. */
#ifndef SR_VIDEO_ADD_H
#define SR_VIDEO_ADD_H

#include <superres/clips.h>

#include "io/read/list.h"

/* Adds frame `index` of the clip that the file is or has, or with -1 the stretch that `options` ask
 * for. `still` is the file's entry, or NULL for a video. Sets `has_clip`, and without one adds
 * nothing. A failure names the file. */
superres_status sr_add_clip(superres_frames *frames, const char *path, const sr_entry *still,
                            int index, const superres_clip_options *options, bool *has_clip,
                            superres_error *error);

/* Tells that frame `index` has a film, if it has, once for a list. */
void sr_tell_of_film(superres_frames *frames, int index);

#endif

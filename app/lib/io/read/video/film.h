/* The film of a photo: within a Motion Photo's file, or beside a Live Photo's. */
#ifndef SR_VIDEO_FILM_H
#define SR_VIDEO_FILM_H

#include "io/read/video/clip.h"

/* Leaves `*film` NULL if `still`, a photo's entry, has none. Release it whatever the result. */
superres_status sr_open_film(const sr_entry *still, const superres_listener *listener,
                             sr_clip **film, superres_error *error);

/* Whether the file is a Live Photo's film, with its still beside it. */
bool sr_is_live_film(const char *path);

#endif

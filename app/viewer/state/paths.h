/* Paths as a user types them. */
#ifndef SR_VIEWER_STATE_PATHS_H
#define SR_VIEWER_STATE_PATHS_H

#include "os/folder.h"
#include "os/path.h"

enum { SR_PATH_BYTES = 4096 };

/* Where `typed` leads from `folder`, with a leading ~ for the home folder. Empty if that is too
 * long. */
void sr_resolve_path(const char *folder, const char *typed, char path[SR_PATH_BYTES]);

/* The same from the working folder; without links and dots, if it exists. */
void sr_full_path(const char *typed, char path[SR_PATH_BYTES]);

/* By its ending alone, which is quick. */
bool sr_is_named_as_video(const char *path);
bool sr_is_named_as_input(const char *path);

#endif

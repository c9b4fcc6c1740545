/* A frame as a burst of its own. */
#ifndef SR_VIEWER_WORK_LONE_H
#define SR_VIEWER_WORK_LONE_H

#include "viewer/state/edit.h"

typedef struct {
    superres_frames *frames;
    superres_burst *burst; /* NULL unless it is open */
} sr_lone;

/* Replaces what `lone` held by one frame, calibrated as the edit says. `listener` may be NULL; it
 * hears of progress alone, since the whole burst has told of the rest. */
superres_status sr_lone_open(sr_lone *lone, superres_context *context, const char *path,
                             const sr_edit *edit, const superres_listener *listener,
                             superres_error *error);
void sr_lone_close(sr_lone *lone);

#endif

/* Gives plates the colours that the screen shows. */
#ifndef SR_VIEWER_DEVELOP_H
#define SR_VIEWER_DEVELOP_H

#include "viewer/work/studio.h"

/* The plates change all at once, so that no patchwork is ever seen. */
superres_status sr_develop_plates(sr_studio *studio, sr_subject subject, sr_plate *const *plates,
                                  int count);

/* These develop what is stale, and set `*changed` if anything was. */
superres_status sr_develop_wish(sr_studio *studio, sr_wish wish, double density, bool *changed);
superres_status sr_develop_thumbnails(sr_studio *studio, bool *changed);

#endif

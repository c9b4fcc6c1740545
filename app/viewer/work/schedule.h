/* Decides what the worker does next, and does it. */
#ifndef SR_VIEWER_SCHEDULE_H
#define SR_VIEWER_SCHEDULE_H

#include "common/options.h"
#include "viewer/work/gallery.h"
#include "viewer/work/mailbox.h"

/* Serves the mailbox until it asks for a stop. */
void sr_schedule_run(const sr_options *options, sr_mailbox *mailbox, sr_gallery *gallery);

#endif

/* Each frame's figures, its worth and its streak. */
#ifndef SR_VIEWER_WORK_WEIGH_H
#define SR_VIEWER_WORK_WEIGH_H

#include "viewer/work/studio.h"

/* Takes a pass over all frames. `*reports` is the caller's to free, also after a failure. */
superres_status sr_weigh_roll(sr_studio *studio, sr_weighing **reports);

#endif

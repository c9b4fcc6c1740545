/* Small pictures of frames, binned straight from their samples. */
#ifndef SR_VIEWER_WORK_THUMBNAIL_H
#define SR_VIEWER_WORK_THUMBNAIL_H

#include "viewer/work/gallery.h"
#include <superres/frames.h>

/* Upright and in camera colour. A failure leaves no plate. */
superres_status sr_bin_frame(const superres_frames *frames, int frame, int longest_side,
                             sr_plate *plate, superres_error *error);

#endif

/* The colour pattern of a burst's frames. */
#ifndef SR_ENGINE_PATTERN_H
#define SR_ENGINE_PATTERN_H

#include "kernels/mosaic.h"
#include <superres/frames.h>

sr_mosaic sr_mosaic_of(const superres_frame_info *info);

bool sr_is_bayer(const sr_mosaic *mosaic);

/* Of all samples. */
float sr_share_of_color(const sr_mosaic *mosaic, int color);

#endif

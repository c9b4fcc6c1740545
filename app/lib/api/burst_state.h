/* What the two halves of the burst's API share. */
#ifndef SR_API_BURST_STATE_H
#define SR_API_BURST_STATE_H

#include "pipeline/merge.h"
#include "render/geometry.h"

struct superres_burst {
    const superres_frames *frames;
    sr_merge merge;
};

superres_status sr_check_frame_index(const superres_burst *burst, int32_t index,
                                     superres_error *error);

sr_geometry sr_burst_geometry(const superres_burst *burst, bool upright);

#endif

/* What the two halves of the burst's API share. */
#ifndef SR_API_BURST_STATE_H
#define SR_API_BURST_STATE_H

#include "pipeline/merge.h"
#include "render/geometry.h"

struct superres_burst {
    const superres_frames *frames;
    sr_merge merge;
    int last_reference; /* that was chosen automatically */
};

superres_status sr_check_frame_index(const superres_burst *burst, int32_t index,
                                     superres_error *error);

/* Chooses the reference, if that is still to do: it gives the orientation, crop and warp. */
superres_status sr_burst_geometry(superres_burst *burst, bool upright, sr_geometry *geometry,
                                  superres_error *error);

#endif

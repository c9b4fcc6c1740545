/* What the writers need of a burst beyond the public calls. */
#ifndef SR_API_BURST_H
#define SR_API_BURST_H

#include <superres/burst.h>

#include "color/transform.h"

const superres_frames *sr_burst_frames(const superres_burst *burst);

/* What the colour of the output is worked out from; the burst owns the pixels. */
superres_status sr_burst_scene(superres_burst *burst, sr_scene *scene, superres_error *error);

/* As superres_burst_stream, but in sensor orientation, in camera colour times `gain`, as RGB16. */
superres_status sr_burst_stream_raw(superres_burst *burst, float gain, superres_band_sink sink,
                                    void *user, superres_error *error);

#endif

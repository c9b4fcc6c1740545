/* What the writers need of a burst beyond the public calls. */
#ifndef SR_API_BURST_H
#define SR_API_BURST_H

#include <superres/burst.h>

const superres_frames *sr_burst_frames(const superres_burst *burst);

/* As superres_burst_stream, but in sensor orientation, in camera colour times `gain`, as RGB16. */
superres_status sr_burst_stream_raw(superres_burst *burst, float gain, superres_band_sink sink,
                                    void *user, superres_error *error);

#endif

/* From flat frames to gains. */
#ifndef SR_CALIBRATE_FLAT_H
#define SR_CALIBRATE_FLAT_H

#include "io/calibrate/stack.h"

/* The scales that make the middle of this frame SR_RATIO_ONE in every colour, so that neither the
 * lamp's colour nor its drift matters. Fails with INPUT if the frame is black or clipped. */
superres_status sr_measure_flat(const superres_frames *flats, int index, float bias_level,
                                sr_codes_per_white *scales, superres_error *error);

/* Turns a stacked flat, which is in memory, into the gains that undo it. Their smooth part goes to
 * `shading`, to be applied after the merge, so that noise and clipping stay uniform before it. The
 * master keeps the rest: dust, and each site's own sensitivity. */
superres_status sr_split_flat(sr_master *flat, const superres_frame_info *layout,
                              sr_shading *shading, superres_error *error);

/* Puts that smooth part, which lies over the sensor, in the place of a frame's own shading, which
 * lies over the picture after its lens warp. */
superres_status sr_adopt_shading(const sr_shading *flat, sr_frame *frame, superres_error *error);

#endif

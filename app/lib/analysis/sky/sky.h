/* A sky that turns behind the ground, from a tripod, a tracking mount or the hand. */
#ifndef SR_ANALYSIS_SKY_SKY_H
#define SR_ANALYSIS_SKY_SKY_H

#include "analysis/findings.h"

size_t sr_sky_scratch_bytes(const sr_mosaic *mosaic);

/* Gives sky and ground a flow each, where that explains the frames better than their own, and the
 * tracks that part them, both on the device; `frames` then get the ground's `motion`. `share` is
 * the part of the picture that follows the sky; if it is 0, nothing has changed. A long exposure
 * gets the ground's flow throughout. Needs the flow and the noise. */
superres_status sr_part_sky(sr_engine *engine, const sr_analysis *analysis, superres_mode mode,
                            sr_frame_state *frames, float *share, superres_error *error);

#endif

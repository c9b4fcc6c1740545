/* A sky that turns behind still ground, or any layer that drifts as a whole before a tripod. */
#ifndef SR_ANALYSIS_SKY_H
#define SR_ANALYSIS_SKY_H

#include "analysis/findings.h"

size_t sr_sky_scratch_bytes(const sr_mosaic *mosaic);

/* Where the burst has two such layers, gives each node the flow of its own, and each block both as
 * its tracks; the frames' `motion` is then none. Needs the flow and the noise. */
superres_status sr_part_sky(sr_engine *engine, sr_analysis *analysis, bool *parted,
                            superres_error *error);

#endif

/* Flickering light and a rolling shutter leave bands, as far across the picture as that light
 * falls. */
#ifndef SR_ANALYSIS_BANDING_H
#define SR_ANALYSIS_BANDING_H

#include "analysis/findings.h"

/* Turns the readings that alignment left into gains. */
superres_status sr_even_out_bands(sr_engine *engine, const sr_analysis *analysis,
                                  sr_banding *banding, superres_error *error);

#endif

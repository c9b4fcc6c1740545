/* The lens's colour fringes, measured on the reference. */
#ifndef SR_ANALYSIS_FRINGES_H
#define SR_ANALYSIS_FRINGES_H

#include "analysis/findings.h"

/* Fills the fringes' flows, each as far as it lessens colour on edges that it was not fitted to.
 * Gives the greater of those two shares. */
superres_status sr_measure_fringes(sr_engine *engine, const sr_analysis *analysis, float *share,
                                   superres_error *error);

#endif

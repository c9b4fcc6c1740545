/* The lens's colour fringes, measured on the reference. */
#ifndef SR_ANALYSIS_FRINGES_H
#define SR_ANALYSIS_FRINGES_H

#include "analysis/findings.h"

/* Fills the fringes' flows, and sets `has_fringes`. */
superres_status sr_measure_fringes(sr_engine *engine, sr_analysis *analysis, superres_error *error);

#endif

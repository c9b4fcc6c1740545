/* Whether a frame shows the same scene as another, however blurred it is. */
#ifndef SR_ANALYSIS_LIKENESS_H
#define SR_ANALYSIS_LIKENESS_H

#include "analysis/motion/pyramid.h"

/* Whether the batch's frame `slot`, moved by `motion`, shows another scene than the reference. */
superres_status sr_is_unrelated(sr_engine *engine, const sr_pyramid *reference,
                                const sr_pyramid *frames, int slot, const sr_motion *motion,
                                bool *unrelated, superres_error *error);

#endif

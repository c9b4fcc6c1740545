/* Whether a frame shows the same scene as another, however blurred it is. */
#ifndef SR_ANALYSIS_LIKENESS_H
#define SR_ANALYSIS_LIKENESS_H

#include "analysis/motion/pyramid.h"

/* Of the batch's frame `slot`, moved by `motion`, against the reference: the correlation of the
 * steps between the squares of a coarse grid. 0 where they hardly overlap. */
superres_status sr_measure_likeness(sr_engine *engine, const sr_pyramid *reference,
                                    const sr_pyramid *frames, int slot, const sr_motion *motion,
                                    float *likeness, superres_error *error);

#endif

/* What crops that no streak was fitted to say of the frames' blur. Only the sizes of their spectra
 * count, which misalignment does not touch. */
#ifndef SR_ANALYSIS_WITNESS_H
#define SR_ANALYSIS_WITNESS_H

#include "analysis/merit.h"
#include "analysis/shake/transfer.h"
#include "analysis/streaks.h"

/* Each small crop of each frame votes on whether one scene explains all frames better under
 * `streaks`, which are in the order of the zone's frames. Overwrites the frames' `power`. */
void sr_try_streaks(sr_zone_crops *zone, const sr_streak *streaks, sr_trial *trial);

/* 1 where a frame's crop is far sharper than the reference's in every direction, -1 where it is far
 * softer, and else 0. Shake spares one direction, and defocus none. */
int sr_compare_focus(const sr_zone_crops *zone, int frame, int crop);

#endif

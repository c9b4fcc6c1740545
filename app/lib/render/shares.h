#ifndef SR_RENDER_SHARES_H
#define SR_RENDER_SHARES_H

#include "render/pass.h"

/* Runs rejection over the whole sensor, and fills `shares` with each frame's mean weight. */
superres_status sr_measure_shares(const sr_pass *pass, float *shares, superres_error *error);

/* The same from a few small regions, for a large sensor. */
superres_status sr_sample_shares(const sr_pass *pass, float *shares, superres_error *error);

#endif

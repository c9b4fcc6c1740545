/* The noise that a merge keeps: all that a mean of the frames has with `denoise` at 0, and at 1
 * some in brightness in the shadows of a noisy burst. */
#ifndef SR_RENDER_GRAIN_H
#define SR_RENDER_GRAIN_H

#include "render/pass.h"

enum { SR_REGRAIN_REACH = (SR_GRAIN_REACH + SR_MISFIT_REACH) / 2 };

/* Changes the wanted roots, and uses up the readings. `misfits` is three spare planes of cells. */
void sr_restore_grain(const sr_pass *pass, sr_scope scope, sr_planes readings, sr_planes misfits,
                      sr_planes roots);

#endif

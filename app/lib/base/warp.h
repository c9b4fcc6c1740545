/* A frame's lens warp, as the kernels take it. */
#ifndef SR_BASE_WARP_H
#define SR_BASE_WARP_H

#include <math.h>
#include <string.h>

#include "base/frame.h"
#include "kernels/resample.h"

/* Its radius is 0 if there is none. */
static inline sr_lens_warp sr_warp_of(const sr_frame *frame)
{
    sr_lens_warp warp = {0};
    if (!frame->warp.present)
        return warp;
    const float right = (float)frame->info.width - 1, bottom = (float)frame->info.height - 1;
    warp.center_x = frame->warp.center_x * right;
    warp.center_y = frame->warp.center_y * bottom;
    warp.radius = hypotf(fmaxf(warp.center_x, right - warp.center_x),
                         fmaxf(warp.center_y, bottom - warp.center_y));
    for (int color = 0; color < 3; color++) {
        sr_lens_terms *terms = &warp.colors[color];
        memcpy(terms->radial, frame->warp.radial[color], sizeof terms->radial);
        memcpy(terms->tangential, frame->warp.tangential[color], sizeof terms->tangential);
    }
    return warp;
}

#endif

/* The mean and the maximum: what moved, laid over the solved picture. */
#ifndef SR_RENDER_LONG_EXPOSURE_H
#define SR_RENDER_LONG_EXPOSURE_H

#include "render/model.h"
#include "render/warp.h"

enum { SR_EXPOSE_REACH = 1 + SR_PILE_REACH + SR_APPRAISE_REACH + SR_TRAIL_REACH + SR_BLEND_REACH };

typedef struct {
    sr_warping warping;
    sr_planes pile, verdict;
} sr_piling;

sr_piling sr_lay_out_piling(sr_arena *arena, superres_rect area);

/* Changes the wanted roots, which must be those of an ordinary merge. */
superres_status sr_expose_long(const sr_pass *pass, sr_scope scope, const sr_piling *piling,
                               sr_planes roots, superres_error *error);

#endif

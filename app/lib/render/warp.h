/* Demosaiced frames on the reference's pixels, for the modes that compare whole pictures. */
#ifndef SR_RENDER_WARP_H
#define SR_RENDER_WARP_H

#include "analysis/demosaic.h"
#include "render/pass.h"

/* Pixels around a region's area that can be warped too; the first is a whole run. */
enum { SR_WARP_RIM_X = SR_NODE_STEP, SR_WARP_RIM_Y = 16 };

typedef struct {
    superres_rect area; /* the region's; its corner is the origin of `warped` */
    sr_planes warped;
    sr_planes solved; /* only a long exposure has it; see sr_warp_frame_args */
    sr_view source;   /* only the size of its area counts */
} sr_warping;

sr_warping sr_lay_out_warping(sr_arena *arena, superres_rect area);

/* Fills at least `part`, in the region's coordinates. */
superres_status sr_warp_part(const sr_pass *pass, const sr_warping *warping, int index,
                             superres_rect part, superres_error *error);

#endif

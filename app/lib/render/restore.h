/* Where the reference is itself shaken: sharpens the model by deconvolving all frames at once. */
#ifndef SR_RENDER_RESTORE_H
#define SR_RENDER_RESTORE_H

#include "render/region.h"

/* The part of the model that is restored for a region's area. What lies beyond stays blurred, and
 * its pull fades on the way in. */
superres_rect sr_restored_area(superres_rect area);

/* The points of `rect`, and the whole runs around them that reading at a place needs. */
static inline superres_rect sr_around_places(superres_rect rect)
{
    enum { RUN = 32 };
    return (superres_rect){rect.x - RUN, rect.y - SR_PLACE_REACH, rect.width + 2 * RUN,
                           rect.height + 2 * SR_PLACE_REACH};
}

/* Three planes over those. */
sr_planes sr_lay_out_around_places(sr_arena *arena, int width, int height);

/* Leaves the arena as it was: all that is placed later is idle meanwhile. */
void sr_lay_out_restoring(sr_workload workload, sr_arena *arena, sr_region *region);

superres_status sr_restore_model(const sr_pass *pass, const sr_region *region,
                                 superres_error *error);

#endif

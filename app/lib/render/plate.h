/* The median: the frames are held against the background, instead of against the reference. */
#ifndef SR_RENDER_PLATE_H
#define SR_RENDER_PLATE_H

#include "render/model.h"
#include "render/warp.h"

typedef struct {
    sr_warping warping;
    sr_planes ballots, plate;
} sr_voting;

sr_voting sr_lay_out_voting(sr_arena *arena, superres_rect area, int frames);

/* The vote's result for each patch, which outlasts the solve. */
sr_planes sr_lay_out_outcome(sr_arena *arena, superres_rect area);

/* Replaces the model wherever the reference does not show the background. */
superres_status sr_make_plate(const sr_pass *pass, const sr_voting *voting, sr_planes outcome,
                              const sr_model *model, superres_error *error);

/* After the solve: the plate itself goes into the roots wherever no frames agreed. */
void sr_lay_plate(const sr_pass *pass, sr_scope scope, sr_planes outcome, const sr_model *model,
                  sr_planes roots);

#endif

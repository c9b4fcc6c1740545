/* One piece of pass 2: a part of the sensor, the margins that its steps need, and their buffers. */
#ifndef SR_RENDER_REGION_H
#define SR_RENDER_REGION_H

#include "render/bin.h"
#include "render/blur.h"
#include "render/descent.h"
#include "render/learned.h"
#include "render/long_exposure.h"
#include "render/plate.h"
#include "render/shifts.h"
#include "render/solve.h"
#include "render/weigh.h"

/* One round of the loop. The corner of the model's area is the origin of all its planes. */
typedef struct {
    sr_model model; /* as the round finds it */
    sr_schedule schedule;
    int batch; /* frames at a time */
    sr_shifting shifting;
    sr_blurring blurring;
    sr_taken taken;
    sr_descent descent;
    sr_weighing weighing;
    sr_binning binning;
    sr_solving solving;
} sr_round;

/* What makes the first model. */
typedef struct {
    sr_view view;
    sr_warping warping;
    sr_voting voting;
    sr_planes outcome;
} sr_seeding;

/* What follows the last round, in its coordinates; without rounds, in the model's. */
typedef struct {
    sr_scope corrected, grained, exposed, sharpened;
    sr_correction correction;
    sr_planes misfits;
    sr_piling piling;
    sr_planes values, sharp;
} sr_finishing;

typedef struct {
    sr_seeding seeding;
    sr_model model;
    sr_round rounds[SR_MOST_ROUNDS];
    sr_finishing finishing;
} sr_region;

/* What the arena gives out afterwards may be used while the finished picture is developed. */
void sr_lay_out_region(const sr_plan *plan, sr_arena *arena, superres_rect wanted,
                       sr_region *region);

/* The pass for one region: without the dense flow, where that would change nothing. */
sr_pass sr_pass_within(const sr_pass *pass, superres_rect wanted);

/* The part of the reference that the frames are read for. */
superres_rect sr_area_read(const sr_round *round);

/* Whether the store has room for each frame's part of the region. */
bool sr_region_fits_store(const sr_pass *pass, const sr_region *region);

#endif

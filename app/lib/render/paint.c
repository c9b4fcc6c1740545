#include "render/paint.h"

#include <math.h>

#include "engine/pattern.h"
#include "render/develop.h"
#include "render/gather.h"
#include "render/grain.h"
#include "render/long_exposure.h"
#include "render/plate.h"
#include "render/rehearsal.h"
#include "render/sharpen.h"
#include "render/solve.h"
#include "render/unshake.h"
#include "render/weigh.h"

/* Pixels that resampling reads around a position. */
enum { RESAMPLE_REACH = 3 };

static float fringe_share(const sr_analysis *analysis, const sr_painting *p)
{
    return analysis->has_fringes ? sr_min(p->sharpen, 1) : 0;
}

bool sr_is_demosaic(const sr_pass *pass)
{
    return sr_frames_used(pass->analysis) == 1 && pass->method.quality != SUPERRES_QUALITY_BEST &&
           (sr_is_bayer(&pass->engine->mosaic) || pass->engine->mosaic.planes == 3);
}

static bool keeps_sums(const sr_painting *p)
{
    return p->subject == SR_PAINT_LAYER && p->layer == SUPERRES_LAYER_SAMPLES;
}

/* The part of the sensor that a tile is painted from. */
static superres_rect tile_source(const sr_pass *pass, const sr_painting *p, superres_rect tile)
{
    sr_engine *engine = pass->engine;
    superres_rect r = sr_under_grid(&p->geometry, sr_to_grid(&p->geometry, tile), 0);
    if (p->subject == SR_PAINT_ALIGNED_FRAME)
        r = sr_follow_flow(pass->analysis, p->frame, r);
    const int left = sr_iclamp(r.x, 0, engine->mosaic.width - 1);
    const int top = sr_iclamp(r.y, 0, engine->mosaic.height - 1);
    return sr_grown(sr_rect_between(left, top,
                                    sr_iclamp(r.x + r.width, left + 1, engine->mosaic.width),
                                    sr_iclamp(r.y + r.height, top + 1, engine->mosaic.height)),
                    RESAMPLE_REACH);
}

static sr_planes lay_out_tile(const sr_pass *pass, const sr_painting *p, superres_rect tile,
                              sr_arena *arena, sr_region *region)
{
    const superres_rect source = tile_source(pass, p, tile);
    sr_workload workload = sr_workload_of(pass);
    const sr_region measured = sr_lay_out_region(workload, &(sr_arena){0}, source, false);
    /* The dense flow changes nothing where the smooth one fits. */
    if (workload.restless && !sr_part_is_restless(pass->analysis, measured.area))
        workload.restless = workload.rehearses = false;
    *region = sr_lay_out_region(workload, arena, source, keeps_sums(p));
    return sr_lay_out_grid(arena, &p->geometry, tile);
}

bool sr_tile_fits(const sr_pass *pass, const sr_painting *p, superres_rect tile, size_t spare)
{
    sr_arena arena = {0};
    sr_region region;
    lay_out_tile(pass, p, tile, &arena, &region);
    return arena.peak + spare <= pass->engine->scratch_bytes && sr_region_fits_store(pass, &region);
}

static superres_status solve_region(const sr_pass *pass, const sr_painting *p,
                                    const sr_region *region, superres_error *error)
{
    /* What stood still in a long exposure is merged as ever. */
    sr_pass still = *pass;
    if (sr_is_long_exposure(pass->method.mode))
        still.method.mode = SUPERRES_MODE_MERGE;
    sr_region drafted = *region;
    SR_TRY(sr_rehearse(pass, region, error));
    SR_TRY(sr_solve_draft(pass, &drafted, error));
    SR_TRY(sr_gather_cells(&still, &drafted, fringe_share(pass->analysis, p), error));
    drafted.solved_rim += sr_grain_reach(pass);
    SR_TRY(sr_solve(&still, &drafted, error));
    sr_restore_grain(pass, region, sr_wanted_points(region, 2, region->solved_rim));
    return SUPERRES_OK;
}

static superres_status make_merge(const sr_pass *pass, const sr_painting *p,
                                  const sr_region *region, bool solved, sr_sensor_picture *made,
                                  superres_error *error)
{
    sr_engine *engine = pass->engine;
    const sr_analysis *analysis = pass->analysis;
    if (!solved)
        SR_TRY(solve_region(pass, p, region, error));
    if (!solved && sr_is_long_exposure(pass->method.mode))
        SR_TRY(sr_expose_long(pass, region, error));
    if (!solved && pass->method.mode == SUPERRES_MODE_MEDIAN)
        sr_lay_plate(pass, region);
    *p->solved = (sr_solved){engine->scratch_claims, region->wanted,
                             fringe_share(pass->analysis, p), region->cut};

    /* At scale 1 this is the mean of each 2 x 2 pixels. */
    const float spread = (float)fmax(1 / p->geometry.scale - 0.5, 0);
    sr_unroot_args args = {.roots = region->roots,
                           .values = region->values,
                           .top = region->area.y,
                           .pedestal = sr_pedestal(analysis),
                           .spread = spread};
    if (analysis->has_bands)
        args.bands = (sr_bands){analysis->bands.gains + analysis->count * analysis->bands.count,
                                analysis->bands.count};
    sr_enter_stage(&engine->device, SR_STAGE_DEVELOP);
    sr_launch(&engine->device, SR_KERNEL_unroot, &args,
              sr_range_of(sr_wanted_points(region, 2, SR_SHARPEN_REACH), 3), 8);
    made->planes = region->values;
    made->density = 2;
    made->phase = 0.5f - spread;
    return SUPERRES_OK;
}

static superres_status make_layer(const sr_pass *pass, const sr_painting *p,
                                  const sr_region *region, superres_error *error)
{
    const sr_analysis *analysis = pass->analysis;
    const bool shows_frame = p->layer == SUPERRES_LAYER_FLOW || p->layer == SUPERRES_LAYER_MASK;
    sr_show_layer_args args = {
        .to = region->view.rgb,
        .flow = analysis->flow,
        .dense = region->shifting.dense,
        .pose = sr_pose_of(&analysis->frames[shows_frame ? p->frame : analysis->reference].motion,
                           &pass->engine->mosaic),
        .layer = (int32_t)p->layer,
        .frame = p->frame,
        .left = region->area.x,
        .top = region->area.y};
    int one = 1;
    switch (p->layer) {
    case SUPERRES_LAYER_FLOW:
    case SUPERRES_LAYER_MASK:
        SR_TRY(sr_rehearse(pass, region, error));
        SR_TRY(sr_begin_weighing(pass, region, error));
        SR_TRY(sr_weigh_frames(pass, region, &p->frame, &one, error));
        args.from = region->masks;
        break;
    case SUPERRES_LAYER_SAMPLES:
        SR_TRY(sr_rehearse(pass, region, error));
        SR_TRY(sr_gather_sums(pass, region, error));
        args.from = region->sums;
        break;
    case SUPERRES_LAYER_STEERING:
    case SUPERRES_LAYER_CLIPPING:
        SR_TRY(solve_region(pass, p, region, error));
        args.from = p->layer == SUPERRES_LAYER_STEERING ? region->prior : region->roots;
        for (int color = 0; color < 3; color++)
            args.clipped_roots[color] = sqrtf(
                0.97f * analysis->headroom * analysis->balance[color] + sr_pedestal(analysis));
        break;
    }
    sr_enter_stage(&pass->engine->device, SR_STAGE_DEVELOP);
    sr_launch(&pass->engine->device, SR_KERNEL_show_layer, &args,
              sr_range_of(sr_wanted_points(region, 1, 0), 3), 8);
    return SUPERRES_OK;
}

static bool same_rect(superres_rect a, superres_rect b)
{
    return sr_contains(a, b) && sr_contains(b, a);
}

superres_status sr_paint_tile(const sr_pass *pass, const sr_painting *p, superres_rect tile,
                              char *pixels, size_t stride, superres_error *error)
{
    sr_engine *engine = pass->engine;
    const sr_analysis *analysis = pass->analysis;
    const bool untouched = p->solved->claim != 0 && p->solved->claim == engine->scratch_claims;
    sr_arena arena = sr_claim_scratch(engine);
    sr_region region;
    const sr_planes room = lay_out_tile(pass, p, tile, &arena, &region);
    if (p->cut_early)
        region.cut =
            sr_min(analysis->balance[0], sr_min(analysis->balance[1], analysis->balance[2]));
    const bool solved = untouched && same_rect(p->solved->wanted, region.wanted) &&
                        p->solved->fringe_share == fringe_share(pass->analysis, p) &&
                        p->solved->cut == region.cut;

    sr_sensor_picture made = {region.view.rgb, region.area, region.wanted, 1, 0, region.cut};
    if (p->subject == SR_PAINT_LAYER)
        SR_TRY(make_layer(pass, p, &region, error));
    else if (p->subject != SR_PAINT_MERGE)
        SR_TRY(sr_demosaic(engine, analysis, &region.view, p->frame, region.cut, error));
    else if (sr_is_demosaic(pass))
        SR_TRY(sr_demosaic(engine, analysis, &region.view, analysis->reference, region.cut, error));
    else
        SR_TRY(make_merge(pass, p, &region, solved, &made, error));

    sr_enter_stage(&engine->device, SR_STAGE_DEVELOP);
    if (p->sharpen > 0) {
        /* The cells have served, so their memory takes the result. */
        sr_undo_blur(pass, made.planes, region.cells, sr_wanted_points(&region, made.density, 0),
                     made.density, p->sharpen);
        made.planes = region.cells;
    }
    sr_develop_tile(pass, p, made, room, (sr_canvas){tile, pixels, stride});
    return SUPERRES_OK;
}

#include "render/paint.h"

#include <math.h>

#include "engine/pattern.h"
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

/* Three planes over a region: sensor position p is point density * (p - corner) + phase. */
typedef struct {
    sr_planes planes;
    int density;
    float phase;
} picture;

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
    const superres_rect grid = sr_to_grid(&p->geometry, tile);
    const superres_rect source = tile_source(pass, p, tile);
    sr_workload workload = sr_workload_of(pass);
    const sr_region measured = sr_lay_out_region(workload, &(sr_arena){0}, source, false);
    /* The dense flow changes nothing where the smooth one fits. */
    if (workload.restless && !sr_part_is_restless(pass->analysis, measured.area))
        workload.restless = workload.rehearses = false;
    *region = sr_lay_out_region(workload, arena, source, keeps_sums(p));
    return sr_arena_planes(arena, sr_round_up(grid.width, 32), grid.height, 0, 3);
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
                                  const sr_region *region, bool solved, picture *made,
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
    *made = (picture){region->values, 2, 0.5f - spread};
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

/* The picture on the tile's part of the grid; as it is, where the two coincide. */
static sr_planes onto_grid(const sr_pass *pass, const sr_painting *p, const sr_region *region,
                           picture from, superres_rect grid, sr_planes room)
{
    const sr_geometry *g = &p->geometry;
    const int left = from.density * region->area.x, top = from.density * region->area.y;
    const bool aligned = p->subject == SR_PAINT_ALIGNED_FRAME;
    if (g->warp.radius == 0 && !aligned && g->scale == from.density) {
        from.planes.origin = sr_at(&from.planes, from.density * g->crop.x - left + grid.x,
                                   from.density * g->crop.y - top + grid.y, 0);
        return from.planes;
    }
    const superres_rect valid = sr_wanted_points(region, from.density, 0);
    const sr_resample_args args = {.from = from.planes,
                                   .to = room,
                                   .warp = g->warp,
                                   .flow = aligned ? pass->analysis->flow : (sr_flow){0},
                                   .frame = p->frame,
                                   .first_x = grid.x,
                                   .first_y = grid.y,
                                   .origin_x = (float)sr_grid_origin(g, g->crop.x),
                                   .origin_y = (float)sr_grid_origin(g, g->crop.y),
                                   .step = (float)(1 / g->scale),
                                   .left = left,
                                   .top = top,
                                   .density = (float)from.density,
                                   .phase = from.phase,
                                   .x0 = valid.x,
                                   .y0 = valid.y,
                                   .x1 = valid.x + valid.width,
                                   .y1 = valid.y + valid.height,
                                   .nearest = p->subject == SR_PAINT_LAYER};
    sr_launch(&pass->engine->device, SR_KERNEL_resample, &args,
              sr_extent(sr_round_up(grid.width, 32), grid.height, 3), 8);
    return room;
}

void sr_set_develop_color(sr_develop_args *args, const sr_color_transform *color,
                          const float gains[3])
{
    args->color = *color;
    for (int c = 0; c < 3; c++)
        args->gains[c] = gains[c] * (color->is_camera ? color->gain : 1);
}

static void develop(const sr_pass *pass, const sr_painting *p, sr_planes from, superres_rect tile,
                    sr_develop_args *args)
{
    sr_engine *engine = pass->engine;
    const sr_analysis *analysis = pass->analysis;
    const sr_geometry *g = &p->geometry;
    const superres_rect grid = sr_to_grid(g, tile);
    const int first_x = g->flip_x ? grid.width - 1 : 0, first_y = g->flip_y ? grid.height - 1 : 0;
    const int sign_x = g->flip_x ? -1 : 1, sign_y = g->flip_y ? -1 : 1;
    args->from = sr_at(&from, first_x, first_y, 0);
    args->step_x = g->transposed ? sign_y * from.stride : sign_x;
    args->step_y = g->transposed ? sign_x : sign_y * from.stride;
    args->step_color = from.plane;
    args->format = (int32_t)p->format;

    float gains[3] = {1, 1, 1};
    const sr_shading *shading = &sr_frame_of(engine, analysis->reference)->shading;
    for (int c = 0; c < 3 && p->subject != SR_PAINT_LAYER; c++)
        gains[c] = (p->subject == SR_PAINT_FRAME ? analysis->frames[p->frame].exposure : 1) /
                   analysis->balance[c];
    sr_set_develop_color(args, &p->color, gains);
    if (shading->gains && p->subject != SR_PAINT_LAYER) {
        args->shading =
            (sr_shading_map){p->shading, {.columns = shading->columns, .rows = shading->rows}};
        sr_place_on_sensor(g, &engine->mosaic, tile.x, tile.y, 1, &args->shading.placement);
    }
    args->tone = p->tone;
    sr_place_on_sensor(g, &engine->mosaic, tile.x, tile.y, 1, &args->tone.placement);
    sr_launch(&engine->device, SR_KERNEL_develop, args, sr_extent(tile.width, tile.height, 1),
              12 + (double)superres_pixel_size(p->format));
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

    picture made = {region.view.rgb, 1, 0};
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
    sr_develop_args args = {
        .to = pixels, .to_stride = (int64_t)stride, .cut = p->cut_early ? region.cut : 0};
    develop(pass, p, onto_grid(pass, p, &region, made, sr_to_grid(&p->geometry, tile), room), tile,
            &args);
    return SUPERRES_OK;
}

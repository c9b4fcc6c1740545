#include "render/paint.h"

#include "render/finish.h"
#include "render/layers.h"
#include "render/loop.h"

/* Pixels that resampling reads around a position. */
enum { RESAMPLE_REACH = 3 };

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

typedef struct {
    sr_pass pass;
    sr_region region;
    sr_planes grid;
} tile_work;

static void lay_out_tile(const sr_pass *pass, const sr_painting *p, superres_rect tile,
                         sr_arena *arena, tile_work *work)
{
    const superres_rect source = tile_source(pass, p, tile);
    work->pass = sr_pass_within(pass, source);
    sr_lay_out_region(&work->pass.plan, arena, source, &work->region);
    work->grid = sr_lay_out_grid(arena, &p->geometry, tile);
}

bool sr_tile_fits(const sr_pass *pass, const sr_painting *p, superres_rect tile, size_t spare)
{
    sr_arena arena = {0};
    tile_work work;
    lay_out_tile(pass, p, tile, &arena, &work);
    return arena.peak + spare <= pass->engine->scratch_bytes &&
           sr_region_fits_store(&work.pass, &work.region);
}

/* Unless the scratch memory still holds it from its claim `before`. */
static superres_status solve(const tile_work *work, sr_solved *solved, uint64_t before,
                             superres_error *error)
{
    const sr_pass *pass = &work->pass;
    const sr_solved now = {pass->engine->scratch_claims, work->region.finishing.sharpened.wanted,
                           pass->plan.fringe_share, pass->plan.learned_sharpen, pass->plan.cut};
    const bool is_kept =
        solved->claim != 0 && solved->claim == before && sr_contains(solved->wanted, now.wanted) &&
        sr_contains(now.wanted, solved->wanted) && solved->fringe_share == now.fringe_share &&
        solved->learned_sharpen == now.learned_sharpen && solved->cut == now.cut;
    if (!is_kept) {
        SR_TRY(sr_run_loop(pass, &work->region, error));
        SR_TRY(sr_finish_roots(pass, &work->region, error));
    }
    *solved = now;
    return SUPERRES_OK;
}

superres_status sr_paint_tile(const sr_pass *pass, const sr_painting *p, sr_canvas canvas,
                              superres_error *error)
{
    const uint64_t before = pass->engine->scratch_claims;
    sr_arena arena = sr_claim_scratch(pass->engine);
    tile_work work;
    lay_out_tile(pass, p, canvas.tile, &arena, &work);
    sr_sensor_picture made = sr_model_picture(&work.region);
    if (p->subject == SR_PAINT_MERGE) {
        SR_TRY(solve(&work, p->solved, before, error));
        made = sr_finished_picture(&work.pass, &work.region, p->geometry.scale);
    } else if (p->subject == SR_PAINT_LAYER) {
        SR_TRY(sr_draw_layer(&work.pass, &work.region, p->layer, p->frame, error));
    } else {
        SR_TRY(sr_demosaic(pass->engine, pass->analysis, &work.region.seeding.view, p->frame,
                           pass->plan.cut, error));
    }
    sr_enter_stage(&pass->engine->device, SR_STAGE_DEVELOP);
    sr_develop_tile(pass, p, made, work.grid, canvas);
    return SUPERRES_OK;
}

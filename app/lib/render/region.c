#include "render/region.h"

#include <float.h>

#include "render/restore.h"
#include "render/take.h"
#include "render/unshake.h"

/* Pixels: the solve's rim, what steering and the start read beyond that, and rejection's reach. */
enum {
    SOLVE_RIM = 28, /* cells */
    MARGIN = (SOLVE_RIM + SR_STEER_REACH + SR_START_REACH + SR_DEFRINGE_REACH + 2) / 2 +
             SR_REJECT_REACH * SR_PATCH
};

sr_workload sr_workload_of(const sr_pass *pass)
{
    const sr_engine *engine = pass->engine;
    sr_workload workload = {.frames = engine->source.count,
                            .planes = engine->mosaic.planes,
                            .resident = engine->store.resident,
                            .quality = pass->method.quality,
                            .mode = pass->method.mode,
                            .restless = pass->method.mode == SUPERRES_MODE_MERGE &&
                                        sr_burst_is_restless(pass->analysis)};
    sr_plan_unshaking(pass, &workload);
    workload.rehearses = workload.restless && pass->method.rehearses;
    return workload;
}

static void lay_out_gathering(sr_workload workload, sr_arena *arena, sr_region *r, bool keep_sums)
{
    const int width = r->area.width, height = r->area.height, planes = workload.planes;
    const int columns = width / SR_PATCH, rows = height / SR_PATCH;
    if (workload.restless)
        r->shifting = sr_lay_out_shifts(arena, r->shifting, r->batch);
    r->taken = sr_lay_out_taken(arena, width, height, planes, r->batch);
    r->excess = sr_arena_planes(arena, columns, rows, 0, SR_EXCESS_PLANES * r->batch);
    r->guide = sr_arena_planes(arena, columns, rows, 0, SR_GUIDE_PLANES);
    r->masks = sr_arena_planes(arena, columns, rows, 0, r->batch);
    r->weights = sr_arena_planes(arena, columns, rows, 0, r->batch);
    if (keep_sums || workload.frames > r->batch || !workload.resident)
        r->sums = sr_arena_planes(arena, width, height, 0, SR_SLOTS * SR_SUMS);
    if (workload.shaken)
        sr_lay_out_unshaking(workload, arena, r);
}

static void lay_out_mode(sr_workload workload, sr_arena *arena, sr_region *r)
{
    const int width = r->area.width, height = r->area.height;
    const int columns = width / SR_PATCH, rows = height / SR_PATCH;
    if (workload.mode != SUPERRES_MODE_MERGE)
        r->warping = sr_lay_out_warping(arena, r->area);
    if (sr_is_long_exposure(workload.mode)) {
        r->pile = sr_arena_planes(arena, width, height, 0, SR_PILE_PLANES);
        r->verdict = sr_arena_planes(arena, width, height, 0, SR_VERDICT_PLANES);
    } else if (workload.mode == SUPERRES_MODE_MEDIAN) {
        r->ballots = sr_arena_planes(arena, columns, rows, 1 + SR_VOTE_REACH,
                                     SR_BALLOT_PLANES * sr_imin(workload.frames, SR_MOST_VOTERS));
        r->plate = sr_arena_planes(arena, width, height, SR_VIEW_RIM, SR_WARPED_PLANES);
    }
}

sr_region sr_lay_out_region(sr_workload workload, sr_arena *arena, superres_rect wanted,
                            bool keep_sums)
{
    const int piled = sr_is_long_exposure(workload.mode)
                          ? 1 + SR_PILE_REACH + SR_APPRAISE_REACH + SR_TRAIL_REACH + SR_BLEND_REACH
                          : 0;
    const int extra = piled + (workload.quality == SUPERRES_QUALITY_BEST ? SR_BEST_MARGIN : 0);
    const superres_rect grown = sr_grown(wanted, MARGIN + extra + sr_unshake_margin(workload));
    sr_region r = {.wanted = wanted,
                   .solve_rim = SOLVE_RIM + 2 * extra,
                   .solved_rim = SR_SHARPEN_REACH + 1 + 2 * piled,
                   .cut = FLT_MAX,
                   .area = sr_rect_between(sr_round_down(grown.x, SR_NODE_STEP),
                                           sr_round_down(grown.y, SR_PATCH),
                                           sr_round_up(grown.x + grown.width, SR_NODE_STEP),
                                           sr_round_up(grown.y + grown.height, SR_PATCH)),
                   .batch = sr_imin(workload.frames, SR_BATCH)};
    const int width = r.area.width, height = r.area.height;
    if (workload.restless)
        r.shifting = sr_lay_out_guide(arena, sr_grown(r.area, SR_SHIFT_MARGIN), r.batch);
    r.rehearses = workload.rehearses;
    r.rehearsal_arena = *arena;
    if (r.rehearses) {
        sr_lay_out_rehearsal(workload, arena, &r);
        arena->used = r.rehearsal_arena.used;
    }
    r.roots = sr_arena_planes(arena, 2 * width, 2 * height, 0, 4);
    const superres_rect shifted = sr_grown(r.area, workload.restless ? SR_SHIFT_MARGIN : 0);
    r.surround = sr_lay_out_view(arena, sr_union(shifted, sr_model_area(workload, r.area)));
    r.view = sr_part_of_view(&r.surround, r.area);
    if (workload.restores)
        sr_lay_out_restoring(workload, arena, &r);
    if (workload.mode == SUPERRES_MODE_MEDIAN)
        r.outcome =
            sr_arena_planes(arena, width / SR_PATCH, height / SR_PATCH, 1, SR_OUTCOME_PLANES);
    const size_t unsolved = arena->used;
    const superres_rect around = r.surround.area;
    r.mending = sr_lay_out_warping(
        arena, sr_rect_between(sr_round_down(around.x, SR_NODE_STEP), around.y,
                               sr_round_up(around.x + around.width, SR_NODE_STEP),
                               around.y + around.height));
    arena->used = unsolved;
    lay_out_mode(workload, arena, &r);
    arena->used = unsolved;
    r.cells = sr_arena_planes(arena, 2 * width, 2 * height, 0, SR_CELL_PLANES);

    const size_t shared = arena->used;
    lay_out_gathering(workload, arena, &r, keep_sums);
    arena->used = shared;
    r.readings = sr_arena_planes(arena, 2 * width, 2 * height, 0, 3);
    r.bounds = sr_arena_planes(arena, 2 * width, 2 * height, 0, 1);
    r.previous = r.cells;
    r.prior = r.cells.origin ? sr_planes_from(r.cells, 0, 0, 3) : r.cells;
    arena->used = shared;
    r.values = sr_arena_planes(arena, 2 * width, 2 * height, 0, 3);
    return r;
}

sr_region sr_lay_out_rehearsal(sr_workload workload, sr_arena *arena, const sr_region *region)
{
    workload.rehearses = workload.drafts = false;
    workload.quality = SUPERRES_QUALITY_FAST;
    return sr_lay_out_region(workload, arena, sr_grown(region->shifting.area, SR_EXPECT_REACH),
                             false);
}

bool sr_region_fits_store(const sr_pass *pass, const sr_region *region)
{
    const sr_analysis *analysis = pass->analysis;
    const sr_store *store = &pass->engine->store;
    const bool aligned = analysis->known & SR_FIND_BURST;
    for (int index = 0; aligned && !store->resident && index < analysis->count; index++)
        if (!analysis->frames[index].unrelated &&
            !sr_store_could_hold(store, sr_follow_flow(analysis, index, region->surround.area)))
            return false;
    return sr_store_could_hold(store, sr_grown(region->surround.area, SR_VIEW_REACH));
}

superres_rect sr_wanted_points(const sr_region *region, int density, int rim)
{
    const superres_rect wanted = region->wanted;
    return sr_grown((superres_rect){density * (wanted.x - region->area.x),
                                    density * (wanted.y - region->area.y), density * wanted.width,
                                    density * wanted.height},
                    rim);
}

#include "render/region.h"

#include "render/grain.h"
#include "render/take.h"

/* The steps in their order. Following, blurring, weighing and binning take turns on the batches, so
 * they are one step here. The first runs before the first round, and those from CORRECT on after
 * the last. */
typedef enum {
    SEED,
    GATHER,
    DEFRINGE,
    PACK,
    SWEEP,
    ADOPT,
    CORRECT,
    GRAIN,
    EXPOSE,
    UNROOT,
    SHARPEN,
    DEVELOP,
    STEP_COUNT
} step;

/* What the steps of a round hand to each other. The model lasts through all rounds. */
typedef enum {
    FRINGED = 1,
    CELLS = 2,
    READINGS = 4,
    BOUNDS = 8,
    ROOTS = 16,
    VALUES = 32,
    SHARP = 64
} buffer;

static const struct {
    unsigned reads, writes;
} STEPS[STEP_COUNT] = {
    [GATHER] = {0, FRINGED | CELLS},
    [DEFRINGE] = {FRINGED, CELLS},
    [PACK] = {CELLS, READINGS | BOUNDS},
    [SWEEP] = {READINGS | BOUNDS, ROOTS},
    [ADOPT] = {ROOTS, 0},
    [CORRECT] = {READINGS | ROOTS, ROOTS},
    [GRAIN] = {READINGS | ROOTS, ROOTS},
    [EXPOSE] = {ROOTS, ROOTS},
    [UNROOT] = {ROOTS, VALUES},
    [SHARPEN] = {VALUES | ROOTS, SHARP},
    [DEVELOP] = {VALUES | SHARP | ROOTS, 0}, /* the roots stay, to be developed again */
};

/* For what no other step sees. */
static sr_arena *within(sr_arena *arena, int round, step one)
{
    const int now = STEP_COUNT * round + (int)one;
    return sr_during(arena, (sr_life){now, now + 1});
}

/* From the first step that touches a buffer to the last. */
static sr_arena *holding(sr_arena *arena, int round, buffer which)
{
    sr_life life = {0};
    for (int n = 0; n < STEP_COUNT; n++)
        if ((STEPS[n].reads | STEPS[n].writes) & which)
            life = (sr_life){life.end ? life.first : STEP_COUNT * round + n,
                             STEP_COUNT * round + n + 1};
    return sr_during(arena, life);
}

/* In whole runs and patches. */
static superres_rect aligned(superres_rect r)
{
    return sr_rect_between(sr_round_down(r.x, SR_NODE_STEP), sr_round_down(r.y, SR_PATCH),
                           sr_round_up(r.x + r.width, SR_NODE_STEP),
                           sr_round_up(r.y + r.height, SR_PATCH));
}

static bool is_dense(const sr_plan *plan, int round)
{
    return plan->follows_dense && sr_sweep_count(plan->rounds[round]) > 0;
}

/* Pixels around a round's area in which frames are held against the model. */
static int seen_rim(const sr_plan *plan, int round)
{
    return is_dense(plan, round) ? SR_SHIFT_REACH + SR_EXPECT_REACH : SR_PLACE_REACH;
}

static int model_rim(const sr_plan *plan, int round)
{
    return sr_sweep_count(plan->rounds[round]) > 0
               ? seen_rim(plan, round) + plan->streak_reach
               : sr_imax(plan->streak_reach, SR_INVERSE_REACH) + SR_FLOOR_REACH;
}

/* Backward from the wanted part: each step delivers what the next one reads. An earlier round need
 * only cover the area of the next: what the model holds beyond that reaches no wanted pixel. */
static void find_areas(const sr_plan *plan, superres_rect wanted, sr_region *region)
{
    sr_finishing *f = &region->finishing;
    f->sharpened.wanted = wanted;
    f->exposed.wanted =
        sr_grown(wanted, plan->round_count ? SR_SHARPEN_REACH / 2 + 1 : SR_SHARPEN_REACH);
    f->grained.wanted =
        sr_grown(f->exposed.wanted, sr_is_long_exposure(plan->mode) ? SR_EXPOSE_REACH : 0);
    f->corrected.wanted = sr_grown(f->grained.wanted, SR_REGRAIN_REACH);
    superres_rect needed = plan->network ? sr_read_to_correct(plan->network, f->corrected.wanted)
                                         : f->corrected.wanted;
    region->model.area = f->sharpened.area = needed;
    for (int n = plan->round_count - 1; n >= 0; n--) {
        const sr_schedule schedule = plan->rounds[n];
        const int reach = sr_sweep_count(schedule)
                              ? sr_solve_reach(schedule) + SR_BIN_REACH + SR_WEIGH_REACH
                              : SR_DESCENT_REACH;
        const superres_rect area = aligned(sr_grown(needed, reach));
        region->rounds[n].model.area = area;
        region->rounds[n].solving.scope = (sr_scope){area, needed};
        region->model.area = sr_union(region->model.area, sr_grown(area, model_rim(plan, n)));
        if (n == plan->round_count - 1)
            f->sharpened.area = area;
        needed = sr_grown(needed, reach);
    }
    f->exposed.area = f->grained.area = f->corrected.area = f->sharpened.area;
}

/* With room for the whole runs that blurring reads, whose outer points nothing uses. */
static sr_planes lay_out_model(sr_arena *arena, const sr_plan *plan, superres_rect area,
                               int density)
{
    const int runs = plan->streak_reach ? SR_NODE_STEP : 0;
    const superres_rect pixels =
        sr_grown((superres_rect){-runs, 0, area.width + 2 * runs, area.height}, SR_VIEW_REACH);
    return sr_arena_cover(sr_during(arena, (sr_life){0}),
                          sr_points_of(pixels, (superres_rect){0}, density), 3);
}

static void lay_out_round(const sr_plan *plan, sr_arena *arena, int n, sr_round *r)
{
    const superres_rect area = r->model.area;
    const bool solves = sr_sweep_count(plan->rounds[n]) > 0;
    r->schedule = plan->rounds[n];
    r->batch = solves ? sr_imin(plan->frames, SR_BATCH) : 1;
    if (solves) {
        r->binning.cells = sr_lay_out_cells(holding(arena, n, CELLS), area, SR_CELL_PLANES);
        r->solving.readings = sr_lay_out_cells(holding(arena, n, READINGS), area, 3);
        r->solving.bounds = sr_lay_out_cells(holding(arena, n, BOUNDS), area, 1);
        r->solving.roots = sr_lay_out_cells(holding(arena, n, ROOTS), area, 3);
        r->solving.previous = sr_lay_out_cells(within(arena, n, SWEEP), area, 3);
        r->solving.prior = sr_lay_out_cells(within(arena, n, SWEEP), area, SR_PRIOR_PLANES);
        if (plan->fringe_share > 0 && n == plan->round_count - 1)
            r->binning.fringed = sr_lay_out_cells(holding(arena, n, FRINGED), area, 4);
    }
    within(arena, n, GATHER);
    r->taken = sr_lay_out_taken(arena, area, plan->planes, r->batch);
    if (is_dense(plan, n))
        r->shifting = sr_lay_out_shifting(arena, area, r->batch);
    if (plan->streak_reach)
        r->blurring = sr_lay_out_blurring(arena, area, seen_rim(plan, n), r->batch);
    if (solves)
        r->weighing = sr_lay_out_weighing(arena, area, r->batch);
    else
        r->descent = sr_lay_out_descent(arena, area, plan->streak_reach);
    if (solves && plan->keeps_sums)
        r->binning.sums = sr_arena_cover(arena, sr_all_points(area, 1), SR_SLOTS * SR_SUMS);
}

static void lay_out_seeding(const sr_plan *plan, sr_arena *arena, sr_region *region)
{
    sr_seeding *s = &region->seeding;
    const superres_rect area = region->model.area;
    s->view = (sr_view){.area = area, .rgb = region->model.rgb};
    s->view.draft =
        sr_arena_planes(within(arena, 0, SEED), area.width, area.height, SR_VIEW_REACH, 3);
    if (plan->round_count == 0)
        return;
    superres_rect runs = aligned(area);
    s->warping =
        sr_lay_out_warping(arena, (superres_rect){runs.x, area.y, runs.width, area.height});
    if (plan->mode == SUPERRES_MODE_MEDIAN)
        s->voting = sr_lay_out_voting(arena, region->rounds[0].model.area, plan->frames);
}

static void lay_out_finishing(const sr_plan *plan, sr_arena *arena, sr_finishing *f)
{
    const int last = sr_imax(plan->round_count - 1, 0);
    const superres_rect area = f->sharpened.area;
    if (plan->network)
        f->correction = sr_lay_out_correction(plan->network, within(arena, last, CORRECT),
                                              sr_wanted_points(f->corrected, 1, 0));
    if (plan->round_count > 0) {
        f->misfits = sr_lay_out_cells(within(arena, last, GRAIN), area, 3);
        if (sr_is_long_exposure(plan->mode))
            f->piling = sr_lay_out_piling(within(arena, last, EXPOSE), area);
        f->values = sr_lay_out_cells(holding(arena, last, VALUES), area, 3);
    }
    f->sharp = sr_arena_cover(holding(arena, last, SHARP),
                              sr_all_points(area, plan->round_count ? 2 : 1), 3);
    within(arena, last, DEVELOP);
}

void sr_lay_out_region(const sr_plan *plan, sr_arena *arena, superres_rect wanted,
                       sr_region *region)
{
    *region = (sr_region){0};
    find_areas(plan, wanted, region);
    sr_model *model = &region->model;
    model->rgb = lay_out_model(arena, plan, model->area, 1);
    if (plan->round_count > 0 && plan->mode == SUPERRES_MODE_MEDIAN)
        region->seeding.outcome = sr_lay_out_outcome(arena, region->rounds[0].model.area);
    for (int n = 0; n < plan->round_count; n++) {
        sr_round *round = &region->rounds[n];
        if (n > 0 && sr_sweep_count(plan->rounds[n - 1]) > 0 && !model->fine.origin)
            model->fine = lay_out_model(arena, plan, model->area, 2);
        round->model = sr_model_over(model, round->model.area);
    }
    for (int n = 0; n < plan->round_count; n++)
        lay_out_round(plan, arena, n, &region->rounds[n]);
    lay_out_seeding(plan, arena, region);
    lay_out_finishing(plan, arena, &region->finishing);
}

sr_pass sr_pass_within(const sr_pass *pass, superres_rect wanted)
{
    sr_pass part = *pass;
    sr_region region;
    find_areas(&pass->plan, wanted, &region);
    part.plan.follows_dense =
        pass->plan.follows_dense && sr_part_is_restless(pass->analysis, region.model.area);
    return part;
}

superres_rect sr_area_read(const sr_round *round)
{
    return round->shifting.area.width ? round->shifting.area : round->model.area;
}

bool sr_region_fits_store(const sr_pass *pass, const sr_region *region)
{
    const sr_analysis *analysis = pass->analysis;
    const sr_store *store = &pass->engine->store;
    for (int index = 0; pass->plan.round_count && !store->resident && index < analysis->count;
         index++)
        if (!analysis->frames[index].unrelated &&
            !sr_store_could_hold(store, sr_follow_flow(analysis, index, region->model.area)))
            return false;
    return sr_store_could_hold(store, sr_grown(region->model.area, SR_VIEW_REACH));
}

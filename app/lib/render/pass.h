/* What the steps of pass 2 work with. They estimate nothing that holds beyond their region.
 *
 * Each step has a struct of its buffers, a function that lays those out, one that runs it, and a
 * reach: the pixels around its result that it reads. region.c joins them. */
#ifndef SR_RENDER_PASS_H
#define SR_RENDER_PASS_H

#include "render/plan.h"

typedef struct {
    sr_engine *engine;
    const sr_analysis *analysis;
    sr_plan plan;
    double done; /* the share of the render before the region in hand */
} sr_pass;

/* The planes of a step have the corner of `area` as their origin, and its result must hold over
 * `wanted`. Both are on the sensor. */
typedef struct {
    superres_rect area, wanted;
} sr_scope;

/* The wanted points at `density` to a pixel, with `rim` more. */
static inline superres_rect sr_wanted_points(sr_scope scope, int density, int rim)
{
    return sr_grown(sr_points_of(scope.wanted, scope.area, density), rim);
}

static inline superres_rect sr_all_points(superres_rect area, int density)
{
    return sr_points_of(area, area, density);
}

static inline superres_rect sr_patches_of(superres_rect area)
{
    return (superres_rect){0, 0, area.width / SR_PATCH, area.height / SR_PATCH};
}

/* Planes with a point for each cell of the area. */
static inline sr_planes sr_lay_out_cells(sr_arena *arena, superres_rect area, int count)
{
    return sr_arena_cover(arena, sr_all_points(area, 2), count);
}

/* Lets the listener cancel within a region. */
static inline superres_status sr_poll(const sr_pass *pass, superres_error *error)
{
    return sr_progress(&pass->engine->listener, "merging", pass->done, error);
}

#endif

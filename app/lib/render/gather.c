#include "render/gather.h"

#include "render/take.h"
#include "render/weigh.h"

/* Without `cells`, the last batch is left in the sums too. */
static superres_status gather(const sr_pass *pass, const sr_region *region,
                              const sr_planes cells[3], superres_error *error)
{
    sr_engine *engine = pass->engine;
    const sr_analysis *analysis = pass->analysis;
    SR_TRY(sr_begin_weighing(pass, region, error));
    sr_bin_args args = {
        .weights = region->weights,
        .reference = region->view.rgb,
        .sums = region->sums,
        .slack = (SR_SLACK * SR_SLACK),
        .misfit = SR_CELL_MISFIT,
        .least_misfit = sr_max(SR_CELL_MISFIT / sr_square(analysis->longest), SR_LEAST_MISFIT),
        .cut = region->cut,
        .guess_worth = pass->method.mode == SUPERRES_MODE_MERGE && sr_frames_used(analysis) < 4
                           ? SR_GUESS_WORTH / sr_square((float)sr_frames_used(analysis))
                           : 0};
    for (int color = 0; color < 3; color++) {
        args.cells[color] = cells ? cells[color] : (sr_planes){0};
        args.balance[color] = analysis->balance[color];
        args.noise[color] =
            sr_balanced_noise(analysis, analysis->reference, analysis->balance[color]);
    }
    /* The outermost patches have no weights. Their cells are never read. */
    const int rim = SR_REJECT_REACH * SR_PATCH;
    const sr_range pixels = {0, rim, region->area.width, region->area.height - rim, 1};
    int indices[SR_BATCH];
    for (int next = 0, left = sr_frames_used(analysis); left > 0; args.resume = true) {
        int count = sr_next_frames(analysis, next, indices);
        SR_TRY(sr_weigh_frames(pass, region, indices, &count, error));
        SR_TRY(sr_poll(pass, error));
        next = indices[count - 1] + 1;
        left -= count;
        args.taken = sr_taken_frames(region, count);
        args.finish = left == 0 && cells;
        for (int n = 0; n < count; n++)
            args.clipped_as[n] = sr_ceiling_of(analysis, indices[n]) > 0.96f * analysis->headroom
                                     ? analysis->headroom
                                     : 0;
        sr_enter_stage(&engine->device, SR_STAGE_BIN);
        sr_launch(&engine->device, SR_KERNEL_bin, &args, pixels,
                  count * (4 * engine->mosaic.planes + 2) + 192 * args.resume +
                      (args.finish ? 108 : 192));
    }
    return SUPERRES_OK;
}

superres_status sr_gather_sums(const sr_pass *pass, const sr_region *region, superres_error *error)
{
    return gather(pass, region, NULL, error);
}

/* Two planes, a colour's means and its codes, in their place among the cells' six. */
static sr_planes final_cells(const sr_region *region, int color)
{
    const sr_planes *all = &region->cells;
    return (sr_planes){sr_at(all, 0, 0, SR_CELL_MEAN + color), all->stride,
                       all->plane * (SR_CELL_CODE - SR_CELL_MEAN)};
}

/* The same in the picture's memory, which is still free: planes 0 and 1 for red, 2 and 3 for blue.
 */
static sr_planes waiting_cells(const sr_region *region, int color)
{
    return sr_planes_from(region->roots, 0, 0, color == SUPERRES_RED ? 0 : 2);
}

superres_status sr_gather_cells(const sr_pass *pass, const sr_region *region, float fringe_share,
                                superres_error *error)
{
    sr_planes cells[3];
    for (int color = 0; color < 3; color++) {
        const bool moves = fringe_share > 0 && color != SUPERRES_GREEN;
        cells[color] = moves ? waiting_cells(region, color) : final_cells(region, color);
    }
    SR_TRY(gather(pass, region, cells, error));
    if (fringe_share > 0) {
        const sr_defringe_args args = {region->roots,         region->cells,  pass->analysis->flow,
                                       pass->analysis->count, region->area.x, region->area.y,
                                       fringe_share};
        const int rim = 2 * SR_REJECT_REACH * SR_PATCH + SR_DEFRINGE_REACH;
        sr_launch(&pass->engine->device, SR_KERNEL_defringe, &args,
                  (sr_range){0, rim, 2 * region->area.width, 2 * region->area.height - rim, 2}, 16);
    }
    return SUPERRES_OK;
}

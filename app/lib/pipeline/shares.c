#include "pipeline/shares.h"

#include "pipeline/gather.h"
#include "pipeline/plan.h"

enum { LARGEST_SIDE = 512, MOST_ROWS = LARGEST_SIDE / SR_PATCH };

static superres_status add_region(sr_merge *merge, superres_rect wanted, superres_error *error)
{
    sr_arena arena = sr_scratch(merge);
    const sr_region region = sr_lay_out_region(merge, &arena, wanted, false);
    const superres_rect pixels = sr_wanted_points(&region, 1, 0);
    const int rows = pixels.height / SR_PATCH;
    sr_sum_masks_args args = {.masks = region.masks,
                              .totals = region.roots.origin,
                              .columns = pixels.width / SR_PATCH,
                              .rows = rows};
    args.masks.origin = sr_at(&region.masks, pixels.x / SR_PATCH, pixels.y / SR_PATCH, 0);
    SR_TRY(sr_begin_gathering(merge, &region, error));
    int indices[SR_BATCH];
    for (int next = 0, count; (count = sr_next_frames(merge, next, indices)) > 0;) {
        SR_TRY(sr_weigh_frames(merge, &region, indices, &count, error));
        next = indices[count - 1] + 1;
        sr_launch(&merge->device, SR_KERNEL_sum_masks, &args, sr_extent(rows, count, 1),
                  4 * args.columns);
        float totals[SR_BATCH * MOST_ROWS];
        SR_TRY(sr_read_back(&merge->device, totals, args.totals, sizeof *totals * count * rows,
                            error));
        for (int n = 0; n < count * rows; n++)
            merge->frames[indices[n / rows]].share += totals[n];
    }
    return SUPERRES_OK;
}

static bool side_fits(const sr_merge *merge, int side)
{
    sr_arena arena = {0};
    sr_lay_out_region(merge, &arena, (superres_rect){0, 0, side, side}, false);
    return arena.peak <= merge->scratch_bytes && sr_region_fits_store(merge, side, side);
}

superres_status sr_measure_shares(sr_merge *merge, superres_error *error)
{
    if (merge->shares_known)
        return SUPERRES_OK;
    const int width = sr_round_down(merge->mosaic.width, SR_PATCH);
    const int height = sr_round_down(merge->mosaic.height, SR_PATCH);
    int side = LARGEST_SIDE;
    while (side > SR_NODE_STEP && !side_fits(merge, side))
        side /= 2;
    merge->solved.valid = false;
    for (int index = 0; index < merge->source.count; index++)
        merge->frames[index].share = 0;
    for (int y = 0; y < height; y += side)
        for (int x = 0; x < width; x += side) {
            SR_TRY(sr_progress(&merge->listener, "weighing", (double)y / height, error));
            SR_TRY(add_region(
                merge, (superres_rect){x, y, sr_imin(side, width - x), sr_imin(side, height - y)},
                error));
        }
    for (int index = 0; index < merge->source.count; index++)
        merge->frames[index].share *= SR_PATCH * SR_PATCH / ((float)width * (float)height);
    merge->shares_known = true;
    return SUPERRES_OK;
}

#include "render/shares.h"

#include "render/weigh.h"

enum { LARGEST_SIDE = 512, MOST_ROWS = LARGEST_SIDE / SR_PATCH };

static superres_status add_region(const sr_pass *pass, superres_rect wanted, float *shares,
                                  superres_error *error)
{
    sr_engine *engine = pass->engine;
    sr_arena arena = sr_claim_scratch(engine);
    const sr_region region = sr_lay_out_region(sr_workload_of(pass), &arena, wanted, false);
    const superres_rect pixels = sr_wanted_points(&region, 1, 0);
    const int rows = pixels.height / SR_PATCH;
    sr_sum_masks_args args = {.masks = region.masks,
                              .totals = region.roots.origin,
                              .columns = pixels.width / SR_PATCH,
                              .rows = rows};
    args.masks.origin = sr_at(&region.masks, pixels.x / SR_PATCH, pixels.y / SR_PATCH, 0);
    SR_TRY(sr_begin_weighing(pass, &region, error));
    int indices[SR_BATCH];
    for (int next = 0, count; (count = sr_next_frames(pass->analysis, next, indices)) > 0;) {
        SR_TRY(sr_weigh_frames(pass, &region, indices, &count, error));
        next = indices[count - 1] + 1;
        sr_launch(&engine->device, SR_KERNEL_sum_masks, &args, sr_extent(rows, count, 1),
                  4 * args.columns);
        float totals[SR_BATCH * MOST_ROWS];
        SR_TRY(sr_read_back(&engine->device, totals, args.totals, sizeof *totals * count * rows,
                            error));
        for (int n = 0; n < count * rows; n++)
            shares[indices[n / rows]] += totals[n];
    }
    return SUPERRES_OK;
}

static bool side_fits(const sr_pass *pass, int side)
{
    sr_engine *engine = pass->engine;
    for (int y = 0; y < engine->mosaic.height; y += side)
        for (int x = 0; x < engine->mosaic.width; x += side) {
            sr_arena arena = {0};
            const sr_region region = sr_lay_out_region(sr_workload_of(pass), &arena,
                                                       (superres_rect){x, y, side, side}, false);
            if (arena.peak > engine->scratch_bytes || !sr_region_fits_store(pass, &region))
                return false;
        }
    return true;
}

superres_status sr_measure_shares(const sr_pass *pass, float *shares, superres_error *error)
{
    sr_engine *engine = pass->engine;
    const int width = sr_round_down(engine->mosaic.width, SR_PATCH);
    const int height = sr_round_down(engine->mosaic.height, SR_PATCH);
    int side = LARGEST_SIDE;
    while (side > SR_NODE_STEP && !side_fits(pass, side))
        side /= 2;
    for (int index = 0; index < pass->analysis->count; index++)
        shares[index] = 0;
    for (int y = 0; y < height; y += side)
        for (int x = 0; x < width; x += side) {
            SR_TRY(sr_progress(&engine->listener, "weighing", (double)y / height, error));
            SR_TRY(add_region(
                pass, (superres_rect){x, y, sr_imin(side, width - x), sr_imin(side, height - y)},
                shares, error));
        }
    for (int index = 0; index < pass->analysis->count; index++)
        shares[index] *= SR_PATCH * SR_PATCH / ((float)width * (float)height);
    return SUPERRES_OK;
}

superres_status sr_sample_shares(const sr_pass *pass, float *shares, superres_error *error)
{
    enum { SIDE = 64, SPOTS = 21, STRIDE = 13, LEAST_AREA = 8 * SPOTS * SIDE * SIDE };
    const int width = pass->engine->mosaic.width, height = pass->engine->mosaic.height;
    if ((int64_t)width * height < LEAST_AREA || sr_imin(width, height) < SIDE)
        return sr_measure_shares(pass, shares, error);
    for (int index = 0; index < pass->analysis->count; index++)
        shares[index] = 0;
    /* A Fibonacci lattice: no two regions share a row or a column. */
    for (int n = 0; n < SPOTS; n++) {
        const int x = (2 * n + 1) * (width - SIDE) / (2 * SPOTS);
        const int y = (2 * (n * STRIDE % SPOTS) + 1) * (height - SIDE) / (2 * SPOTS);
        const superres_rect region = {sr_round_down(x, SR_NODE_STEP), sr_round_down(y, SR_PATCH),
                                      SIDE, SIDE};
        SR_TRY(add_region(pass, region, shares, error));
    }
    for (int index = 0; index < pass->analysis->count; index++)
        shares[index] *= (float)(SR_PATCH * SR_PATCH) / (SPOTS * SIDE * SIDE);
    return SUPERRES_OK;
}

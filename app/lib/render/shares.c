#include "render/shares.h"

#include "render/loop.h"

enum { LARGEST_SIDE = 512, MOST_ROWS = LARGEST_SIDE / SR_PATCH };

typedef struct {
    sr_pass pass;
    sr_region region;
    float *totals;
} scales;

static bool lay_out_scales(const sr_pass *pass, superres_rect wanted, sr_arena *arena, scales *s)
{
    s->pass = sr_pass_within(pass, wanted);
    s->totals = sr_arena_take(arena, sizeof(float) * SR_BATCH * MOST_ROWS);
    sr_lay_out_region(&s->pass.plan, arena, wanted, &s->region);
    return arena->peak <= pass->engine->scratch_bytes && sr_region_fits_store(&s->pass, &s->region);
}

static superres_status add_region(const sr_pass *pass, superres_rect wanted, float *shares,
                                  superres_error *error)
{
    sr_device *device = &pass->engine->device;
    sr_arena arena = sr_claim_scratch(pass->engine);
    scales s;
    if (!lay_out_scales(pass, wanted, &arena, &s))
        return sr_fail(error, SUPERRES_ERROR_MEMORY,
                       "too little memory to weigh the frames; allow more with --memory");
    const sr_round *last = sr_last_round(&s.pass, &s.region);
    const superres_rect pixels = sr_points_of(wanted, last->model.area, 1);
    const int rows = pixels.height / SR_PATCH;
    const sr_sum_masks_args args = {
        sr_planes_from(last->weighing.masks, pixels.x / SR_PATCH, pixels.y / SR_PATCH, 0), s.totals,
        pixels.width / SR_PATCH, rows};
    SR_TRY(sr_prepare_model(&s.pass, &s.region, error));
    sr_batch batch;
    for (int next = 0; (batch.count = sr_next_frames(pass->analysis, next, batch.indices)) > 0;) {
        SR_TRY(sr_weigh_batch(&s.pass, last, &batch, error));
        next = batch.indices[batch.count - 1] + 1;
        sr_launch(device, SR_KERNEL_sum_masks, &args, sr_extent(rows, batch.count, 1),
                  4 * args.columns);
        float totals[SR_BATCH * MOST_ROWS];
        SR_TRY(sr_read_back(device, totals, s.totals, sizeof *totals * batch.count * rows, error));
        for (int n = 0; n < batch.count * rows; n++)
            shares[batch.indices[n / rows]] += totals[n];
    }
    return SUPERRES_OK;
}

static bool side_fits(const sr_pass *pass, int side)
{
    const sr_mosaic *mosaic = &pass->engine->mosaic;
    scales s;
    for (int y = 0; y < mosaic->height; y += side)
        for (int x = 0; x < mosaic->width; x += side) {
            const superres_rect wanted = {x, y, sr_imin(side, mosaic->width - x),
                                          sr_imin(side, mosaic->height - y)};
            if (!lay_out_scales(pass, wanted, &(sr_arena){0}, &s))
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
        side -= SR_NODE_STEP;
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

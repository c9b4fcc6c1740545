#include "engine/budget.h"

enum { MB = 1000000, MOST_BAND_BYTES = 128 << 20, MOST_WINDOW_BYTES = 256 << 20, ROUNDING = 1024 };
enum { BUDGET_OVER_BAND = 10 };

sr_division sr_divide_budget(const sr_needs *needs, size_t budget)
{
    const size_t fixed = needs->lasting + ROUNDING, room = budget > fixed ? budget - fixed : 0;
    const size_t least_windowed = needs->least_window + needs->windowed.least;
    const size_t least_resident = needs->frames ? needs->frames + needs->resident.least : SIZE_MAX;
    sr_division plan = {.least = fixed + sr_smaller(least_resident, least_windowed)};
    if (budget < plan.least)
        return plan;

    plan.resident = room >= least_resident;
    plan.store = plan.resident ? needs->frames
                               : needs->least_window +
                                     sr_smaller((room - least_windowed) / 8, MOST_WINDOW_BYTES);
    const size_t ample = plan.resident ? needs->resident.ample : needs->windowed.ample;
    plan.scratch = sr_smaller(room - plan.store, ample) / 256 * 256;
    plan.total = fixed + plan.store + plan.scratch;
    return plan;
}

static superres_status refuse(const sr_engine *engine, size_t needed, size_t budget,
                              superres_error *error)
{
    if (engine->device.backend->shares_memory) { /* a larger budget has a larger band */
        needed -= engine->band_limit;
        needed += sr_smaller(needed / (BUDGET_OVER_BAND - 1), MOST_BAND_BYTES);
    }
    const size_t megabytes = needed / MB + 1;
    sr_describe_failure(error, SUPERRES_ERROR_MEMORY,
                        "not enough %s: %d frames of %d x %d need at least %zu MB, and %zu MB "
                        "are free or allowed",
                        engine->device.backend->is_host ? "memory" : "GPU memory",
                        engine->source.count, engine->mosaic.width, engine->mosaic.height,
                        megabytes, budget / MB);
    sr_add_line(error, "Free some memory, or allow it with --memory %zuM%s.", megabytes * 7 / 4 + 1,
                engine->device.backend->is_host ? "" : ", or use --backend cpu");
    return SUPERRES_ERROR_MEMORY;
}

superres_status sr_take_memory(sr_engine *engine, const sr_needs *needs, uint64_t device_budget,
                               uint64_t host_budget, superres_error *error)
{
    sr_backend *backend = engine->device.backend;
    engine->band_limit = sr_smaller(host_budget / BUDGET_OVER_BAND, MOST_BAND_BYTES);
    const size_t on_host = backend->shares_memory
                               ? engine->source.held_bytes + needs->on_host + engine->band_limit
                               : 0;

    /* Another process may have taken memory since the budget was made. */
    sr_division plan = {0};
    for (size_t budget = device_budget; !engine->block.memory;
         budget = on_host + plan.total * 2 / 3) {
        plan = sr_divide_budget(needs, budget > on_host ? budget - on_host : 0);
        if (on_host + plan.least > budget)
            return refuse(engine, on_host + plan.least, budget, error);
        engine->block =
            sr_workspace_borrow(engine->workspace, backend, SR_BLOCK_DEVICE, plan.total);
        SR_TRY(sr_wait(&engine->device, 0, error));
    }
    sr_arena arena = {.memory = engine->block.memory};
    engine->device_bytes = plan.total;
    engine->lasting = sr_arena_take(&arena, needs->lasting);
    engine->store.resident = plan.resident;
    engine->store.memory = sr_arena_take(&arena, engine->store.bytes = plan.store);
    engine->scratch = sr_arena_take(&arena, engine->scratch_bytes = plan.scratch);
    return SUPERRES_OK;
}

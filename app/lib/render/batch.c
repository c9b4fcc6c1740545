#include "render/batch.h"

superres_status sr_fetch_batch(const sr_pass *pass, superres_rect area, sr_batch *batch,
                               superres_error *error)
{
    sr_store *store = &pass->engine->store;
    sr_store_clear(store);
    for (int slot = 0; slot < batch->count; slot++) {
        const int index = batch->indices[slot];
        const superres_rect rect =
            store->resident ? area : sr_follow_flow(pass->analysis, index, area);
        if (slot > 0 && !sr_store_has_room(store, rect))
            batch->count = slot;
        else
            SR_TRY(
                sr_fetch(pass->engine, pass->analysis, index, rect, &batch->windows[slot], error));
    }
    return SUPERRES_OK;
}

#include "render/take.h"

#include <string.h>

sr_taken sr_lay_out_taken(sr_arena *arena, int width, int height, int planes, int frames)
{
    const size_t samples = (size_t)frames * width * height;
    sr_taken taken = {.width = width, .height = height, .planes = planes};
    taken.values = sr_arena_take(arena, samples * planes * sizeof(float));
    taken.places = sr_arena_take(arena, samples * sizeof(uint16_t));
    return taken;
}

sr_taken sr_taken_frames(const sr_region *region, int count)
{
    sr_taken taken = region->taken;
    taken.frame_count = count;
    return taken;
}

superres_status sr_take_frames(const sr_pass *pass, const sr_region *region, const int *indices,
                               int *count, superres_error *error)
{
    sr_engine *engine = pass->engine;
    const sr_analysis *analysis = pass->analysis;
    sr_take_args args = {.mosaic = engine->mosaic,
                         .flow = analysis->flow,
                         .bands = analysis->has_bands ? analysis->bands : (sr_bands){0},
                         .defects = analysis->has_defects ? analysis->defects : (sr_defect_map){0},
                         .dense = region->shifting.dense,
                         .taken = region->taken,
                         .left = region->area.x,
                         .top = region->area.y};
    memcpy(args.balance, analysis->balance, sizeof args.balance);
    sr_store_clear(&engine->store);
    for (int n = 0; n < *count; n++) {
        const superres_rect rect =
            engine->store.resident ? region->area
                                   : sr_follow_flow(analysis, indices[n], region->surround.area);
        if (n > 0 && !sr_store_has_room(&engine->store, rect)) {
            *count = n;
            break;
        }
        SR_TRY(sr_fetch(engine, analysis, indices[n], rect, &args.frames[n], error));
        args.indices[n] = indices[n];
        args.poses[n] = sr_pose_of(&analysis->frames[indices[n]].motion, &engine->mosaic);
    }
    /* A draft that took all frames at once has left their flow. */
    const bool known =
        region->shake.drafted && engine->store.resident && analysis->count <= region->batch;
    if (region->shifting.area.width && !known)
        sr_find_shifts(pass, &region->shifting, region->cut, args.frames, indices, *count);
    sr_enter_stage(&engine->device, SR_STAGE_REJECT);
    sr_launch(&engine->device, SR_KERNEL_take, &args,
              sr_extent(region->area.width, region->area.height / SR_TAKE_ROWS, *count),
              SR_TAKE_ROWS * (2 * engine->mosaic.channels + 4 * engine->mosaic.planes + 2));
    return SUPERRES_OK;
}

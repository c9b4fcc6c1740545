#include "render/take.h"

#include <string.h>

sr_taken sr_lay_out_taken(sr_arena *arena, superres_rect area, int planes, int frames)
{
    const size_t samples = (size_t)frames * area.width * area.height;
    sr_taken taken = {.width = area.width, .height = area.height, .planes = planes};
    taken.values = sr_arena_take(arena, samples * planes * sizeof(float));
    taken.places = sr_arena_take(arena, samples * sizeof(uint16_t));
    return taken;
}

void sr_take_frames(const sr_pass *pass, sr_slots slots, superres_rect area, sr_planes dense,
                    sr_taken taken)
{
    sr_engine *engine = pass->engine;
    const sr_analysis *analysis = pass->analysis;
    const int count = slots.end - slots.first;
    sr_take_args args = {.mosaic = engine->mosaic,
                         .flow = analysis->flow,
                         .bands = analysis->banding.frames,
                         .defects = analysis->defects,
                         .dense = sr_moved(dense, 0, 0, SR_SPLIT_PLANES * slots.first),
                         .taken = taken,
                         .left = area.x,
                         .top = area.y};
    args.taken.values = sr_taken_values(&taken, 0, 0, slots.first, 0);
    args.taken.places = sr_taken_places(&taken, 0, 0, slots.first);
    memcpy(args.balance, analysis->balance, sizeof args.balance);
    for (int n = 0; n < count; n++) {
        args.frames[n] = slots.batch->windows[slots.first + n];
        args.indices[n] = slots.batch->indices[slots.first + n];
        args.poses[n] = sr_pose_of(&analysis->frames[args.indices[n]].motion, &engine->mosaic);
    }
    sr_enter_stage(&engine->device, SR_STAGE_REJECT);
    sr_launch(&engine->device, SR_KERNEL_take, &args,
              sr_extent(area.width, area.height / SR_TAKE_ROWS, count),
              SR_TAKE_ROWS * (2 * engine->mosaic.channels + 4 * engine->mosaic.planes + 2));
}

#include "analysis/sensor/defects.h"

superres_status sr_map_defects(sr_engine *engine, const sr_analysis *analysis,
                               sr_defect_map *defects, superres_error *error)
{
    const sr_mosaic *m = &engine->mosaic;
    int indices[SR_DEFECT_FRAMES];
    int count = sr_spread_frames(analysis, analysis->frames[analysis->reference].group,
                                 SR_DEFECT_FRAMES, indices);
    const bool are_unlike = count < 3;
    if (are_unlike)
        count = sr_spread_frames(analysis, -1, SR_DEFECT_FRAMES, indices);
    if (m->channels > 1 || sr_frame_of(engine, analysis->reference)->color.already_toned)
        return SUPERRES_OK; /* developing has mended them */

    /* The reference's faults matter most, so it is always among them. */
    for (int n = 1; n < count; n++)
        indices[n] = indices[n] == analysis->reference ? indices[0] : indices[n];
    indices[0] = analysis->reference;

    sr_enter_stage(&engine->device, SR_STAGE_DEFECTS);
    sr_find_defects_args args = {.mosaic = *m,
                                 .map = analysis->places.defects,
                                 .odd = analysis->places.defects,
                                 .are_unlike = are_unlike,
                                 .is_lone = count == 1};
    sr_arena arena = sr_claim_scratch(engine);
    args.odd.words = sr_arena_take(&arena, sizeof(uint32_t) * args.odd.stride * m->height);
    const int step = sr_store_rows(&engine->store, count) - 2;
    for (int y = 0; y < m->height; y += step) {
        const superres_rect band = {0, y, m->width, sr_imin(step, m->height - y)};
        sr_store_clear(&engine->store);
        for (int n = 0; n < count; n++)
            SR_TRY(
                sr_fetch(engine, analysis, indices[n], sr_grown(band, 1), &args.frames[n], error));
        for (int n = count; n < SR_DEFECT_FRAMES; n++)
            args.frames[n] = args.frames[n - count];
        sr_launch(&engine->device, SR_KERNEL_find_defects, &args, sr_range_of(band, 1), 2 * count);
    }
    const sr_find_regular_defects_args regular = {args.map, args.odd, m->width, m->height};
    sr_launch(&engine->device, SR_KERNEL_find_regular_defects, &regular, sr_extent(m->height, 1, 1),
              m->width * 3 / 8.0);
    *defects = args.map;
    return SUPERRES_OK;
}

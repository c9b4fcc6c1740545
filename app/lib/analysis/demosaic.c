#include "analysis/demosaic.h"

#include <string.h>

#include "engine/pattern.h"

sr_view sr_lay_out_view(sr_arena *arena, superres_rect area)
{
    sr_view view = {.area = area};
    view.draft = sr_arena_planes(arena, area.width, area.height, SR_VIEW_REACH, 3);
    view.rgb = sr_arena_planes(arena, area.width, area.height, SR_VIEW_REACH - SR_GREEN_REACH, 3);
    return view;
}

sr_view sr_part_of_view(const sr_view *view, superres_rect area)
{
    const int x = area.x - view->area.x, y = area.y - view->area.y;
    if (!view->rgb.origin)
        return (sr_view){.area = area};
    return (sr_view){area, sr_planes_from(view->draft, x, y, 0), sr_planes_from(view->rgb, x, y, 0),
                     view->is_rough};
}

/* From `rgb` to the draft and back; the result is `points`. */
static void polish(sr_engine *engine, const sr_view *view, superres_rect points)
{
    sr_polish_args args = {view->rgb,
                           view->draft,
                           engine->mosaic,
                           view->area.x + SR_ALL_PERIODS,
                           view->area.y + SR_ALL_PERIODS,
                           {.share = 1}};
    sr_launch(&engine->device, SR_KERNEL_polish, &args,
              sr_range_of(sr_grown(points, SR_POLISH_REACH), 1), 24);
    args.from = view->draft;
    args.to = view->rgb;
    args.how = (sr_polishing){.grey = SR_LAST_POLISH_GREY,
                              .evenness = SR_LAST_POLISH_EVEN,
                              .share = SR_LAST_POLISH_SHARE};
    sr_launch(&engine->device, SR_KERNEL_polish, &args, sr_range_of(points, 1), 24);
}

superres_status sr_demosaic(sr_engine *engine, const sr_analysis *analysis, const sr_view *view,
                            int index, float cut, superres_error *error)
{
    sr_device *device = &engine->device;
    const sr_mosaic *m = &engine->mosaic;
    const superres_rect area = view->area,
                        rgb = sr_grown((superres_rect){0, 0, area.width, area.height}, SR_VIEW_RIM);
    const superres_rect rough = sr_grown(rgb, 2 * SR_POLISH_REACH);
    const superres_rect green = sr_grown(rough, SR_RED_BLUE_REACH);
    sr_enter_stage(device, SR_STAGE_DEMOSAIC);
    sr_calibrate_args calibrate = {.mosaic = *m,
                                   .to = m->planes == 1 ? view->draft : view->rgb,
                                   .left = area.x,
                                   .top = area.y,
                                   .cut = cut};
    memcpy(calibrate.balance, analysis->balance, sizeof calibrate.balance);
    sr_store_clear(&engine->store);
    SR_TRY(
        sr_fetch(engine, analysis, index, sr_grown(area, SR_VIEW_REACH), &calibrate.frame, error));
    if (m->planes == 3) {
        sr_launch(device, SR_KERNEL_calibrate, &calibrate, sr_range_of(rgb, 3), 6);
        return SUPERRES_OK;
    }
    sr_launch(device, SR_KERNEL_calibrate, &calibrate,
              sr_range_of(sr_grown(green, SR_GREEN_REACH), 1), 6);
    const sr_bayer_green_args args = {view->draft, view->rgb, *m, area.x + SR_ALL_PERIODS,
                                      area.y + SR_ALL_PERIODS};
    const bool bayer = sr_is_bayer(m);
    sr_launch(device, bayer ? SR_KERNEL_bayer_green : SR_KERNEL_any_green, &args,
              sr_range_of(green, 1), 8);
    sr_launch(device, bayer ? SR_KERNEL_bayer_red_blue : SR_KERNEL_any_red_blue, &args,
              sr_range_of(rough, 1), 16);
    if (!view->is_rough)
        polish(engine, view, rgb);
    return SUPERRES_OK;
}

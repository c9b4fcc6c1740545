#include "render/warp.h"

/* Pixels: what a slight roll adds to the part of a frame that is needed, and the cubic's reach. */
enum { ROLL_ROOM = 24, CUBIC_REACH = 2 };

sr_warping sr_lay_out_warping(sr_arena *arena, superres_rect area)
{
    const superres_rect whole = {0, 0, area.width + 2 * SR_WARP_RIM_X,
                                 area.height + 2 * SR_WARP_RIM_Y};
    const sr_planes warped = sr_arena_planes(arena, whole.width, whole.height, 0, SR_WARPED_PLANES);
    return (sr_warping){
        area, warped.origin ? sr_planes_from(warped, SR_WARP_RIM_X, SR_WARP_RIM_Y, 0) : warped,
        .source = sr_lay_out_view(arena, sr_grown(whole, ROLL_ROOM))};
}

static bool can_demosaic(const sr_pass *pass, const sr_warping *warping, superres_rect needed)
{
    const superres_rect room = warping->source.area;
    return needed.width <= room.width && needed.height <= room.height &&
           sr_store_could_hold(&pass->engine->store, sr_grown(needed, SR_VIEW_REACH));
}

static void launch_warp(const sr_pass *pass, const sr_warping *warping, const sr_view *view,
                        int index, superres_rect piece)
{
    const sr_analysis *analysis = pass->analysis;
    const float weight = analysis->frames[index].exposure;
    sr_warp_frame_args args = {.from = view->rgb,
                               .to = warping->warped,
                               .flow = analysis->flow,
                               .bands = analysis->banding.frames,
                               .frame = index,
                               .left = warping->area.x,
                               .top = warping->area.y,
                               .from_left = view->area.x,
                               .from_top = view->area.y,
                               .from_width = view->area.width,
                               .from_height = view->area.height,
                               .sensor_width = pass->engine->mosaic.width,
                               .sensor_height = pass->engine->mosaic.height,
                               .weight = weight,
                               .weight_beyond = index == analysis->reference ? weight : 0};
    /* A bracket's darker frames know what the longer ones clip. */
    const bool has_darker = weight * analysis->headroom > 1.25f * analysis->frames[index].white;
    for (int color = 0; color < 3 && has_darker; color++)
        args.per_ceiling[color] =
            weight / (analysis->frames[index].white * analysis->balance[color]);
    if (warping->solved.origin) {
        args.per_white =
            weight / (analysis->frames[index].white * analysis->balance[SUPERRES_GREEN]);
        args.solved = has_darker ? warping->solved : args.solved;
    }
    sr_launch(&pass->engine->device, SR_KERNEL_warp_frame, &args, sr_range_of(piece, 1), 28);
}

/* A frame that is rolled far, or a small store, takes more and smaller pieces. */
// NOLINTNEXTLINE(misc-no-recursion): each level halves a side
static superres_status warp_piece(const sr_pass *pass, const sr_warping *warping, int index,
                                  superres_rect piece, superres_error *error)
{
    const superres_rect on_sensor = {warping->area.x + piece.x, warping->area.y + piece.y,
                                     piece.width, piece.height};
    sr_view view = warping->source;
    view.area = sr_grown(sr_follow_flow(pass->analysis, index, on_sensor), CUBIC_REACH);
    if (!can_demosaic(pass, warping, view.area) &&
        sr_imax(piece.width, piece.height) > SR_NODE_STEP) {
        superres_rect first = piece, second;
        if (piece.width > piece.height) {
            first.width = sr_round_up(piece.width / 2, SR_NODE_STEP);
            second = sr_rect_between(piece.x + first.width, piece.y, piece.x + piece.width,
                                     piece.y + piece.height);
        } else {
            first.height = piece.height / 2;
            second = sr_rect_between(piece.x, piece.y + first.height, piece.x + piece.width,
                                     piece.y + piece.height);
        }
        SR_TRY(warp_piece(pass, warping, index, first, error));
        return warp_piece(pass, warping, index, second, error);
    }
    view.area.width = sr_imin(view.area.width, warping->source.area.width);
    view.area.height = sr_imin(view.area.height, warping->source.area.height);
    SR_TRY(sr_demosaic(pass->engine, pass->analysis, &view, index, pass->plan.cut, error));
    launch_warp(pass, warping, &view, index, piece);
    return SUPERRES_OK;
}

superres_status sr_warp_part(const sr_pass *pass, const sr_warping *warping, int index,
                             superres_rect part, superres_error *error)
{
    SR_TRY(sr_poll(pass, error));
    return warp_piece(pass, warping, index,
                      sr_rect_between(sr_round_down(part.x, SR_NODE_STEP), part.y,
                                      sr_round_up(part.x + part.width, SR_NODE_STEP),
                                      part.y + part.height),
                      error);
}

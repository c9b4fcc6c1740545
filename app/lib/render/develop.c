#include "render/develop.h"

/* The picture on the tile's part of the grid; as it is, where the two coincide. */
static sr_planes onto_grid(const sr_pass *pass, const sr_painting *p, sr_sensor_picture from,
                           superres_rect grid, sr_planes room)
{
    const sr_geometry *g = &p->geometry;
    const int left = from.density * from.area.x, top = from.density * from.area.y;
    const bool aligned = p->subject == SR_PAINT_ALIGNED_FRAME;
    if (g->warp.radius == 0 && !aligned && g->scale == from.density) {
        from.planes.origin = sr_at(&from.planes, from.density * g->crop.x - left + grid.x,
                                   from.density * g->crop.y - top + grid.y, 0);
        return from.planes;
    }
    const superres_rect valid = sr_points_of(from.valid, from.area, from.density);
    const sr_resample_args args = {.from = from.planes,
                                   .to = room,
                                   .warp = g->warp,
                                   .flow = aligned ? pass->analysis->flow : (sr_flow){0},
                                   .frame = p->frame,
                                   .first_x = grid.x,
                                   .first_y = grid.y,
                                   .origin_x = (float)sr_grid_origin(g, g->crop.x),
                                   .origin_y = (float)sr_grid_origin(g, g->crop.y),
                                   .step = (float)(1 / g->scale),
                                   .left = left,
                                   .top = top,
                                   .density = (float)from.density,
                                   .phase = from.phase,
                                   .x0 = valid.x,
                                   .y0 = valid.y,
                                   .x1 = valid.x + valid.width,
                                   .y1 = valid.y + valid.height,
                                   .nearest = p->subject == SR_PAINT_LAYER};
    sr_launch(&pass->engine->device, SR_KERNEL_resample, &args,
              sr_extent(sr_round_up(grid.width, 32), grid.height, 3), 8);
    return room;
}

void sr_set_develop_color(sr_develop_args *args, const sr_color_transform *color,
                          const float gains[3])
{
    args->color = *color;
    for (int c = 0; c < 3; c++)
        args->gains[c] = gains[c] * (color->is_camera ? color->gain : 1);
}

static void develop(const sr_pass *pass, const sr_painting *p, sr_planes from, superres_rect tile,
                    sr_develop_args *args)
{
    sr_engine *engine = pass->engine;
    const sr_analysis *analysis = pass->analysis;
    const sr_geometry *g = &p->geometry;
    const superres_rect grid = sr_to_grid(g, tile);
    const int first_x = g->flip_x ? grid.width - 1 : 0, first_y = g->flip_y ? grid.height - 1 : 0;
    const int sign_x = g->flip_x ? -1 : 1, sign_y = g->flip_y ? -1 : 1;
    args->from = sr_at(&from, first_x, first_y, 0);
    args->step_x = g->transposed ? sign_y * from.stride : sign_x;
    args->step_y = g->transposed ? sign_x : sign_y * from.stride;
    args->step_color = from.plane;
    args->format = (int32_t)p->format;

    float gains[3] = {1, 1, 1};
    const sr_shading *shading = &sr_frame_of(engine, analysis->reference)->shading;
    for (int c = 0; c < 3 && p->subject != SR_PAINT_LAYER; c++)
        gains[c] = (p->subject == SR_PAINT_FRAME ? analysis->frames[p->frame].exposure : 1) /
                   analysis->balance[c];
    sr_set_develop_color(args, &p->color, gains);
    if (shading->gains && p->subject != SR_PAINT_LAYER) {
        args->shading =
            (sr_shading_map){p->shading, {.columns = shading->columns, .rows = shading->rows}};
        sr_place_on_sensor(g, &engine->mosaic, tile.x, tile.y, 1, &args->shading.placement);
    }
    args->tone = p->tone;
    sr_place_on_sensor(g, &engine->mosaic, tile.x, tile.y, 1, &args->tone.placement);
    sr_launch(&engine->device, SR_KERNEL_develop, args, sr_extent(tile.width, tile.height, 1),
              12 + (double)superres_pixel_size(p->format));
}

sr_planes sr_lay_out_grid(sr_arena *arena, const sr_geometry *geometry, superres_rect tile)
{
    const superres_rect grid = sr_to_grid(geometry, tile);
    return sr_arena_planes(arena, sr_round_up(grid.width, 32), grid.height, 0, 3);
}

void sr_develop_tile(const sr_pass *pass, const sr_painting *p, sr_sensor_picture from,
                     sr_planes room, sr_canvas to)
{
    sr_develop_args args = {
        .to = to.pixels, .to_stride = (int64_t)to.stride, .cut = p->cut_early ? from.cut : 0};
    develop(pass, p, onto_grid(pass, p, from, sr_to_grid(&p->geometry, to.tile), room), to.tile,
            &args);
}

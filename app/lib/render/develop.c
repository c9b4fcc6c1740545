#include "render/develop.h"

#include <float.h>
#include <math.h>

/* The picture on the tile's part of the grid and its rim; as it is, where the two coincide. */
static sr_planes onto_grid(const sr_pass *pass, const sr_painting *p, sr_sensor_picture from,
                           superres_rect grid, sr_planes room)
{
    const sr_geometry *g = &p->geometry;
    const int left = from.density * from.area.x, top = from.density * from.area.y;
    const bool aligned = p->subject == SR_PAINT_ALIGNED_FRAME;
    if (g->warp.radius == 0 && g->turn_imaginary == 0 && g->rim == 0 && !aligned &&
        g->scale == from.density) {
        from.planes.origin = sr_at(&from.planes, from.density * g->crop.x - left + grid.x,
                                   from.density * g->crop.y - top + grid.y, 0);
        return from.planes;
    }
    const superres_rect valid = sr_points_of(from.valid, from.area, from.density);
    const sr_position origin = sr_grid_on_sensor(g, 0, 0);
    const sr_resample_args args = {.from = from.planes,
                                   .to = room,
                                   .warp = g->warp,
                                   .flow = aligned ? pass->analysis->flow : (sr_flow){0},
                                   .frame = p->frame,
                                   .first_x = grid.x - g->rim,
                                   .first_y = grid.y - g->rim,
                                   .origin_x = (float)origin.x,
                                   .origin_y = (float)origin.y,
                                   .step = (float)((1 + g->turn_real) / g->scale),
                                   .skew = (float)(g->turn_imaginary / g->scale),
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
              sr_extent(sr_round_up(grid.width, 32) + sr_round_up(2 * g->rim, 32),
                        grid.height + 2 * g->rim, 3),
              8);
    return room;
}

/* The taps lie in opposite pairs on a spiral, so that no pattern of the mosaic slips through. */
static sr_planes smooth_color(const sr_pass *pass, const sr_painting *p, sr_planes room,
                              superres_rect grid)
{
    const int rim = p->geometry.rim;
    sr_smooth_color_args args = {.from = sr_planes_from(room, rim, rim, 0),
                                 .to = sr_planes_from(room, 0, 0, 3),
                                 .limit = p->color_noise};
    for (int n = 0; n < SR_COLOR_TAPS; n += 2) {
        const double radius = rim * pow((n + 2.0) / SR_COLOR_TAPS, 0.6), angle = 0.6 * n;
        args.taps[n] =
            (int32_t)(lround(radius * sin(angle)) * room.stride + lround(radius * cos(angle)));
        args.taps[n + 1] = -args.taps[n];
    }
    sr_launch(&pass->engine->device, SR_KERNEL_smooth_color, &args,
              sr_extent(sr_round_up(grid.width, 32), grid.height, 1), 24);
    return args.to;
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
    for (int c = 0; c < 3 && p->subject != SR_PAINT_LAYER; c++)
        gains[c] = (p->subject == SR_PAINT_FRAME ? analysis->frames[p->frame].exposure : 1) /
                   analysis->balance[c];
    sr_set_develop_color(args, &p->color, gains);
    args->shading = p->shading;
    sr_place_on_sensor(g, &engine->mosaic, tile.x, tile.y, 1, &args->shading.placement);
    args->tone = p->tone;
    sr_place_on_sensor(g, &engine->mosaic, tile.x, tile.y, 1, &args->tone.placement);
    sr_launch(&engine->device, SR_KERNEL_develop, args, sr_extent(tile.width, tile.height, 1),
              12 + (double)superres_pixel_size(p->format));
}

sr_planes sr_lay_out_grid(sr_arena *arena, const sr_geometry *geometry, superres_rect tile)
{
    const superres_rect grid = sr_to_grid(geometry, tile);
    const int rims = 2 * geometry->rim;
    return sr_arena_planes(arena, sr_round_up(grid.width, 32) + sr_round_up(rims, 32),
                           grid.height + rims, 0, rims ? 6 : 3);
}

void sr_develop_tile(const sr_pass *pass, const sr_painting *p, sr_sensor_picture from,
                     sr_planes room, sr_canvas to)
{
    sr_develop_args args = {.to = to.pixels,
                            .to_stride = (int64_t)to.stride,
                            .cut = pass->plan.cut < FLT_MAX ? pass->plan.cut : 0};
    const superres_rect grid = sr_to_grid(&p->geometry, to.tile);
    const sr_planes resampled = onto_grid(pass, p, from, grid, room);
    develop(pass, p, p->geometry.rim ? smooth_color(pass, p, resampled, grid) : resampled, to.tile,
            &args);
}

#include "render/geometry.h"

#include <math.h>

#include "base/status.h"
#include "base/warp.h"

/* From upright coordinates to those of an unturned picture of `width` x `height`. */
static superres_rect unturn(const sr_geometry *g, superres_rect r, int width, int height)
{
    if (g->transposed)
        r = (superres_rect){r.y, r.x, r.height, r.width};
    if (g->flip_x)
        r.x = width - r.x - r.width;
    if (g->flip_y)
        r.y = height - r.y - r.height;
    return r;
}

static void set_orientation(sr_geometry *g, int orientation)
{
    g->transposed = orientation >= 5 && orientation <= 8;
    g->flip_x = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
    g->flip_y = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
}

/* A mirrored picture turns the other way on the sensor. */
static void set_turn(sr_geometry *g, superres_rect all, double degrees)
{
    const bool mirrored = g->transposed ^ g->flip_x ^ g->flip_y;
    const double angle = (mirrored ? degrees : -degrees) * M_PI / 180;
    const double longer = fmax((double)all.width / all.height, (double)all.height / all.width);
    const double zoom = cos(angle) + longer * fabs(sin(angle));
    g->turn_real = cos(angle) / zoom - 1;
    g->turn_imaginary = sin(angle) / zoom;
    g->pivot_x = all.x + (all.width - 1) / 2.0;
    g->pivot_y = all.y + (all.height - 1) / 2.0;
}

superres_status sr_geometry_for(const sr_frame *frame, const superres_settings *settings,
                                bool upright, sr_geometry *g, superres_error *error)
{
    *g = (sr_geometry){.crop = frame->crop, .scale = settings->scale, .warp = sr_warp_of(frame)};
    set_orientation(g, frame->info.orientation);
    const superres_rect crop = settings->crop, all = frame->crop;
    set_turn(g, all, settings->rotate);
    if (crop.width > 0) {
        const int width = g->transposed ? all.height : all.width;
        const int height = g->transposed ? all.width : all.height;
        if (crop.width > width - crop.x || crop.height > height - crop.y)
            return sr_fail(error, SUPERRES_ERROR_ARGUMENT,
                           "the crop %d,%d,%d,%d reaches outside the picture, which is %d x %d at "
                           "scale 1",
                           crop.x, crop.y, crop.width, crop.height, width, height);
        g->crop = unturn(g, crop, all.width, all.height);
        g->crop.x += all.x;
        g->crop.y += all.y;
    }
    if (!upright)
        set_orientation(g, 1);
    g->grid_width = (int)lround(g->crop.width * g->scale);
    g->grid_height = (int)lround(g->crop.height * g->scale);
    g->width = g->transposed ? g->grid_height : g->grid_width;
    g->height = g->transposed ? g->grid_width : g->grid_height;
    return SUPERRES_OK;
}

superres_rect sr_to_grid(const sr_geometry *g, superres_rect output)
{
    return unturn(g, output, g->grid_width, g->grid_height);
}

sr_position sr_grid_on_sensor(const sr_geometry *g, double x, double y)
{
    const sr_position at = {g->crop.x + (x + 0.5) / g->scale - 0.5,
                            g->crop.y + (y + 0.5) / g->scale - 0.5};
    const double right = at.x - g->pivot_x, down = at.y - g->pivot_y;
    return (sr_position){at.x + g->turn_real * right - g->turn_imaginary * down,
                         at.y + g->turn_real * down + g->turn_imaginary * right};
}

/* (x, y) counts from the corner of the output, and not from the middle of its first pixel. */
static sr_position output_on_sensor(const sr_geometry *g, double x, double y)
{
    const double across = g->transposed ? y : x, down = g->transposed ? x : y;
    return sr_grid_on_sensor(g, (g->flip_x ? g->grid_width - across : across) - 0.5,
                             (g->flip_y ? g->grid_height - down : down) - 0.5);
}

void sr_place_on_sensor(const sr_geometry *g, const sr_mosaic *mosaic, double x, double y,
                        double step, sr_placement *placement)
{
    const double columns = (placement->columns - 1.0) / (mosaic->width - 1),
                 rows = (placement->rows - 1.0) / (mosaic->height - 1);
    sr_position first = {0, 0};
    for (int n = 0; n < 3; n++) {
        const sr_position at =
            output_on_sensor(g, x + step * (0.5 + (n == 1)), y + step * (0.5 + (n == 2)));
        placement->u[n] = (float)((at.x - first.x) * columns);
        placement->v[n] = (float)((at.y - first.y) * rows);
        if (n == 0)
            first = at;
    }
}

superres_rect sr_under_grid(const sr_geometry *g, superres_rect grid, int reach)
{
    enum { STEPS = 8 };
    grid = sr_grown(grid, g->rim);
    float left = INFINITY, top = INFINITY, right = -INFINITY, bottom = -INFINITY;
    for (int n = 0; n < 3 * (STEPS + 1) * (STEPS + 1); n++) {
        const int column = n % (STEPS + 1), row = n / (STEPS + 1) % (STEPS + 1);
        const sr_position at = sr_grid_on_sensor(g, grid.x + (grid.width - 1.0) * column / STEPS,
                                                 grid.y + (grid.height - 1.0) * row / STEPS);
        float x = (float)at.x, y = (float)at.y;
        if (g->warp.radius > 0)
            sr_through_lens(&g->warp, n / (STEPS + 1) / (STEPS + 1), &x, &y);
        x = sr_clamp(x, -1e6f, 1e6f);
        y = sr_clamp(y, -1e6f, 1e6f);
        left = fminf(left, x);
        top = fminf(top, y);
        right = fmaxf(right, x);
        bottom = fmaxf(bottom, y);
    }
    return sr_grown(sr_rect_between((int)lroundf(left), (int)lroundf(top), (int)lroundf(right) + 1,
                                    (int)lroundf(bottom) + 1),
                    reach + (g->warp.radius > 0));
}

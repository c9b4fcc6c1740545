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

superres_status sr_geometry_for(const sr_frame *frame, const superres_settings *settings,
                                bool upright, sr_geometry *g, superres_error *error)
{
    *g = (sr_geometry){.crop = frame->crop, .scale = settings->scale, .warp = sr_warp_of(frame)};
    set_orientation(g, frame->info.orientation);
    const superres_rect crop = settings->crop, all = frame->crop;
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

double sr_grid_origin(const sr_geometry *g, int crop_start)
{
    return crop_start + 0.5 / g->scale - 0.5;
}

void sr_place_on_sensor(const sr_geometry *g, const sr_mosaic *mosaic, double x, double y,
                        double step, sr_placement *placement)
{
    for (int axis = 0; axis < 2; axis++) {
        float *map = axis ? placement->v : placement->u;
        const int along = axis ^ g->transposed; /* the output's axis */
        const bool flipped = axis ? g->flip_y : g->flip_x;
        const double middle = (along ? y : x) + step / 2;
        const double on_grid = flipped ? (axis ? g->grid_height : g->grid_width) - middle : middle;
        const double per_pixel = axis ? (placement->rows - 1.0) / (mosaic->height - 1)
                                      : (placement->columns - 1.0) / (mosaic->width - 1);
        map[0] = (float)(((axis ? g->crop.y : g->crop.x) + on_grid / g->scale - 0.5) * per_pixel);
        map[1 + along] = (float)((flipped ? -step : step) / g->scale * per_pixel);
        map[2 - along] = 0;
    }
}

superres_rect sr_under_grid(const sr_geometry *g, superres_rect grid, int reach)
{
    enum { STEPS = 8 };
    const double origin_x = sr_grid_origin(g, g->crop.x), origin_y = sr_grid_origin(g, g->crop.y);
    float left = INFINITY, top = INFINITY, right = -INFINITY, bottom = -INFINITY;
    for (int n = 0; n < 3 * (STEPS + 1) * (STEPS + 1); n++) {
        const int column = n % (STEPS + 1), row = n / (STEPS + 1) % (STEPS + 1);
        float x = (float)(origin_x + (grid.x + (grid.width - 1.0) * column / STEPS) / g->scale);
        float y = (float)(origin_y + (grid.y + (grid.height - 1.0) * row / STEPS) / g->scale);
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

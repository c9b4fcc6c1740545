#include "analysis/motion/pyramid.h"

sr_pyramid sr_lay_out_pyramid(const sr_mosaic *mosaic, sr_arena *arena, int frames)
{
    sr_pyramid pyramid = {0};
    for (int width = mosaic->width / 2, height = mosaic->height / 2;; pyramid.top++) {
        const int64_t area = (int64_t)width * height;
        pyramid.levels[pyramid.top] = (sr_grey_level){
            sr_arena_take(arena, frames * area * sizeof(float)), area, width, height};
        if (sr_imax(width, height) <= SR_THUMB * 3 / 2 || sr_imin(width, height) < 8 ||
            pyramid.top == SR_MAX_LEVELS - 1)
            return pyramid;
        width /= 2;
        height /= 2;
    }
}

void sr_grey_rows(sr_engine *engine, const sr_raw *frame, const float balance[3], float ceiling,
                  sr_grey_level to, int top, int rows)
{
    const sr_grey_args args = {.frame = *frame,
                               .mosaic = engine->mosaic,
                               .to = to,
                               .balance = {balance[0], balance[1], balance[2]},
                               .ceiling = ceiling};
    sr_launch(&engine->device, SR_KERNEL_grey, &args,
              (sr_range){0, top, 2 * to.width, top + rows, 1}, 4 * engine->mosaic.channels + 2);
}

superres_status sr_make_grey(sr_engine *engine, const sr_analysis *analysis, int index,
                             const float balance[3], float ceiling, const sr_pyramid *pyramid,
                             int slot, superres_error *error)
{
    sr_grey_level to = pyramid->levels[0];
    to.pixels += slot * to.frame_stride;
    const int step = (sr_store_rows(&engine->store, 1) - 2 * SR_GREY_REACH) / 2;
    for (int y = 0; y < to.height; y += step) {
        const int rows = sr_imin(step, to.height - y);
        const superres_rect sites = {0, 2 * y, engine->mosaic.width, 2 * rows};
        sr_raw frame;
        sr_store_clear(&engine->store);
        SR_TRY(sr_fetch(engine, analysis, index, sr_grown(sites, SR_GREY_REACH), &frame, error));
        sr_grey_rows(engine, &frame, balance, ceiling, to, y, rows);
    }
    return SUPERRES_OK;
}

void sr_shrink_pyramid(sr_device *device, const sr_pyramid *pyramid, int frames)
{
    for (int level = 1; level <= pyramid->top; level++) {
        const sr_shrink_args args = {pyramid->levels[level - 1], pyramid->levels[level]};
        sr_launch(device, SR_KERNEL_shrink, &args, sr_extent(args.to.width, args.to.height, frames),
                  20);
    }
}

/* On the CPU a few frames keep the cores busy, and more would only fall out of cache. */
int sr_frames_at_once(const sr_engine *engine, size_t (*bytes)(const sr_mosaic *, int frames))
{
    enum { HOST_BYTES = 128 << 20 };
    const size_t room =
        sr_smaller(engine->scratch_bytes, engine->device.backend->is_host ? HOST_BYTES : SIZE_MAX);
    int frames = sr_iclamp(engine->source.count - 1, 1, SR_BATCH);
    while (frames > 1 && bytes(&engine->mosaic, frames) > room)
        frames--;
    return frames;
}

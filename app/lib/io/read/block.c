#include "io/read/block.h"

#include <string.h>

#include "kernels/math.h"

enum { ROWS_PER_POLL = 64 };

size_t sr_block_row_bytes(const sr_raster *raster)
{
    return ((size_t)raster->block_width * (size_t)raster->block_planes * (size_t)raster->bits + 7) /
           8;
}

/* An interleaved image stores every n-th row or column together, field after field. */
static int true_position(int stored, int total, int fields)
{
    const int shorter = total / fields, in_longer_fields = total % fields * (shorter + 1);
    if (stored < in_longer_fields)
        return stored % (shorter + 1) * fields + stored / (shorter + 1);
    stored -= in_longer_fields;
    return stored % shorter * fields + total % fields + stored / shorter;
}

/* Delivers `count` pixels, from the row's pixel `first` on, to (x, y) of the active area. */
static void deliver_run(const sr_raster_block *block, int first, int count, int x, int y)
{
    const sr_raster *raster = block->raster;
    const int step = raster->block_planes;
    if (!sr_raster_is_wide(raster)) {
        const uint16_t *from = block->narrow_row + first * step;
        uint16_t *to = block->samples + ((size_t)y * raster->active.width + x) * raster->planes;
        if (step == raster->planes)
            memcpy(to, from, (size_t)count * step * sizeof *to);
        else
            for (int i = 0; i < count; i++)
                to[i * raster->planes + block->first_plane] = from[i];
        return;
    }
    sr_span span;
    for (int done = 0; done < count; done += SR_SPAN) {
        for (int plane = 0; plane < step; plane++) {
            span.x = x + done;
            span.y = y;
            span.plane = block->first_plane + plane;
            span.count = sr_imin(SR_SPAN, count - done);
            for (int i = 0; i < span.count; i++)
                span.values[i] = block->wide_row[(first + done + i) * step + plane];
            sr_restate_span(block->levels, &span, block->samples);
        }
    }
}

superres_status sr_block_check_size(const sr_raster_block *block, uint32_t width, uint32_t height,
                                    int planes, superres_error *error)
{
    const sr_raster *raster = block->raster;
    const int columns = sr_imin(raster->block_width, raster->width - block->x);
    if (planes != raster->block_planes || width < (uint32_t)columns ||
        width > (uint32_t)raster->block_width || height < (uint32_t)block->rows ||
        height > (uint32_t)raster->block_height)
        return sr_damaged(error, "a strip or tile holds a picture of another size");
    return SUPERRES_OK;
}

superres_status sr_block_deliver(const sr_raster_block *block, int row, superres_error *error)
{
    const sr_raster *raster = block->raster;
    const superres_rect active = raster->active;
    const int y = true_position(block->y + row, raster->height, raster->row_fields) - active.y;
    if (y < 0 || y >= active.height)
        return SUPERRES_OK;
    const int columns = sr_imin(raster->block_width, raster->width - block->x);
    if (raster->column_fields == 1) {
        const int first = active.x > block->x ? active.x - block->x : 0;
        const int count = sr_imin(columns, active.x + active.width - block->x) - first;
        if (count > 0)
            deliver_run(block, first, count, block->x + first - active.x, y);
    }
    for (int i = 0; raster->column_fields > 1 && i < columns; i++) {
        const int x = true_position(block->x + i, raster->width, raster->column_fields) - active.x;
        if (x >= 0 && x < active.width)
            deliver_run(block, i, 1, x, y);
    }
    return row % ROWS_PER_POLL ? SUPERRES_OK : sr_watch_poll(block->watch, error);
}
